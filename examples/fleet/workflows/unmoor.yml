# Copy to .github/workflows/. The repository variable UNMOOR_SOURCE is the Git URL of unmoor, pinned to a commit.
name: Prune CI accounts

on:
  schedule:
    - cron: '17 3 * * *'
  workflow_dispatch:

permissions:
  id-token: write

jobs:
  prune:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    concurrency: unmoor-${{ matrix.account }}
    strategy:
      fail-fast: false
      matrix:
        account: ['123456789012', '210987654321']
    env:
      ACCOUNT: ${{ matrix.account }}
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: lts/*
      - name: Install unmoor
        env:
          SOURCE: ${{ vars.UNMOOR_SOURCE }}
        run: |
          npm install --prefix "$RUNNER_TEMP/unmoor" "${SOURCE:?set the variable UNMOOR_SOURCE}"
          echo "$RUNNER_TEMP/unmoor/node_modules/.bin" >> "$GITHUB_PATH"
      - uses: aws-actions/configure-aws-credentials@v4
        with:
          role-to-assume: arn:aws:iam::${{ matrix.account }}:role/unmoor-sweep
          aws-region: us-east-1
      # Fails if something should have gone and did not. What is kept on purpose, such as a volume, does not fail it.
      - name: Prune the dead CI clusters
        run: |
          unmoor prune --provider aws --account "$ACCOUNT" --all-regions --match 'ci-*' --older-than 6h \
            --max-deletions 500 --yes --log audit.jsonl --html prune.html --markdown >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: unmoor-${{ matrix.account }}
          path: |
            audit.jsonl
            prune.html

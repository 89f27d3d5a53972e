import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';
import unmoor from './scripts/lint-rules.js';

const SDKS = {
  aws: ['@aws-sdk/*', '@smithy/*'],
  gcp: ['google-auth-library'],
  kubernetes: ['@kubernetes/*'],
  openstack: ['got'],
};

/** Which workspace packages each one may import. An SDK belongs to its adapter; the library may name its types. */
const MAY_IMPORT = {
  core: [],
  aws: ['core'],
  gcp: ['core'],
  openstack: ['core'],
  kubernetes: ['core'],
  terraform: ['core'],
  library: ['core', 'aws', 'gcp', 'openstack', 'kubernetes', 'terraform'],
  cli: ['library'],
};

/** Words that belong to one cloud, and the only files outside its adapter that may have them. */
const CLOUD_WORDS =
  'amazon aws eks ec2 ebs efs elb vpc arn openstack oscloud os-cloud neutron cinder octavia manila gcp gke';
const MAY_NAME_CLOUDS = [
  'packages/cli/src/commands/examples.ts',
  'packages/core/src/testing/memory-cluster.ts',
  'packages/kubernetes/src/cloud-objects.ts',
  'packages/library/src/{clouds/list,aws,gcp,openstack}.ts',
];

function boundary([name, allowed]) {
  const packages = Object.keys(MAY_IMPORT).filter((other) => !allowed.includes(other));
  const sdks = Object.entries(SDKS).flatMap(([owner, patterns]) => (owner === name ? [] : patterns));
  const barred = [...packages.map((other) => `@unmoor.${other}`), ...sdks.map((sdk) => sdk.split('/')[0])].join('|');
  const message = 'See "Packages" in docs/architecture.md.';
  const patterns = [
    { regex: `^@unmoor/(${packages.join('|')})(/|$)`, message },
    { regex: `^(\\.\\./)+(${Object.keys(MAY_IMPORT).join('|')})/src/`, message },
    { group: sdks, allowTypeImports: name === 'library', message },
  ];
  return {
    files: [`packages/${name}/src/**/*.ts`],
    ignores: ['**/*.test.ts'],
    rules: {
      '@typescript-eslint/no-restricted-imports': ['error', { patterns }],
      // That rule does not see `import()`.
      'no-restricted-syntax': ['error', { selector: `ImportExpression[source.value=/^(${barred})/]`, message }],
    },
  };
}

export default defineConfig(
  globalIgnores(['**/dist', '**/coverage', 'release', '.stryker-tmp']),
  js.configs.recommended,
  tseslint.configs.strictTypeChecked,
  tseslint.configs.stylisticTypeChecked,
  {
    languageOptions: { parserOptions: { project: './tsconfig.json', tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  {
    // Tests and scripts carry no type annotations, so the rules that need types have nothing to go on.
    files: ['**/*.test.ts', '**/*.{js,mjs,cjs}', '*.ts', '**/test/**', 'examples/**', 'scripts/**'],
    extends: [tseslint.configs.disableTypeChecked],
    rules: { '@typescript-eslint/explicit-function-return-type': 'off', 'no-undef': 'off' },
  },
  Object.entries(MAY_IMPORT).map(boundary),
  {
    files: ['packages/*/src/**/*.ts'],
    ignores: ['**/*.test.ts'],
    plugins: { unmoor },
    rules: { 'unmoor/unique-file-name': 'error' },
  },
  {
    files: ['packages/{core,kubernetes,terraform,library,cli}/src/**/*.ts'],
    ignores: ['**/*.test.ts', ...MAY_NAME_CLOUDS],
    rules: { 'unmoor/no-cloud-names': ['error', CLOUD_WORDS.split(' ')] },
  },
  {
    // `--help` loads these. Anything else that they import for more than its types slows every start.
    files: ['packages/*/src/descriptor.ts', 'packages/gcp/src/{options,paths}.ts'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: '^(?!./(options|paths).js$)', allowTypeImports: true }] },
      ],
    },
  },
  {
    files: ['packages/*/src/**/*.ts'],
    ignores: ['packages/cli/**', '**/*.test.ts'],
    rules: {
      'no-console': 'error',
      'no-restricted-properties': [
        'error',
        ...['exit', 'stdout', 'stderr'].map((property) => ({ object: 'process', property })),
      ],
    },
  },
  {
    files: ['packages/core/src/**/*.ts'],
    ignores: ['**/*.test.ts'],
    rules: { 'no-restricted-globals': ['error', 'process'] },
  },
);

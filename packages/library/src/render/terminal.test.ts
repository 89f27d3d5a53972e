import { stripVTControlCharacters } from 'node:util';
import { CloudError, plan, renderHtml, renderMarkdown, scan, sweep, VirtualClock, why } from '@unmoor/library';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { fleetAccount, prunePlan } from '../../../../test/support/fleet-reports.js';
import { HOSTILE, madeFor, memoryAccount } from '../../../../test/support/memory-account.js';
import { printableJson } from './printable.js';
import { renderText } from './terminal.js';

const prod = (provider = memoryAccount()) => ({ provider, cluster: 'prod', clock: new VirtualClock() });
const shown = (report, options = {}) => `\n${renderText(report, options)}`;

test('a plan opens with its scope, groups by object, gives every reason, and ends with what holds the network', async () => {
  expect(shown(await plan({ ...prod(), network: 'net-1' }))).toMatchInlineSnapshot(`
    "
    memory account test, region local, network net-1
    Sweep of cluster prod

    Service shop/web
      delete   load-balancer   lb-web  k8s-shop-web
      delete   security-group  sg-web
               each: made by the controller for cluster prod, which is gone
      delete   interface       eni-web
               the cloud removes it with load balancer lb-web (k8s-shop-web)

    PersistentVolumeClaim shop/db
      keep     volume  vol-1
               it holds data and its reclaim policy is unknown; --data force would delete it

    Not tied to one object
      keep     security-group  sg-by-hand
               it carries the cluster's name but no controller's fingerprint

    What else holds the network
      network net-1
      ├─ subnet subnet-1
      │  └─ interface eni-other
      │     └─ load balancer lb-other (k8s-shop-other)
      │        └─ Service shop/other of cluster prod-2
      ├─ security group sg-by-hand, of cluster prod
      └─ security group sg-other
         └─ load balancer lb-other (k8s-shop-other), for Service shop/other (see above)

    Plan: 3 to delete, 2 kept. Network net-1 will still be held by load balancer lb-other (k8s-shop-other), security group sg-by-hand.
    "
  `);
});

test('a report says what went and what remains', async () => {
  const onCall = ({ action, id }) => {
    if (action === 'delete' && id === 'sg-web') throw new CloudError('denied', 'DeleteGroup is not allowed');
  };
  expect(shown(await sweep({ ...prod(memoryAccount([], { onCall })), consent: true }))).toMatchInlineSnapshot(`
    "
    memory account test, region local
    Sweep of cluster prod

    Service shop/web
      remains  security-group  sg-web
               DeleteGroup is not allowed
      deleted  load-balancer   lb-web  k8s-shop-web
               made by the controller for cluster prod, which is gone
      deleted  interface       eni-web
               the cloud removes it with load balancer lb-web (k8s-shop-web)

    PersistentVolumeClaim shop/db
      keep     volume  vol-1
               it holds data and its reclaim policy is unknown; --data force would delete it

    Not tied to one object
      keep     security-group  sg-by-hand
               it carries the cluster's name but no controller's fingerprint

    Problems
      - security group sg-web: DeleteGroup is not allowed

    Incomplete: 1 still there, 2 deleted, 2 kept; 1 problem.
    "
  `);
});

test('a name that nothing carries comes with the names that were seen', async () => {
  expect(shown(await plan({ ...prod(), cluster: 'prd' }))).toMatchInlineSnapshot(`
    "
    memory account test, region local
    Sweep of cluster prd

    Notes
      - nothing here carries the cluster name prd
      - the cluster names that were seen: prod, prod-2

    Clean: nothing to do. Nothing here carries the cluster name prd.
    "
  `);
});

test('a refusal says why, and offers no plan to go on with', async () => {
  const text = shown(await plan({ ...prod(), maxDeletions: 1 }));
  expect(text).toMatch(/Why it was refused\n.*--max-deletions.*\n\nRefused by a safety check. Nothing was changed.\n$/);
  expect(text).not.toMatch(/^ +delete /m);
});

test('why ends with a sweep for a dead cluster, and a teardown for a live one', async () => {
  const node = {
    id: 'i-1',
    kind: 'machine',
    tags: { cluster: 'prod-2' },
    network: 'net-1',
    machine: { running: true },
  };
  expect(shown(await why(['subnet-1'], { provider: memoryAccount([node]), profile: 'ci' }))).toMatchInlineSnapshot(`
    "
    memory account test, region local
    What holds subnet-1

    Cluster  State  Resources
    prod-2   alive          2
    prod     dead           2

    subnet subnet-1
    ├─ [alive] interface eni-other
    │  └─ [alive] load balancer lb-other (k8s-shop-other)
    │     └─ Service shop/other of live cluster prod-2
    └─ interface eni-web
       └─ load balancer lb-web (k8s-shop-web)
          └─ Service shop/web of cluster prod

    4 holders (2 that a sweep can remove, 2 of a live cluster).

    Cluster prod-2 is alive. If it is to go, plan its teardown with its context in place of CONTEXT:
      unmoor teardown --provider memory --profile ci --region local --account test --cluster prod-2 --network net-1 --context CONTEXT

    To plan the removal of what cluster prod left (--state FILE spares what Terraform manages):
      unmoor sweep --provider memory --profile ci --region local --account test --cluster prod --network net-1
    "
  `);
});

test("why puts a balancer's interfaces on one line, and spells its chain out once", async () => {
  const second = {
    id: 'eni-web-2',
    kind: 'interface',
    tags: {},
    network: 'net-1',
    partOf: 'lb-web',
    uses: ['subnet-1'],
  };
  const text = shown(await why(['net-1'], { provider: memoryAccount([second]) }));
  expect(text).toMatch(
    /2 interfaces: eni-web, eni-web-2\n.*load balancer lb-web.*\n.*Service shop\/web of cluster prod/,
  );
  expect(text).toMatch(/security group sg-web\n.*load balancer lb-web .*, for Service shop\/web \(see above\)\n/);
});

test('a scan shows what each dead cluster leaks', async () => {
  expect(shown(await scan({ provider: memoryAccount() }))).toMatchInlineSnapshot(`
    "
    memory account test, region local
    Scan

    Cluster     State  Resources    Size
    prod        dead           3  20 GiB
    prod-2      dead           2
    (all dead)                 5  20 GiB
    A sweep keeps what holds data, unless it is given --data.

    Cluster prod in local, net-1: dead
      nothing that carries its name shows a sign of life
      3 resources, 20 GiB
        load-balancer   lb-web  k8s-shop-web
          for Service shop/web
        security-group  sg-web
          for Service shop/web
        volume          vol-1
          for PersistentVolumeClaim shop/db, 20 GiB
      To plan its sweep:
        unmoor sweep --provider memory --region local --account test --cluster prod --network net-1

    Cluster prod-2 in local, net-1: dead
      nothing that carries its name shows a sign of life
      2 resources
        load-balancer   lb-other  k8s-shop-other
          for Service shop/other
        security-group  sg-other
          for Service shop/other
      To plan its sweep:
        unmoor sweep --provider memory --region local --account test --cluster prod-2 --network net-1

    2 clusters (2 dead). Dead clusters leak 5 resources, 20 GiB.
    "
  `);
});

test('--verbose adds the evidence', async () => {
  expect(shown(await plan(prod()), { verbose: true })).toContain('fingerprint: tag made-by=the controller');
  expect(shown(await plan(prod()), { verbose: true })).toMatch(/facts: 20 GiB\n +tags: cluster=prod, made-by=/);
});

test('a narrow terminal has its prose wrapped, and no word lost', async () => {
  const report = await plan(prod());
  const narrow = shown(report, { width: 50 });
  expect(Math.max(...narrow.split('\n').map((line) => line.length))).toBeLessThanOrEqual(50);
  expect(narrow.split(/\s+/)).toEqual(shown(report).split(/\s+/));
});

test('colour changes no word', async () => {
  for (const report of [await plan(prod()), await prunePlan({ data: 'force' })]) {
    const text = shown(report, { color: true });
    expect(text).toContain('\u001b');
    expect(stripVTControlCharacters(text)).toBe(shown(report));
  }
});

describe('what holds a subnet', () => {
  const mark = { id: 'eni-kept', kind: 'interface', uses: ['subnet-1'], tags: { ...madeFor(), 'unmoor/keep': '' } };
  const holders = () => why(['subnet-1'], { provider: fleetAccount([mark]) });

  test.each([
    ['text', renderText, (word) => `[${word}] `],
    ['Markdown', renderMarkdown, (word) => `**${word}:** `],
    ['HTML', renderHtml, (word) => `>${word}</span> <span class="holder">`],
  ])('is marked in %s if it stays or may be alive, and counted apart', async (_, render, marked) => {
    const text = render(await holders());
    expect(text).toContain(`${marked('stays')}interface eni-kept`);
    expect(text).toContain(`${marked('alive')}load balancer lb-live`);
    expect(text).toContain(`${marked('may be alive')}load balancer lb-stopped`);
    expect(text).toMatch(/(─ |- |<li><span class="holder">)load balancer lb-a/);
    expect(text).toContain(
      '11 holders (4 that a sweep can remove, 3 of a live cluster, 2 of a cluster that may be alive, 2 that unmoor leaves)',
    );
    expect(text).toContain('→ it is meant to stay (marked unmoor/keep); ask its owner');
  });

  test.each([
    ['if its owner agrees, run: ', 'aws ec2 delete-vpc-endpoints --vpc-endpoint-ids vpce-0123456789abcdef0'],
    ['', `openstack router remove port ${'0123456789abcdef'.repeat(2)} ${'fedcba9876543210'.repeat(2)}`],
    ['If its controller is gone for good: ', 'unmoor unstick shop --context lab --strip-finalizer example.test/hold'],
  ])('has "%s%s" on one line of 80 columns, as a problem has', async (words, command) => {
    const report = await holders();
    report.holders[0].heldBy[0].heldBy[0].remedy = words + command;
    report.problems = [{ message: `security group sg-0123456789abcdef0 holds it; ${words}${command}` }];
    const lines = stripVTControlCharacters(shown(report, { width: 80, color: true })).split('\n');
    expect(lines.filter((line) => line.trim() === command)).toHaveLength(2);
  });
});

const hostile = (cluster) =>
  memoryAccount([
    {
      id: 'sg-odd',
      name: HOSTILE,
      kind: 'security-group',
      network: 'net-1',
      tags: madeFor(`Service/a/${HOSTILE}`, cluster),
    },
  ]);

test("other people's text stays text", async () => {
  const provider = hostile(HOSTILE);
  const reports = [
    await plan({ provider, cluster: HOSTILE }),
    await scan({ provider }),
    await why(['net-1'], { provider }),
  ];
  for (const report of reports) {
    const text = shown(report, { verbose: true });
    expect(text).toContain('\\u001b]0;title');
    expect((text + printableJson(report, 2)).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    expect(JSON.parse(printableJson(report))).toEqual(report);
  }
});

test('a shell reads a name in a suggested command as one word', async () => {
  const cluster = `it's $(echo no) "; \`echo no\` *`;
  const provider = hostile(cluster);
  for (const report of [await scan({ provider }), await why(['sg-odd', 'net-1'], { provider })]) {
    const command = shown(report)
      .split('\n')
      .find((line) => /^ +unmoor sweep.*echo/.test(line));
    const { stdout } = await execa('sh', ['-c', `unmoor() { printf '%s\\n' "$@"; }; ${command}`]);
    expect(stdout).toContain(`\n--cluster\n${cluster}\n`);
  }
});

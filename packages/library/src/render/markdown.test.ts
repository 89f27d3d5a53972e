import { plan, scan, why } from '@unmoor/library';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { balancerOf, HOSTILE, madeFor, memoryAccount } from '../../../../test/support/memory-account.js';
import { renderMarkdown } from './markdown.js';

test('a plan is a table for each object', async () => {
  expect(`\n${renderMarkdown(await plan({ provider: memoryAccount(), cluster: 'prod' }))}`).toMatchInlineSnapshot(`
    "
    ## unmoor: Sweep of cluster prod

    memory account test, region local

    **Plan: 3 to delete, 2 kept.**

    ### Service shop/web

    | Action | Kind | ID | Reason |
    | --- | --- | --- | --- |
    | **delete** | load-balancer | \`lb-web\` \`k8s-shop-web\` | made by the controller for cluster prod, which is gone |
    | **delete** | security-group | \`sg-web\` | made by the controller for cluster prod, which is gone |
    | **delete** | interface | \`eni-web\` | the cloud removes it with load balancer lb-web (k8s-shop-web) |

    ### PersistentVolumeClaim shop/db

    | Action | Kind | ID | Reason |
    | --- | --- | --- | --- |
    | keep | volume | \`vol-1\` | it holds data and its reclaim policy is unknown; --data force would delete it |

    ### Not tied to one object

    | Action | Kind | ID | Reason |
    | --- | --- | --- | --- |
    | keep | security-group | \`sg-by-hand\` | it carries the cluster's name but no controller's fingerprint |
    "
  `);
});

const structureOf = (markdown) => marked.parse(markdown).match(/<(?!\/?code>)[^>]*>/g);

async function reportsNaming(name) {
  const odd = {
    id: 'sg-odd',
    name,
    kind: 'security-group',
    network: 'net-1',
    tags: madeFor(`Service/a/${name}`, name),
  };
  const provider = memoryAccount([odd]);
  const all = [await plan({ provider, cluster: name }), await scan({ provider }), await why(['net-1'], { provider })];
  return all.map(renderMarkdown);
}

test.each([HOSTILE, '``` | a \\| b \\\\| c', '*a* _b_ ~~c~~ ![d](e) <b> www.example.test me@example.test', '# 1. `'])(
  'the name %j adds no element, link or cell',
  async (name) => {
    const [plain, odd] = [await reportsNaming('a'), await reportsNaming(name)];
    expect(odd.map(structureOf)).toEqual(plain.map(structureOf));
    for (const markdown of odd) expect(marked.parse(markdown).replace(/<code>.*?<\/code>/g, '')).not.toContain('@team');
  },
);

test('a long plan fits in a comment, and says that it was cut', async () => {
  const provider = memoryAccount(Array.from({ length: 300 }, (_, index) => balancerOf(`s${index}`)).flat());
  const markdown = renderMarkdown(await plan({ provider, cluster: 'prod' }));
  expect(markdown.length).toBeLessThan(65_536);
  expect(markdown).toMatch(/903 to delete[^]*too long for a comment/);
});

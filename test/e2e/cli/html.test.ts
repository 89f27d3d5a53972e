import { pathToFileURL } from 'node:url';
import { plan, renderHtml, scan, why } from '@unmoor/library';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { fleetAccount, planByTag, prunePlan } from '../../support/fleet-reports.js';
import { describeNeeding, findProgram, useSandbox } from '../../support/index.js';
import { balancerOf, HOSTILE, madeFor, memoryAccount } from '../../support/memory-account.js';

describeNeeding(['chromium'], 'the HTML report', () => {
  const sandbox = useSandbox();
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({
      executablePath: findProgram('chromium'),
      args: ['--disable-gpu', '--disable-quic'],
    });
  });
  afterAll(() => browser?.close());

  /** Opens the page offline. `trouble` gathers its errors, dialogs and requests. Set SCREENSHOTS to a folder to look. */
  async function open(name, report, settings = {}) {
    const url = pathToFileURL(sandbox.write(`${name}.html`, renderHtml(report))).href;
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, offline: true, ...settings });
    const trouble = [];
    page.on('console', (message) => trouble.push(message.text()));
    page.on('pageerror', (error) => trouble.push(error.message));
    page.on('request', (request) => request.url() !== url && trouble.push(request.url()));
    await page.goto(url);
    const { SCREENSHOTS } = process.env;
    const look = () => SCREENSHOTS && page.screenshot({ path: `${SCREENSHOTS}/${name}.png` });
    onTestFinished(() => page.close());
    return { page, trouble, look };
  }
  const box = (page, text) => page.locator('a.entry', { hasText: text }).first();

  test('draws object, resource and what it blocks, with evidence on click', async () => {
    const report = await plan({ provider: memoryAccount(), cluster: 'prod' });
    const { page, trouble, look } = await open('plan', report);
    const left = async (locator) => (await locator.boundingBox()).x;
    expect(await left(page.locator('.box.object').first())).toBeLessThan(await left(box(page, 'lb-web')));
    expect(await left(box(page, 'lb-web'))).toBeLessThan(await left(box(page, 'sg-web')));
    const fill = (text) =>
      box(page, text)
        .locator('rect')
        .evaluate((rect) => getComputedStyle(rect).fill);
    expect(await fill('sg-web')).not.toBe(await fill('vol-1'));

    await box(page, 'vol-1').click();
    expect(await page.locator('aside').innerText()).toMatch(/keep volume[^]*holds data[^]*tag made-by=the controller/);
    await look();
    await page.keyboard.press('Escape');
    expect(await page.locator('aside').isVisible()).toBe(false);
    expect(trouble).toEqual([]);
  });

  const shownIds = (page) => page.locator('article:visible code').allTextContents();
  const onePlan = () => plan({ provider: memoryAccount(), cluster: 'prod' });

  test('has no box over another, and no line outside its picture', async () => {
    const loose = { kind: 'interface', tags: madeFor(), network: 'net-1', uses: ['subnet-1', 'sg-by-hand'] };
    const interfaces = Array.from({ length: 25 }, (_, index) => ({ ...loose, id: `eni-${index}-leaked` }));
    const report = await plan({ provider: memoryAccount(interfaces), cluster: 'prod', network: 'net-1' });
    const { page, look } = await open('network', report, { viewport: { width: 1280, height: 3000 } });
    await look();
    const places = (selector) =>
      page.locator(selector).evaluateAll((all) =>
        all.map((one) => ({
          ...one.getBoundingClientRect().toJSON(),
          frame: one.closest('svg').getBoundingClientRect().toJSON(),
        })),
      );
    const [boxes, lines] = [await places('.box rect'), await places('figure path')];
    const overlap = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    expect(boxes.length).toBeGreaterThan(30);
    expect(boxes.filter((one) => one.width < 200 || boxes.some((other) => overlap(one, other)))).toEqual([]);
    expect([...boxes, ...lines].filter(({ top, bottom, frame }) => top < frame.top || bottom > frame.bottom)).toEqual(
      [],
    );
    expect(await page.locator('main').textContent()).toMatch(/Service shop\/web[^]*What else holds[^]*lb-other/);
    expect(await page.locator('main').textContent()).not.toMatch(/lb-other[^]*Service shop\/web|not in this report/);
  });

  test('opens with 5,000 items, and the filter finds one', async () => {
    const services = Array.from({ length: 1665 }, (_, index) => balancerOf(`s${index}`)).flat();
    const { page, trouble, look } = await open(
      'large',
      await plan({ provider: memoryAccount(services), cluster: 'prod' }),
    );
    const search = page.locator('[type=search]');
    await search.fill('ENI-s1664');
    expect(await page.locator('output').innerText()).toBe('1 of 5000');
    await page.locator('.box.hit').click();
    expect(await page.locator('aside').innerText()).toContain('eni-s1664');
    await look();
    await search.fill('');
    await page.locator('[value=keep]').check();
    expect(await page.locator('output').innerText()).toBe('2 of 5000');
    expect(trouble).toEqual([]);
  });

  test('cuts nothing off on a phone', async () => {
    const id = `arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/net/${'k8sshopweb'.repeat(5)}`;
    const provider = fleetAccount([{ id, kind: 'load-balancer', network: 'net-1', tags: madeFor(undefined, 'ci-b') }]);
    const reports = {
      plan: await plan({ provider, cluster: 'ci-b', network: 'net-1', data: 'force' }),
      prune: await prunePlan(),
      scan: await scan({ provider }),
      why: await why(['net-1'], { provider }),
    };
    for (const [name, report] of Object.entries(reports)) {
      const { page, look } = await open(`phone-${name}`, report, { viewport: { width: 390, height: 2400 } });
      await look();
      const text = await page.locator('body').innerText();
      expect(report.items.filter((item) => !text.includes(item.id))).toEqual([]);
      const beyond = await page.locator('body *').evaluateAll((all) => {
        for (const evidence of document.querySelectorAll('details')) evidence.open = true;
        return all.filter((one) => one.getBoundingClientRect().right > 390).map((one) => one.tagName);
      });
      expect(beyond).toEqual([]);
    }
  });

  test('lets an ID stand out, and the counts and the panel follow the filter', async () => {
    const { page, look } = await open('filter', await onePlan());
    await box(page, 'vol-1').click();
    await page.getByRole('searchbox').fill('sg-web');
    await look();
    expect(await shownIds(page)).toEqual(['sg-web']);
    expect(await page.locator('a.box:not(.faded):visible text').allTextContents()).toEqual([
      'delete security-group',
      'sg-web',
      '',
    ]);
    expect(await page.locator('form').innerText()).toMatch(/all \(1\)\s+delete \(1\)\s+keep \(0\)\s+1 of 5/);
    expect(await page.locator('.card:visible > header').innerText()).toMatch(/^Service shop\/web\s+1 of 3 shown$/);
    expect(await page.locator('aside').isVisible()).toBe(false);

    await page.getByRole('searchbox').fill('sg-we');
    expect(await shownIds(page)).toEqual(['lb-web', 'sg-web']);
    expect(await page.locator('article.hit code').allTextContents()).toEqual(['sg-web']);
  });

  test('prints the whole plan, whatever the filter', async () => {
    const report = await planByTag();
    const { page, look } = await open('print', report, { viewport: { width: 720, height: 1400 } });
    await page.getByRole('radio', { name: 'keep' }).check();
    expect(await shownIds(page)).toEqual(['vol-db', 'vol-cache']);
    await page.emulateMedia({ media: 'print' });
    await look();
    expect((await shownIds(page)).sort()).toEqual(report.items.map(({ id }) => id).sort());
    expect(await page.locator('body').innerText()).not.toContain('shown');
    expect(
      await page.locator('.box').evaluateAll((all) => all.filter((one) => getComputedStyle(one).opacity < 1)),
    ).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(720);
  });

  test('shows the filter that it applies, after Back', async () => {
    const { page } = await open('back', await onePlan());
    await page.getByRole('radio', { name: 'keep' }).check();
    await page.getByRole('searchbox').fill('volume');
    await page.goto(pathToFileURL(sandbox.write('other.html', 'another page')).href);
    await page.goBack();
    // A browser either keeps the whole page, or loads it again.
    expect([
      ['keep', 'volume', 1],
      ['', '', 5],
    ]).toContainEqual([
      await page.locator('[type=radio]:checked').inputValue(),
      await page.getByRole('searchbox').inputValue(),
      (await shownIds(page)).length,
    ]);
  });

  test("leads from the table to a cluster's detail", async () => {
    const { page, look } = await open('prune', await prunePlan({ data: 'force' }));
    await look();
    await page.getByRole('link', { name: 'ci-a', exact: true }).click();
    expect(await page.locator(':target > h2').innerText()).toBe('Cluster ci-a in local, net-1');
  });

  test("other people's text stays text, in a plan, a scan and a tree", async () => {
    const tags = madeFor(`Service/shop/${HOSTILE}`, HOSTILE);
    const odd = { id: '__proto__', name: HOSTILE, kind: 'security-group', network: 'net-1', tags };
    const provider = memoryAccount([odd, { ...odd, id: HOSTILE, kind: 'load-balancer', uses: [odd.id] }]);
    const reports = {
      hostile: await plan({ provider, cluster: HOSTILE }),
      scan: await scan({ provider }),
      why: await why(['net-1'], { provider }),
    };
    for (const [name, report] of Object.entries(reports)) {
      const { page, trouble, look } = await open(name, report, { colorScheme: name === 'scan' ? 'dark' : 'light' });
      await look();
      if (name !== 'why') await box(page, 'onerror').click();
      expect(await page.locator(name === 'why' ? 'main' : 'aside').innerText()).toContain(
        '</script><img src=x onerror=',
      );
      expect(await page.locator('img, script, [onerror]').count()).toBe(1);
      expect(await page.title()).toMatch(/^unmoor: /);
      expect(trouble).toEqual([]);
    }
  });

  test('shows its pictures and reasons without JavaScript', async () => {
    const report = await plan({ provider: memoryAccount(), cluster: 'prod' });
    const { page } = await open('still', report, { javaScriptEnabled: false });
    await box(page, 'vol-1').click();
    expect(await page.locator('article:target').innerText()).toContain('it holds data');
  });
});

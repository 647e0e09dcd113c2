import { expect, it } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { given, site, unique } from '../support/index.js';

const newPage = useBrowser();
const LONG = Array.from(
  { length: 80 },
  (_, index) => `Paragraph ${index} of the crossing. ${'The water was grey. '.repeat(9)}`,
).join('\n\n');
const paragraph = (page, number) => page.getByText(`Paragraph ${number} of`);
const topOf = async (locator) => Math.round((await locator.boundingBox()).y) || 0;

async function browserOf(account, options = {}) {
  const { page, problems } = await newPage(options);
  await page
    .context()
    .request.post('/users/login', { form: { 'user[login]': account.username, 'user[password]': account.password } });
  return { page, problems };
}

async function readDownTo(page, number) {
  await page.waitForLoadState('networkidle');
  await paragraph(page, number).evaluate((node) => node.scrollIntoView());
  await page.clock.runFor(46_000);
}

it('keeps a guest’s settings from the first paint, on the page that all guests get, and fetches nothing remote', async () => {
  const media =
    '<img src="http://127.0.0.1:9/a.png" alt="A map"><video poster="http://127.0.0.1:9/b.png" src="http://127.0.0.1:9/c.mp4"></video>';
  const work = await given.work({
    content: `Some words.\n\n${media}`,
    freeforms: Array.from({ length: 30 }, () => unique()).join(),
  });
  await site.settle();
  const { page } = await newPage();
  await page.goto('/reading');
  await page.getByLabel('Theme').selectOption('Black');
  await page.getByLabel('Size').selectOption('Largest');
  await Promise.all([page.waitForEvent('load'), page.getByLabel('Load no pictures').check()]);

  await site.guest().visit(work.path);
  const fetched = [];
  page.on('requestfailed', (request) => request.failure().errorText !== 'csp' && fetched.push(request.url()));
  await page.addInitScript(() => {
    new MutationObserver(
      () => (globalThis.firstTheme ??= document.body ? (document.documentElement.dataset.theme ?? 'none') : undefined),
    ).observe(document, { childList: true, subtree: true });
  });
  expect((await page.goto(work.path)).headers()['x-cache-status']).toBe('HIT');
  await page.getByRole('link', { name: '[A map]' }).waitFor();
  const look = await page.evaluate(() => [
    globalThis.firstTheme,
    getComputedStyle(document.body).backgroundColor,
    getComputedStyle(document.querySelector('div.userstuff')).fontSize,
  ]);
  expect([look, fetched, await page.context().cookies()]).toEqual([['black', 'rgb(0, 0, 0)', '32px'], [], []]);

  const shown = () => page.locator('dd.freeform a.tag:visible').count();
  expect(await shown()).toBe(20);
  await page.getByRole('button', { name: 'Show all 30 tags' }).click();
  expect(await shown()).toBe(30);
});

it('turns chapters by key, and resumes a member at their paragraph on another screen', async () => {
  const [account, work] = [await given.user(), await given.work({ chapters: [{}, { content: LONG }] })];
  const { page: laptop, problems } = await browserOf(account);
  await laptop.clock.install();
  await laptop.goto(work.path, { waitUntil: 'networkidle' });
  await laptop.getByLabel('Your comment').press('ArrowRight');
  await laptop.locator('h2.title').click();
  await laptop.keyboard.press('ArrowRight');
  await laptop.waitForURL(work.chapters[1].path);
  await readDownTo(laptop, 40);
  const stored = async () =>
    (await site.db.read.query('SELECT place, status FROM readings WHERE userId = ?', [account.id]))[0];
  await expect.poll(stored).toEqual({ place: 40, status: 'reading' });

  const { page: phone } = await browserOf(account, { viewport: { width: 360, height: 640 } });
  await phone.goto(work.path);
  await phone.getByRole('link', { name: 'Continue where you stopped, in chapter 2' }).click();
  await expect.poll(() => topOf(paragraph(phone, 40))).toBe(0);
  await phone.close();
  await readDownTo(laptop, 79);
  await expect.poll(stored).toMatchObject({ status: 'finished' });
  expect(problems).toEqual([]);
});

it('keeps a guest’s place and list in the browser, only when asked, and sends none of it', async () => {
  const work = await given.work({ content: LONG });
  const { page, problems } = await newPage();
  const writes = [];
  page.on('request', (request) => request.method() !== 'GET' && writes.push(new URL(request.url()).pathname));
  await page.clock.install();
  await page.goto(work.path);
  await readDownTo(page, 10);
  expect(await page.evaluate(() => localStorage.getItem('shelf'))).toBeNull();

  await page.getByText('Text and theme').click();
  await page.getByLabel('Keep my place').check();
  await page.getByRole('button', { name: 'Read later' }).click();
  await readDownTo(page, 30);
  await page.goto('/reading');
  await page.locator('[data-list=later]').getByRole('link', { name: work.title }).click();
  await page.getByRole('link', { name: 'Continue where you stopped' }).click();
  await expect.poll(() => topOf(paragraph(page, 30))).toBe(0);

  await page.goto('/reading', { waitUntil: 'networkidle' });
  await page.getByLabel('Keep my place').uncheck();
  expect([await page.evaluate(() => localStorage.getItem('shelf')), writes, problems]).toEqual([
    null,
    [`${work.path}/hit_count`],
    [],
  ]);
});

it('quotes a selection without leaving the place, keeps a half-written comment until it is posted, and replies in place', async () => {
  const work = await given.work({
    content: `${LONG}\n\nShe wrote a &lt;b&gt; sign.\n\n${LONG.replaceAll('Paragraph', 'Part')}`,
  });
  const { page, problems } = await browserOf(await given.user());
  await page.goto(work.path, { waitUntil: 'networkidle' });
  const line = page.getByText('She wrote a');
  await line.selectText();
  const top = await topOf(line);
  await page.getByRole('button', { name: 'Quote in a comment' }).click();
  await page.keyboard.type('This line!');
  expect([await topOf(line), (await topOf(page.getByLabel('Your comment'))) < 720]).toEqual([top, true]);

  await page.reload({ waitUntil: 'networkidle' });
  await page.getByRole('button', { name: 'Kudos ♥' }).click();
  await page.getByText('Thank you for leaving kudos.').waitFor();
  await page.getByRole('button', { name: 'Comment', exact: true }).click();
  const comment = page.locator('li.comment');
  expect([
    await comment.locator('blockquote blockquote').innerText(),
    await comment.locator('> blockquote > p').innerText(),
  ]).toEqual(['She wrote a <b> sign.', 'This line!']);
  await page.waitForLoadState('networkidle');
  expect(await page.getByLabel('Your comment').inputValue()).toBe('');

  await page.getByRole('link', { name: 'Reply' }).click();
  await comment.getByLabel('Your comment').fill('And another thing.');
  await page.reload();
  await comment.getByRole('button', { name: 'Comment', exact: true }).click();
  await page.locator('.thread .thread').getByText('And another thing.').waitFor();
  expect(problems).toEqual([]);
});

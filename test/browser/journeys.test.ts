import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import which from 'which';
import { given, searchPath, site, unique } from '../support/index.js';

let browser;

beforeAll(async () => {
  browser = await chromium.launch({
    executablePath: which.sync('chromium'),
    args: ['--disable-background-networking', '--disable-quic'],
  });
});
afterAll(() => browser?.close());

async function newPage(options = {}) {
  const page = await (await browser.newContext({ baseURL: site.url, ...options })).newPage();
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => /Content Security Policy/i.test(message.text()) && problems.push(message.text()));
  page.on('request', (request) => !request.url().startsWith(site.url) && problems.push(`Request to ${request.url()}`));
  return { page, problems };
}

it.each([
  ['on', true],
  ['off', false],
])('takes a newcomer from signing up to being read, with JavaScript %s', async (_setting, javaScriptEnabled) => {
  const { page, problems } = await newPage({ javaScriptEnabled });
  const [username, title] = [unique('writer'), unique('Harbour ')];
  const fill = (label, value) => page.getByLabel(label, { exact: true }).fill(value);
  const press = (name) => page.getByRole('main').getByRole('button', { name, exact: true }).click();
  const follow = (name) => page.getByRole('link', { name, exact: true }).first().click();
  const sees = (text) => page.getByText(text).first().waitFor();

  await page.goto('/');
  await follow('Sign up');
  await fill('Username', username);
  await fill('Email address', `${username}@example.com`);
  await fill('Password', 'a long password');
  await fill('Password again', 'a long password');
  for (const box of ['13 or older', 'accept the terms', 'my data']) await page.getByLabel(box).check();
  await press('Sign up');
  await sees('Check your email');

  await site.settle();
  await page.goto((await site.mailTo({ email: `${username}@example.com` }))[0].link);
  await fill('Username or email', username);
  await fill('Password', 'a long password');
  await press('Log in');

  await follow('Post your first work');
  await fill('Title', title);
  await page.getByLabel('No Archive Warnings Apply').check();
  await fill('Fandoms', 'Original Work');
  await page.getByLabel('Fandoms').press('Enter');
  await fill('Work text', 'The tide went out.\n\nIt took the <em>boat</em> along.');
  await page.getByRole('button', { name: 'Post', exact: true }).dblclick();
  await follow('Add chapter');
  await fill('Chapter title', 'Return');
  await fill('Chapter text', 'The tide came back alone.');
  await press('Post');
  await sees('Your chapter is posted');

  await follow('Log out');
  if (!javaScriptEnabled) await press('Log out');
  await sees('You are logged out');

  await site.settle();
  await page.getByRole('searchbox', { name: 'Search works' }).fill(title);
  await page.keyboard.press('Enter');
  await sees('1 Found');
  await follow(title);
  await follow('Yes, Continue');
  await sees('The tide went out.');
  expect(await page.locator('#chapters em').innerText()).toBe('boat');
  await follow('Next Chapter →');
  await sees('The tide came back alone.');
  expect(problems).toEqual([]);
});

it('does not let the Back button save over a newer edit', async () => {
  const work = await given.work();
  const { page } = await newPage();
  await page.request.post('/users/login', {
    form: { 'user[login]': work.creator.username, 'user[password]': work.creator.password },
  });
  const save = () => page.getByRole('button', { name: 'Save changes' }).click();

  await page.goto(`${work.path}/edit`);
  await page.getByLabel('Work text').fill('The older text.');
  await save();
  await page.waitForURL(work.path);
  await (
    await site.logInAs(work.creator)
  ).post(work.path, { _method: 'put', 'work[chapter_attributes][content]': 'The newer text.' });

  // Opening the form in another tab replaces the copy that the browser keeps for Back.
  await (await page.context().newPage()).goto(`${work.path}/edit`);
  await page.goBack();
  await page.getByLabel('Title', { exact: true }).fill('Only the title');
  await save();
  expect(await page.getByLabel('Work text, as saved').inputValue()).toBe('The newer text.');
});

describe.each([
  ['a phone in the dark', { viewport: { width: 320, height: 640 }, colorScheme: 'dark' }],
  ['a desktop in the light', { viewport: { width: 1280, height: 800 }, colorScheme: 'light' }],
])('on %s', (_device, options) => {
  it('every kind of page meets WCAG 2.2 AA as far as axe can tell, and fits the screen', async () => {
    const long = 'Unbroken'.repeat(15);
    const chapter = {
      title: long,
      notes: 'A note.',
      content: `<h2>Part</h2>${long}<pre>${long}</pre><hr><ul><li>An item</li></ul>`,
    };
    const work = await given.work({
      title: long,
      rating: 'Explicit',
      summary: long,
      freeforms: long,
      restricted: true,
      chapters: [chapter, { draft: true }],
    });
    const gated = await given.work({ rating: 'Mature' });
    await site.settle();
    const user = `/users/${work.creator.username}`;
    const { page, problems } = await newPage(options);

    async function check(path?) {
      if (path) await page.goto(path);
      await page.evaluate(axe.source);
      const violations = await page.evaluate(async () => {
        const results = await globalThis.axe.run({
          runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'],
          resultTypes: ['violations'],
        });
        return results.violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 150)}`);
      });
      expect.soft(violations, page.url()).toEqual([]);
      expect
        .soft(await page.evaluate(() => document.documentElement.scrollWidth), page.url())
        .toBe(options.viewport.width);
    }

    for (const path of ['/', gated.path, '/nowhere', '/signup', '/users/login']) await check(path);
    await page.getByLabel('Username or email').fill(work.creator.username);
    await page.getByLabel('Password').fill(work.creator.password);
    await page.keyboard.press('Enter');
    await page.waitForURL(user);
    const own = [
      user,
      `${user}/profile`,
      `${work.path}?view_full_work=true`,
      work.chapters[0].path,
      `${work.path}/navigate`,
      `${work.path}/chapters/manage`,
    ];
    for (const path of [...own, searchPath(long), `${work.chapters[0].path}/edit`, `${work.path}/edit`])
      await check(path);

    await page.getByLabel('Fandoms').fill(`${long}%`);
    await page.getByRole('button', { name: 'Save changes' }).click();
    await page.getByRole('alert').waitFor();
    await check();
    expect(problems).toEqual([]);
  });
});

it('sets a Persian chapter right to left, with the quote bar on the right, and a count after its Hebrew tag', async () => {
  const work = await given.work({
    language: 'fa',
    fandoms: 'שלום',
    content: 'قطار دیر رسید.<blockquote>منتظرم نمان.</blockquote>',
  });
  const { page } = await newPage();
  await page.goto(work.path);
  const quote = await page.locator('#chapters blockquote').evaluate((node) => {
    const { direction, borderLeftWidth, borderRightWidth } = getComputedStyle(node);
    return [direction, borderLeftWidth, borderRightWidth];
  });
  expect(quote).toEqual(['rtl', '0px', '3px']);

  await page.goto(`/users/${work.creator.username}`);
  const [tag, count] = [
    await page.locator('.fandom-list .tag').boundingBox(),
    await page.locator('.fandom-list .count').boundingBox(),
  ];
  expect(count.x).toBeGreaterThanOrEqual(tag.x + tag.width);
});

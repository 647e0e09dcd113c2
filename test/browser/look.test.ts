import { describe, expect, it } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { report } from '../support/console.js';
import { given, searchPath, site } from '../support/index.js';
import { looksEverywhere } from '../support/looks.js';

const newPage = useBrowser();

describe('on a phone in the dark and a desktop in the light', () => {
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
      creator: await given.user({ roles: ['tag_wrangler'] }),
      links: {
        seriesTitle: long,
        recipients: long.slice(0, 99),
        citedUrl: 'example.org',
        citedTitle: long,
        citedAuthor: long,
      },
    });
    // These fill the home page, so that it does not depend on which tests ran before.
    const tags = { fandoms: 'K, 語', characters: 'Q, שלום (y), 😀', freeforms: `i, ${long}, j` };
    for (let count = 0; count < 7; count++) await given.work({ creator: work.creator, title: 'I', ...tags });
    const gated = await given.work({ rating: 'Mature' });
    const fan = await given.reader();
    const fanned = await given.work({
      creator: fan.account,
      freeforms: Array.from({ length: 30 }, (_, index) => `t${index}`).join(),
    });
    let comment = await given.comment(fan.account, work, long);
    for (let depth = 0; depth < 6; depth++)
      comment = await given.comment(depth % 2 ? fan.account : work.creator, comment);
    const member = await site.logInAs(work.creator);
    for (const path of [fanned.path, work.seriesPath])
      await member.post(`${path}/bookmarks`, {
        'bookmark[bookmarker_notes]': long,
        'bookmark[tag_string]': `${long}, k`,
      });
    await member.post(`${fanned.path}/mark_for_later`, { _method: 'patch' });
    await member.post(`${work.creator.path}/subscriptions`, {
      'subscription[subscribable_type]': 'Work',
      'subscription[subscribable_id]': fanned.id,
    });
    await member.post(`${work.creator.path}/blocklist`, { tag_names: 'Explicit' });
    await site.settle();
    const user = `/users/${work.creator.username}`;
    const { page, problems } = await newPage();

    const check = looksEverywhere(page);

    const browsing = [
      '/media',
      '/media/Uncategorized%20Fandoms/fandoms',
      '/tags',
      '/tags/K',
      '/languages',
      '/works/search',
      '/bookmarks/search',
      '/reading',
      '/help/symbols',
      '/api',
    ];
    const searches = [
      `/tags/K/works?work_search[excluded_tag_names]=${long}x#work-filters`,
      '/tags/search?tag_search[name]=*',
      '/people/search?people_search[fandom]=K',
    ];
    for (const path of ['/', gated.path, '/nowhere', ...browsing, ...searches, '/signup', '/users/login'])
      await check(path);
    await page.getByLabel('Username or email').fill(work.creator.username);
    await page.getByLabel('Password').fill(work.creator.password);
    await page.keyboard.press('Enter');
    await page.waitForURL(user);
    const own = [
      user,
      `${user}/profile`,
      `${work.path}?view_full_work=true&show_comments=true`,
      fanned.path,
      `${fanned.path}/bookmarks`,
      work.chapters[0].path,
      `${work.path}/navigate`,
      `${work.path}/chapters/manage`,
    ];
    const wrangling = [
      '/tag_wranglings?show=freeforms',
      '/tag_wranglers?prefix=K',
      `/tags/${long}/edit`,
      '/tags/K/comments',
    ];
    const authoring =
      'series pseuds related_works preferences confirm_delete inbox stats bookmarks readings updates subscriptions feeds tokens blocklist'
        .split(' ')
        .map((name) => `${user}/${name}`);
    for (const path of [
      ...own,
      ...wrangling,
      ...authoring,
      work.seriesPath,
      `${work.seriesPath}/manage`,
      searchPath(long),
    ])
      await check(path);

    await page.goto('/works/import');
    await page.getByLabel('Files', { exact: true }).setInputFiles(
      [`${long}.txt`, `${long}.pdf`].map((name) => ({
        name,
        mimeType: 'text/plain',
        buffer: Buffer.from('Some words.'),
      })),
    );
    await page.getByRole('button', { name: 'Upload' }).click();
    await page.getByRole('alert').waitFor();
    await check();

    await page.goto(`${work.chapters[0].path}/edit`);
    await page.getByRole('button', { name: 'Rich text' }).click();
    await check();
    await check(`${work.path}/edit`);

    await page.getByRole('combobox', { name: 'Additional tags' }).fill('unbroken');
    await page.getByRole('option', { name: long }).waitFor();
    await page.keyboard.press('ArrowDown');
    await check();

    await page.getByLabel('Fandoms').fill(`${long}%`);
    await page.getByRole('button', { name: 'Save changes' }).click();
    await page.getByRole('alert').waitFor();
    await check();
    expect(problems).toEqual([]);
  });

  it('so does every kind of page in the console', async () => {
    const long = 'Unbroken'.repeat(12);
    const [work, admin] = [await given.work({ title: long, summary: long }), await given.admin(['superadmin'])];
    const { casePath } = await report(work.path, { summary: long, text: long });
    const { page, problems } = await newPage();
    const check = looksEverywhere(page);

    for (const path of ['/abuse_reports/new', '/help/search', '/admin/login']) await check(path);
    await page.getByLabel('Admin name').fill(admin.name);
    await page.getByLabel('Password').fill(admin.password);
    await page.keyboard.press('Enter');
    await page.waitForURL('/admin');
    await check();
    const pages = `cases users/${work.creator.id} items/work/${work.id}/actions/delete settings activities systems systems/traffic`;
    for (const path of [casePath, ...pages.split(' ').map((name) => `/admin/${name}`), '/tag_wranglings/log'])
      await check(path);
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

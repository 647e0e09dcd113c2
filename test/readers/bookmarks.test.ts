import { beforeAll, describe, expect, it } from 'vitest';
import { given, site, unique } from '../support/index.js';
import { logInToWrangle } from '../support/wrangling.js';

const named = (fields, form) =>
  Object.fromEntries(Object.entries(fields).map(([name, value]) => [`${form}[${name}]`, value]));
const query = (fields) => new URLSearchParams(named(fields, 'bookmark_search')).toString();
const search = (visitor, fields) => visitor.visit(`/bookmarks/search?${query(fields)}`);
const titles = (page) => page.textsOf('li.bookmark.blurb h4 > a:first-child');
const listOf = (visitor) => `${visitor.account.path}/bookmarks`;

async function bookmark(visitor, path, fields = {}) {
  const reply = await visitor.post(`${path}/bookmarks`, named(fields, 'bookmark'));
  expect(reply.status).toBe(302);
  return reply.headers.location;
}

it('is made and edited on the work’s page, once for each account, and keeps both versions of a second try', async () => {
  const [work, reader] = [await given.work(), await given.reader()];
  const pseud = await given.pseud(reader.account);
  await reader.visit(work.path);
  const back = await reader.submit(
    'Save bookmark',
    named({ bookmarker_notes: 'So <i>good</i>', tag_string: 'Reread，甜文', rec: 1, pseud_id: pseud.id }, 'bookmark'),
  );
  expect(back.path).toBe(work.path);
  const saved = await reader.visit(back.$('#bookmark-form form').attr('action'));
  expect(saved.$('li.bookmark').attr('class')).toBe(`bookmark blurb group work-${work.id} user-${work.creator.id}`);
  expect([saved.textOf('.user h5'), saved.textsOf('ul.meta.tags a.tag'), saved.textOf('blockquote.notes')]).toEqual([
    `Bookmarked by ${pseud.byline} Rec`,
    ['Reread', '甜文'],
    'So good',
  ]);

  const second = await reader.post(`${work.path}/bookmarks`, { 'bookmark[bookmarker_notes]': 'Other notes' });
  expect([second.status, second.$('#bookmark_notes').val(), second.$('#bookmark-form form').attr('action')]).toEqual([
    409,
    'Other notes',
    saved.path,
  ]);
  const page = await reader.visit(work.path);
  expect([
    page.$('#bookmark_notes').val(),
    page.$('#bookmark_tag_string').val(),
    page.$('#bookmark_rec:checked, #bookmark_private').length,
  ]).toEqual(['So <i>good</i>', 'Reread, 甜文', 2]);
  expect((await reader.submit('Save bookmark', { 'bookmark[tag_string]': 'a*b' })).status).toBe(422);

  const stranger = await given.reader();
  for (const _method of ['put', 'delete']) await stranger.post(saved.path, { _method, 'bookmark[tag_string]': 'Mine' });
  await reader.post(pseud.path, { _method: 'delete' });
  expect((await stranger.visit(`${work.path}/bookmarks`)).textOf('li.bookmark')).toMatch(
    `Bookmarked by ${reader.account.username} Rec`,
  );
  await reader.visit(`${saved.path}/confirm_delete`);
  expect([
    titles(await reader.submit('Yes, delete it')),
    (await reader.visit(work.path)).textOf('dd.bookmarks'),
  ]).toEqual([[], '']);
});

it('shows a private bookmark, its tags and its external work to nobody else', async () => {
  const [work, reader, secret] = [await given.work(), await given.reader(), unique('secret')];
  const path = await bookmark(reader, work.path, { bookmarker_notes: secret, tag_string: secret });
  await reader.post('/external_works', {
    ...named({ url: 'example.org/a', title: secret, author: 'A', fandom_string: secret + 'F' }, 'external_work'),
    'bookmark[private]': '1',
  });
  await site.settle();
  await site.whileFrozen('worker', async () => {
    await reader.post(path, { _method: 'put', 'bookmark[private]': '1' });
    expect((await site.guest().visit(`${listOf(reader)}?${query({ sort_column: 'created_at' })}`)).html).not.toContain(
      secret,
    );
  });
  await site.settle();
  const own = await reader.visit(`${listOf(reader)}?${query({ sort_column: 'created_at' })}`);
  expect([
    titles(own),
    own.textOf('#dashboard').includes('Bookmarks (2)'),
    own.textOf('.facet.unsorted').includes(secret),
  ]).toEqual([[secret, work.title], true, true]);

  const [{ id, externalId }] = await site.db.read.query(
    'SELECT t.id, (SELECT MAX(externalId) FROM bookmarks) AS externalId FROM tags t WHERE name = ?',
    [secret],
  );
  const places = [
    path,
    listOf(reader),
    `${listOf(reader)}?exclude_bookmark_search[tag_ids][]=${id}`,
    `${work.path}/bookmarks`,
    `/tags/${work.fandoms}/bookmarks`,
    `/external_works/${externalId}`,
    `/bookmarks/search?${query({ bookmarker: reader.account.username })}`,
  ];
  const admin = await site.logInAsAdmin(await given.admin(['superadmin']));
  for (const visitor of [site.guest(), await site.logInAs(work.creator), admin])
    for (const place of places) expect((await visitor.visit(place)).html, place).not.toContain(secret);
  expect((await admin.visit('/tag_wranglings?show=unsorted')).html).not.toContain(secret);
  expect([
    (await admin.visit(listOf(reader))).textOf('#dashboard'),
    (await site.guest().visit(listOf(reader))).textOf('#dashboard'),
  ]).toEqual([expect.stringContaining('Bookmarks (2)'), expect.stringContaining('Bookmarks (0)')]);
  expect([
    (await reader.visit(work.path)).textOf('dd.bookmarks'),
    titles(await search(reader, { bookmark_query: secret })),
  ]).toEqual(['', []]);
  await reader.post(path, { _method: 'delete' });
  expect((await admin.visit('/tag_wranglings?show=unsorted')).html).not.toContain(secret);
});

it('lets an admin hide one, which only its owner and admins can then open', async () => {
  const [work, reader] = [await given.work(), await given.reader()];
  const [path, admin] = [await bookmark(reader, work.path), await site.logInAsAdmin(await given.admin(['legal']))];
  await admin.visit(path);
  await admin.submit('Hide');
  await site.settle();
  expect([
    (await reader.visit(path)).textOf('.user .state'),
    (await site.guest().visit(path)).status,
    (await reader.visit(work.path)).textOf('dd.bookmarks'),
  ]).toEqual(['Hidden', 404, '']);
  expect(titles(await search(reader, { bookmarkable_query: work.title }))).toEqual([]);
});

it('describes a work on another site, refuses what is not one, and shares a record without letting one member change another’s', async () => {
  const [first, second, fandom] = [await given.reader(), await given.reader(), unique('Far')];
  const fields = named(
    { url: 'Example.org/far', title: 'Far <Away>', author: 'Someone', fandom_string: fandom, rating_string: 'Mature' },
    'external_work',
  );
  await first.visit('/external_works/new');
  for (const url of ['javascript:alert(1)', `${site.url}/works/1`])
    expect((await first.submit('Save bookmark', { ...fields, 'external_work[url]': url })).status).toBe(422);
  const saved = await first.submit('Save bookmark', fields);
  expect([titles(saved), saved.$('li.bookmark h4 a').attr('href')]).toEqual([
    ['Far <Away>'],
    'https://example.org/far',
  ]);
  await second.visit(saved.path);
  await second.click('Bookmark it too');
  const copy = await second.submit('Save bookmark');
  await site.settle();
  expect((await site.guest().visit(`/tags/${fandom}/bookmarks`)).$('li.bookmark .user')).toHaveLength(2);

  await second.post(copy.path, { _method: 'put', 'external_work[title]': 'Renamed' });
  expect((await second.post('/external_works', { ...fields, 'bookmark[rec]': '1' })).status).toBe(409);
  await second.visit(saved.path);
  await second.click('Bookmark it too');
  expect((await second.submit('Save bookmark', { 'bookmark[rec]': '1' })).status).toBe(409);
  await first.post(saved.path, { _method: 'put', 'bookmark[rec]': '1' });
  expect(titles(await first.visit(saved.path))).toEqual(['Far <Away>']);
  await first.post(saved.path, { _method: 'delete' });
  await site.settle();
  expect(titles(await search(first, { other_tag_names: fandom }))).toEqual(['Renamed']);
  expect(await site.db.read.query("SELECT id FROM external_works WHERE title = 'Far <Away>'")).toEqual([]);
});

it('finds a series through its works, and for guests through those that they can read', async () => {
  const [reader, seriesTitle, locked] = [await given.reader(), unique('Series'), unique('locked')];
  const open = await given.work({ content: 'one two three', links: { seriesTitle } });
  const second = await given.work({
    creator: open.creator,
    restricted: true,
    freeforms: locked,
    content: 'four five six',
    links: { seriesTitle },
  });
  await reader.visit(open.seriesPath);
  await reader.click('Bookmark Series');
  await reader.submit('Save bookmark');
  await site.settle();
  const found = async (visitor, fields) =>
    titles(await search(visitor, { bookmarker: reader.account.username, ...fields })).length;
  const questions = [
    { other_tag_names: open.fandoms },
    { other_tag_names: locked },
    { word_count: '6' },
    { word_count: '3' },
  ];
  expect(await Promise.all(questions.map((fields) => found(reader, fields)))).toEqual([1, 1, 1, 0]);
  expect(await Promise.all(questions.map((fields) => found(site.guest(), fields)))).toEqual([1, 0, 0, 1]);
  expect([
    (await reader.visit(listOf(reader))).html.includes(locked),
    (await site.guest().visit(listOf(reader))).html.includes(locked),
  ]).toEqual([true, false]);
  expect((await reader.visit(open.seriesPath)).textOf('dl.series dd.bookmarks')).toBe('1');
  const heading = async () => (await site.guest().visit(listOf(reader))).textOf('li.bookmark h4');
  expect(await heading()).toBe(`${seriesTitle} by ${open.creator.username}`);
  await given.states(open, { anonymous: true });
  await site.settle();
  expect(await heading()).toBe(`${seriesTitle} by Anonymous`);

  await site.whileFrozen('worker', async () => {
    await given.states(second, { anonymous: true });
    expect((await search(reader, { bookmarkable_query: open.creator.username })).textOf('h3.heading')).toBe('0 Found');
  });
  await site.settle();
  expect([
    await found(reader, { bookmarkable_query: open.creator.username }),
    await found(reader, { bookmarkable_query: 'Anonymous' }),
  ]).toEqual([0, 1]);
  await (await site.logInAs(open.creator)).post(open.seriesPath, { _method: 'delete' });
  await site.settle();
  expect((await reader.visit(listOf(reader))).textOf('li.bookmark h4')).toBe(
    'What was bookmarked here has been deleted.',
  );
});

describe('searching', () => {
  const [fandoms, mine] = [unique('Fandom'), unique('mine')];
  let ann, bo, short, long;
  beforeAll(async () => {
    await site.db.read.query(`ALTER TABLE bookmarks AUTO_INCREMENT = ${2 ** 33}`);
    [ann, bo] = [await given.reader(), await given.reader()];
    long = await given.work({
      fandoms,
      title: 'Long',
      language: 'fr',
      content: 'mot '.repeat(50),
      freeforms: `${mine} storm`,
    });
    short = await given.work({ fandoms, title: 'Short', summary: 'A lighthouse.' });
    await bookmark(ann, short.path, { bookmarker_notes: 'Made me cry', rec: '1' });
    await bookmark(bo, short.path);
    await bookmark(ann, long.path, { tag_string: mine });
    await site.settle();
  });

  it.each([
    [{ sort_column: 'created_at' }, 'Long Short Short'],
    [{ sort_column: 'bookmarkable_date' }, 'Short Short Long'],
    [{ sort_column: 'word_count' }, 'Long Short Short'],
    [{ bookmarkable_query: 'lighthouse -storm' }, 'Short Short'],
    [{ bookmarkable_query: 'cry' }, ''],
    [{ bookmark_query: 'notes:cr*' }, 'Short'],
    [{ bookmark_query: 'lighthouse' }, ''],
    [{ bookmark_notes: 'CRY' }, 'Short'],
    [{ rec: '1' }, 'Short'],
    [{ with_notes: '1' }, 'Short'],
    [{ other_bookmark_tag_names: mine.toUpperCase() }, 'Long'],
    [{ excluded_bookmark_tag_names: mine }, 'Short Short'],
    [{ excluded_tag_names: `${mine} storm` }, 'Short Short'],
    [{ language_id: 'fr' }, 'Long'],
    [{ word_count: '>10' }, 'Long'],
    [{ bookmarkable_type: 'External Work' }, ''],
    [{ date: '> 2 days ago' }, ''],
    [{ bookmarkable_date: '< 2 days', bookmarkable_type: 'work', sort_column: 'created_at' }, 'Long Short Short'],
  ])('%j', async (fields, found) => {
    const page = await search(site.guest(), { other_tag_names: fandoms, ...fields });
    expect([page.status, titles(page).join(' ')]).toEqual([200, found]);
  });

  it.each([{ bookmark_query: '(a' }, { word_count: 'many' }, { date: 'soon' }])('explains %j', async (fields) => {
    for (const path of ['/bookmarks/search', `/tags/${fandoms}/bookmarks`])
      expect((await ann.visit(`${path}?${query(fields)}`)).status).toBe(422);
  });

  it('gives a tag one row for each item, with its five newest bookmarks, and filters by its facets', async () => {
    const page = await bo.visit(`/tags/${fandoms}/bookmarks`);
    expect([page.textOf('h2.heading'), titles(page)]).toEqual([`2 Bookmarked Items in ${fandoms}`, ['Long', 'Short']]);
    const tagId = page.$('.facet.unsorted input').val();
    expect(titles(await bo.submit('Show bookmarks', { 'include_bookmark_search[tag_ids][]': tagId }))).toEqual([
      'Long',
    ]);
    expect(titles(await bo.visit(`${listOf(ann)}?exclude_bookmark_search[tag_ids][]=${tagId}`))).toEqual(['Short']);

    let newest;
    for (let count = 0; count < 4; count++) await bookmark((newest = await given.reader()), short.path);
    await site.settle();
    const names = (await bo.visit(`/tags/${fandoms}/bookmarks`)).textsOf('li.bookmark:first-child h5.byline a');
    expect([names.length, names[0], names[4]]).toEqual([5, newest.account.username, bo.account.username]);
  });

  it('follows wrangling for an item’s tags but not for a bookmarker’s, and survives a lost index', async () => {
    const [wrangler, canonical] = [await logInToWrangle(), unique('Tempest')];
    await wrangler.edit(`${mine} storm`, { syn_string: canonical });
    await site.settle();
    const [live] = Object.keys(await site.searchServer('GET', '/keepsake-bookmarks'));
    expect([
      titles(await search(bo, { other_tag_names: canonical })),
      titles(await search(bo, { other_bookmark_tag_names: canonical })),
    ]).toEqual([['Long'], []]);
    await site.searchServer('DELETE', `/${live}`);
    await expect
      .poll(async () => titles(await search(bo, { other_tag_names: canonical })), { interval: 500 })
      .toEqual(['Long']);
    await site.settle();
  });
});

it('carries wrangling to a series and an external work, and not to a bookmarker’s own tag', async () => {
  const [wrangler, reader, typed] = [await logInToWrangle(), await given.reader(), unique('typed')];
  const meta = await wrangler.tag('character');
  const canonical = await wrangler.tag('character', { meta_tag_string: meta });
  const part = await given.work({ characters: typed, links: { seriesTitle: 'A series' } });
  await reader.post(`${part.seriesPath}/bookmarks`);
  await reader.post(
    '/external_works',
    named(
      {
        url: `example.org/${typed}`,
        title: 'Elsewhere',
        author: 'A',
        fandom_string: unique(),
        character_string: typed,
      },
      'external_work',
    ),
  );
  await reader.post(`${(await given.work({ title: 'Tagged' })).path}/bookmarks`, { 'bookmark[tag_string]': typed });
  await site.settle();
  const found = async (fields) => titles(await search(reader, fields)).toSorted();

  await wrangler.edit(typed, { syn_string: canonical });
  await site.settle();
  for (const name of [canonical, meta]) {
    expect(await found({ other_tag_names: name })).toEqual(['A series', 'Elsewhere']);
    expect(await found({ other_bookmark_tag_names: name })).toEqual([]);
  }
  expect(await found({ other_bookmark_tag_names: typed })).toEqual(['Tagged']);

  await wrangler.edit(typed, { syn_string: '' });
  await site.settle();
  expect(await found({ other_tag_names: meta })).toEqual([]);
});

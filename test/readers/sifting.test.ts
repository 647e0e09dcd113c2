import { beforeAll, describe, expect, it } from 'vitest';
import { REQUIRED_WORK_FIELDS, given, searchPath, site, unique } from '../support/index.js';
import { logInToWrangle } from '../support/wrangling.js';
import { givenCollection } from '../support/collections.js';

const avoid = (visitor, list, name) => visitor.post(`${visitor.account.path}/${list}/users`, { name });
const block = (visitor, fields) => visitor.post(`${visitor.account.path}/blocklist`, fields);
const say = (visitor, on) => visitor.post(`${on.path}/comments`, { 'comment[comment_content]': unique() });
const subscribe = (visitor, { id }) =>
  visitor.post(`${visitor.account.path}/subscriptions`, {
    'subscription[subscribable_type]': 'User',
    'subscription[subscribable_id]': id,
  });

it('blocks comments, kudos, replies, edits and gifts, and nothing else', async () => {
  const [blocker, pest] = [await given.reader({ preferences: { allowGifts: true } }), await given.reader()];
  const work = await given.work({ creator: blocker.account });
  const [old, elsewhere] = [
    await given.comment(pest.account, work),
    await given.comment(blocker.account, await given.work()),
  ];
  const answer = await given.comment(pest.account, elsewhere);
  await blocker.visit(old.path);
  await blocker.click('Block');
  await blocker.submit('Block');

  const edit = (comment) => pest.post(comment.path, { _method: 'put', 'comment[comment_content]': 'Edited' });
  const attempts = [
    await say(pest, work),
    await say(pest, elsewhere),
    await edit(old),
    await edit(answer),
    await pest.post('/kudos.js', { 'kudo[commentable_id]': work.id }),
  ];
  const gift = await pest.post('/works', {
    ...REQUIRED_WORK_FIELDS,
    'work[recipients]': blocker.account.username,
    post_button: '1',
  });
  expect([...attempts, gift].map(({ status }) => status)).toEqual([403, 403, 403, 403, 422, 422]);
  const page = await pest.visit(`${work.path}?show_comments=true`);
  expect([
    page.$('#new_kudo, #add_comment').length,
    page.$(`#bookmark-form, ${old.selector}`).length,
    /block/i.test(page.text + gift.textOf('#error')),
  ]).toEqual([0, 2, false]);
  await pest.post(old.path, { _method: 'delete' });
  expect((await pest.visit(old.path)).status).toBe(404);
  await blocker.submit(`Unblock ${pest.account.username}`);
  expect((await say(pest, work)).status).toBe(302);
});

it('reads a name as people give it, and refuses oneself, an official account and the 2,001st', async () => {
  const [member, other, official] = [
    await given.reader(),
    await given.user(),
    await given.user({ roles: ['official'] }),
  ];
  for (const name of [` @${other.username.toUpperCase()}`, `Pen (${other.username})`, `${site.url}${other.path}/works`])
    expect((await avoid(member, 'muted', name)).status).toBe(302);
  for (const name of [member.account.username, official.username, unique(), ''])
    expect((await avoid(member, 'muted', name)).status).toBe(422);
  await site.db.read.query(
    "INSERT INTO avoidances (userId, kind, otherUserId) SELECT ?, 'block', id FROM users WHERE id IN (?)",
    [member.account.id, await given.accounts(2000)],
  );
  expect((await avoid(member, 'blocked', other.username)).textOf('#error')).toContain('2,000');
});

it('does not give an anonymous creator away by muting their comments or their series', async () => {
  const [reader, work] = [await given.reader(), await given.work({ links: { seriesTitle: unique('Series') } })];
  await given.states(work, { anonymous: true });
  const comment = await given.comment(work.creator, work);
  await avoid(reader, 'muted', work.creator.username);
  await site.settle();
  expect((await reader.visit(`${work.path}/comments`)).textOf(comment.selector)).toContain(comment.content);
  expect((await reader.visit(work.seriesPath)).listed).toEqual([work.id]);
});

it('mutes works, series, bookmarks and comments, but not what is anonymous, and changes no count', async () => {
  const [reader, muted, third] = [await given.reader(), await given.reader(), await given.reader()];
  const work = await given.work({ creator: muted.account, links: { seriesTitle: unique('Series') } });
  const [anonymous, other] = [
    await given.work({ creator: muted.account, fandoms: work.fandoms }),
    await given.work({ creator: reader.account, fandoms: work.fandoms }),
  ];
  await given.states(anonymous, { anonymous: true });
  for (const path of [work.path, work.seriesPath]) await third.post(`${path}/bookmarks`);
  await muted.post(`${other.path}/bookmarks`);
  const [alone, answered] = [await given.comment(muted.account, other), await given.comment(muted.account, other)];
  const reply = await given.comment(third.account, answered);
  await avoid(reader, 'muted', muted.account.username);
  await site.settle();

  for (const path of [`/tags/${work.fandoms}/works`, searchPath(work.fandoms)])
    expect((await reader.visit(path)).listed.sort((a, b) => a - b)).toEqual([anonymous.id, other.id]);
  const empty = [
    muted.account.path,
    `${muted.account.path}/works`,
    `${muted.account.path}/series`,
    work.seriesPath,
    `${third.account.path}/bookmarks`,
    `${other.path}/bookmarks`,
    `/tags/${work.fandoms}/bookmarks`,
  ];
  for (const path of empty)
    expect(
      [(await reader.visit(path)).$('li.blurb').length, (await third.visit(path)).$('li.blurb').length > 0],
      path,
    ).toEqual([0, true]);
  expect([
    (await reader.visit(muted.account.path)).textOf('#dashboard').includes('Works (1)'),
    (await reader.visit(work.path)).textOf('h2.title'),
  ]).toEqual([true, work.title]);
  for (const path of [`${other.path}?show_comments=true`, `${reader.account.path}/inbox`]) {
    const { html } = await reader.visit(path);
    expect([alone, answered, reply].map(({ content }) => html.includes(content))).toEqual([false, false, true]);
  }
});

describe('a blocklist', () => {
  const [broad, narrow, synonym] = [unique('Broad'), unique('Narrow'), unique('Synonym')];
  let reader, creator, kept, blocked, fandoms;
  beforeAll(async () => {
    const wrangler = await logInToWrangle();
    await wrangler.tag('freeform', { name: broad });
    await wrangler.tag('freeform', { name: narrow, meta_tag_string: broad });
    await wrangler.tag('freeform', { name: synonym, canonical: '0', syn_string: narrow });
    [reader, creator] = [await given.reader(), await given.reader()];
    const links = { seriesTitle: unique('Series'), recipients: unique('friend') };
    kept = await given.work({ creator: creator.account, links });
    fandoms = kept.fandoms;
    blocked = [];
    for (const fields of [{ freeforms: synonym }, { language: 'fi' }, { rating: 'Explicit' }, {}])
      blocked.push(await given.work({ creator: creator.account, fandoms, links, ...fields }));
    kept.recipient = links.recipients;
    for (const { path } of [kept, ...blocked]) {
      await creator.post(`${path}/bookmarks`);
      await reader.post(`${path}/mark_for_later`, { _method: 'patch' });
    }
    await subscribe(reader, creator.account);
    await site.settle();

    await reader.visit(`${reader.account.path}/blocklist`);
    expect(
      (await reader.submit('Block these tags', { tag_names: `${broad.toLowerCase()}、explicit\nNo Such Tag` })).valueOf(
        'tag_names',
      ),
    ).toBe('No Such Tag');
    await reader.submit('Block this language', { language_id: 'fi' });
    await reader.visit('/works');
    await reader.submit('Block this work', {}, `#work_${blocked[3].id}`);
  });

  const LISTS = {
    'the home page': () => '/',
    'the latest works': () => '/works',
    'a tag': () => `/tags/${fandoms}/works`,
    'a search': () => searchPath(fandoms),
    'a dashboard': () => creator.account.path,
    'a member’s works': () => `${creator.account.path}/works`,
    'a series': () => kept.seriesPath,
    gifts: () => `/gifts?recipient=${kept.recipient}`,
    'a member’s bookmarks': () => `${creator.account.path}/bookmarks`,
    'a tag’s bookmarks': () => `/tags/${fandoms}/bookmarks`,
    'a search for bookmarks': () => `/bookmarks/search?bookmark_search[other_tag_names]=${fandoms}`,
    updates: () => `${reader.account.path}/updates`,
    'marked for later': () => `${reader.account.path}/readings?show=to-read`,
  };

  it.each(Object.keys(LISTS))('applies to %s, and can be lifted for one look', async (list) => {
    const shown = (page) => [kept, ...blocked].filter(({ id }) => page.$(`li.work-${id}`).length > 0).length;
    expect([
      shown(await reader.visit(LISTS[list]())),
      shown(await reader.click('Lift it for one look')),
      shown(await reader.visit(LISTS[list]())),
    ]).toEqual([1, 5, 1]);
  });

  it('keeps pages full, and a lifted look through its pages', async () => {
    await given.copiesOf(kept, 21);
    await site.settle();
    for (const path of [`/tags/${fandoms}/works`, `${creator.account.path}/works`]) {
      expect([(await reader.visit(path)).listed.length, (await reader.click('Next →')).listed.length]).toEqual([20, 2]);
      await reader.visit(`${path}?show_blocked=true`);
      expect((await reader.click('Next →')).listed).toHaveLength(6);
    }
  });

  it('tells nothing of an unrevealed work’s tags, never hides one’s own, and can be emptied', async () => {
    const [mystery, own] = [
      await given.work({ freeforms: narrow, links: { seriesTitle: 'Secret' } }),
      await given.work({ creator: reader.account, freeforms: narrow }),
    ];
    await given.states(mystery, { unrevealed: true });
    expect([
      (await reader.visit(mystery.seriesPath)).$('li.mystery').length,
      (await reader.visit(reader.account.path)).listed,
    ]).toEqual([1, [own.id]]);
    await reader.visit(`/tags/${broad}/works`);
    expect((await reader.submit('Unblock tag')).listed).toContain(blocked[0].id);
  });
});

describe('with 2,000 mutes, 2,000 subscriptions and 500 blocked tags', () => {
  let reader, work;
  beforeAll(async () => {
    reader = await given.reader();
    work = await given.work({ chapters: 2, links: { seriesTitle: 'Budgeted' } });
    await given.copiesOf(work, 20);
    const [{ id }, accounts, prefix] = [reader.account, await given.accounts(2000), unique()];
    await site.db.read.query(
      "INSERT INTO avoidances (userId, kind, otherUserId) SELECT ?, 'mute', id FROM users WHERE id IN (?)",
      [id, accounts],
    );
    await site.db.read.query(
      'INSERT INTO subscriptions (userId, creatorUserId) SELECT ?, id FROM users WHERE id IN (?)',
      [id, [...accounts, work.creator.id]],
    );
    await site.db.read.query(
      "INSERT INTO tags (name, sortName, nameKey, type) SELECT CONCAT(?, seq), '', CONCAT(?, seq), 'freeform' FROM seq_1_to_500",
      [prefix, prefix],
    );
    expect(
      (await block(reader, { tag_names: Array.from({ length: 500 }, (_, index) => prefix + (index + 1)).join() }))
        .status,
    ).toBe(302);
    for (const path of [work.path, work.seriesPath])
      await reader.post(`${path}/bookmarks`, { 'bookmark[tag_string]': 'Kept' });
    await reader.post('/external_works', {
      'external_work[url]': 'example.org',
      'external_work[title]': 'A',
      'external_work[author]': 'B',
      'external_work[fandom_string]': work.fandoms,
    });
    await reader.post(`${work.path}/mark_for_later`, { _method: 'patch' });
    await given.comment(work.creator, await given.comment(reader.account, work));
    await site.settle();
  });

  it.each([
    ['a chapter', 4, () => work.chapters[1].path],
    ['a chapter with its comments', 7, () => `${work.chapters[1].path}?show_comments=true`],
    ['the home page', 6, () => '/'],
    [
      'a tag’s works',
      6,
      () => `/tags/${work.fandoms}/works?work_search[reading]=unread&work_search[other_tag_names]=Gen`,
    ],
    ['a member’s works', 6, () => `${work.creator.path}/works`],
    ['a series', 6, () => work.seriesPath],
    ['updates', 6, () => `${reader.account.path}/updates`],
    ['bookmarks', 6, () => `${reader.account.path}/bookmarks`],
    ['filtered bookmarks', 6, () => `${reader.account.path}/bookmarks?bookmark_search[other_bookmark_tag_names]=Kept`],
    ['a tag’s bookmarks', 6, () => `/tags/${work.fandoms}/bookmarks`],
    ['history', 6, () => `${reader.account.path}/readings`],
    ['subscriptions', 6, () => `${reader.account.path}/subscriptions`],
    ['the inbox', 6, () => `${reader.account.path}/inbox`],
    ['statistics', 6, () => `${reader.account.path}/stats`],
  ])('%s takes at most %i queries', async (_page, budget, path) => {
    const cold = await reader.visit(path());
    expect([cold.status, cold.cost.sql <= 15]).toEqual([200, true]);
    await expect.poll(async () => (await reader.visit(path())).cost.sql).toBeLessThanOrEqual(budget);
    expect(reader.page.cost.memcached).toBeLessThanOrEqual(2);
  });
});

it('does not give away the creator of an unrevealed work by muting it', async () => {
  const [reader, collection] = [await given.reader(), await givenCollection({ unrevealed: true })];
  const work = await given.work({ links: { collections: collection.name } });
  await reader.post(`${reader.account.path}/muted/users`, { name: work.creator.username });
  await site.settle();
  for (const path of [collection.path, `${collection.path}/works`])
    expect((await reader.visit(path)).$('.mystery'), path).toHaveLength(1);
  await collection.owner.post(`${collection.path}/reveals/unrevealed`);
  await site.settle();
  expect((await reader.visit(`${collection.path}/works`)).$('li.work.blurb')).toHaveLength(0);
});

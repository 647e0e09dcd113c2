import { beforeAll, describe, expect, it } from 'vitest';
import { given, searchPath, site, unique } from '../support/index.js';

describe('query budgets, login included', () => {
  const fandoms = unique('Busy');
  let creator, long, oneShot, member, author;

  beforeAll(async () => {
    creator = await given.user();
    for (let count = 0; count < 21; count++)
      await given.work({ creator, fandoms, characters: `${unique()}, ${unique()}` });
    long = await given.work({ creator, chapters: 30, links: { seriesTitle: unique() } });
    oneShot = await given.work({ creator, links: { seriesTitle: unique() } });
    author = await site.logInAs(creator);
    member = await site.logInAs(await given.user());
    await site.settle();
  });

  it.each([
    ['a chapter', () => long.chapters[17].path],
    ['an entire work', () => `${long.path}?view_full_work=true`],
    ['a one-shot', () => oneShot.path],
    ['a chapter index', () => `${long.path}/navigate`],
  ])('%s takes at most 4 queries and no search, warm or cold', async (_page, path) => {
    await site.emptyMemcached();
    for (const reader of [member, author]) {
      const { cost } = await reader.visit(path());
      expect(cost.sql).toBeGreaterThan(1);
      expect(cost.sql).toBeLessThanOrEqual(4);
      expect(cost.search).toBe(0);
    }
  });

  it.each([
    ['the home page', () => '/', 0, 2],
    ['the latest works', () => '/works', 0, 1],
    ['a dashboard', () => `/users/${creator.username}`, 0, 2],
    ['a pseud’s dashboard', () => `/users/${creator.username}/pseuds/${creator.username}`, 0, 2],
    ['a user’s works', () => `/users/${creator.username}/works`, 0, 2],
    [
      'a pseud’s filtered works',
      () => `/users/${creator.username}/pseuds/${creator.username}/works?exclude_work_search[rating_ids][]=13`,
      2,
      1,
    ],
    ['a search', () => searchPath(fandoms), 1, 1],
  ])(
    '%s takes at most 6 queries when warm, and one more for each part that memcached lacks',
    async (_page, path, searches, parts) => {
      await site.emptyMemcached();
      const cold = await member.visit(path());
      expect(cold.listed.length).toBeGreaterThanOrEqual(5);
      expect(cold.cost).toMatchObject({ memcached: 2 * parts, search: searches });

      // The page does not wait for its fragments to be stored.
      await expect.poll(async () => (await member.visit(path())).cost.memcached).toBe(parts);
      expect(member.page.cost.sql).toBeLessThanOrEqual(6);
      expect(cold.cost.sql).toBe(member.page.cost.sql + parts);
    },
  );

  it.each(['', '?exclude_work_search[rating_ids][]=13&work_search[other_tag_names]=General+Audiences'])(
    'a tag’s works%s take at most 6 queries and 2 trips to memcached when warm, and one more of each when cold',
    async (query) => {
      const costOf = async () => (await member.visit(`/tags/${fandoms}/works${query}`)).cost;
      await site.emptyMemcached();
      const cold = await costOf();
      expect([member.page.listed.length, cold.memcached, cold.search]).toEqual([20, 3, 2]);
      await expect.poll(async () => (await costOf()).memcached).toBe(2);
      expect(member.page.cost.sql).toBeLessThanOrEqual(6);
      expect(cold.sql).toBe(member.page.cost.sql + 1);
    },
  );
});

describe('a cached page equals an uncached one after', () => {
  const edit = (fields) => (author, work) => author.post(work.path, { _method: 'put', ...fields });

  it.each([
    ['a new title', edit({ 'work[title]': 'Retitled' })],
    ['new tags', edit({ 'work[freeform_string]': 'Retagged' })],
    ['restricting', edit({ 'work[restricted]': '1' })],
    [
      'posting a chapter',
      (author, work) =>
        author.post(`${work.path}/chapters`, {
          'chapter[content]': 'More and more.',
          'chapter[wip_length]': '?',
          post_button: '1',
        }),
    ],
    [
      'editing a chapter',
      (author, work) =>
        author.post(work.chapters[1].path, { _method: 'put', 'chapter[content]': 'Rather more words than before.' }),
    ],
    ['deleting a chapter', (author, work) => author.post(work.chapters[1].path, { _method: 'delete' })],
    ['turning anonymous', (_author, work) => given.states(work, { anonymous: true })],
    ['gaining a co-creator', (_author, work) => given.coCreator(work)],
    [
      'renaming a pseud',
      (_author, work) =>
        site.db.read.query("UPDATE pseuds SET name = 'Renamed', version = version + 1 WHERE userId = ?", [
          work.creator.id,
        ]),
    ],
  ])('%s', async (_write, write) => {
    const work = await given.work({ chapters: 2 });
    const [author, reader] = [await site.logInAs(work.creator), await site.logInAs(await given.user())];
    const blurb = async () => (await reader.visit('/works')).$.html(`#work_${work.id}`);
    const before = await blurb();
    await expect.poll(async () => (await reader.visit('/works')).cost.memcached).toBe(1);

    await write(author, work);
    const cached = await blurb();
    await site.emptyMemcached();
    expect(cached).not.toBe(before);
    expect(cached).toContain(work.path);
    expect(cached).toBe(await blurb());
  });
});

it('counts a creator’s fandoms afresh as soon as one of their works turns anonymous', async () => {
  const [fandoms, reader] = [unique('Secret'), await given.reader()];
  const work = await given.work({ fandoms });
  await site.query('UPDATE tags SET canonical = TRUE WHERE name = ?', fandoms);
  await given.work({ creator: work.creator });
  await expect.poll(async () => (await reader.visit(work.creator.path)).cost.memcached).toBe(2);
  expect(reader.page.textsOf('#main a:not(.blurb a)')).toContain(fandoms);
  await given.states(work, { anonymous: true });
  expect((await reader.visit(work.creator.path)).text).not.toContain(fandoms);
});

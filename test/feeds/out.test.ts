import { spawnSync } from 'node:child_process';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { givenCollection, givenTags } from '../support/collections.js';
import { addChapter, atomAt, feedPathOf, updatesFeedOf } from '../support/feeds.js';
import { given, searchPath, site, unique } from '../support/index.js';

const FEEDPARSER = `
import feedparser, json, sys
feed = feedparser.parse(sys.argv[1])
again = feedparser.parse(sys.argv[1], etag=feed.etag, modified=feed.modified)
print(json.dumps({'error': str(feed.get('bozo_exception', '')), 'version': feed.version, 'again': again.status,
  'entries': [[entry.title, entry.link, bool(entry.author), bool(entry.published_parsed and entry.updated_parsed)] for entry in feed.entries]}))`;

const subscribe = (reader, type, { id }) =>
  reader.post(`${reader.account.path}/subscriptions`, {
    'subscription[subscribable_type]': type,
    'subscription[subscribable_id]': id,
  });

describe('every kind of feed', () => {
  const [word, newsTag] = [unique('word'), unique('news')];
  let work, pages, updatesPath;

  beforeAll(async () => {
    const [collection, [fandoms], reader] = [await givenCollection(), await givenTags(1), await given.reader()];
    const pseud = await given.pseud(collection.owner.account, 'Émile Zed');
    work = await given.work({
      creator: collection.owner.account,
      title: `${word} <b>&amp; ]]> 😀`,
      summary: '<p>See <a href="/works">these</a> \uFFFF</p>',
      fandoms,
      links: { seriesTitle: 'A & B ]]>', collections: collection.name, pseudIds: [pseud.id] },
    });
    const admin = await given.volunteer('communications');
    await admin.post('/admin/news', {
      'admin_post[title]': word,
      'admin_post[content]': 'Some news for you.',
      'admin_post[language_id]': 'en',
      'admin_post[tag_list]': newsTag,
      'admin_post[comment_permissions]': 'disable_all',
      post_button: '1',
    });
    await subscribe(reader, 'User', work.creator);
    updatesPath = await updatesFeedOf(reader);
    await site.settle();
    pages = {
      tag: `/tags/${fandoms}/works`,
      'filtered tag': `/tags/${fandoms}/works?work_search[complete]=T`,
      creator: work.creator.path,
      pseud: `${pseud.path}/works`,
      series: work.seriesPath,
      collection: collection.path,
      work: work.path,
      search: searchPath(word),
      news: `/news?tag=${newsTag}`,
    };
  });

  afterAll(() => site.query('DELETE FROM news_posts WHERE title = ?', word));

  it('is named by its page, and is read by feedparser with no error', async () => {
    const paths = [updatesPath];
    for (const page of Object.values(pages)) paths.push(await feedPathOf(page));
    for (const path of paths) {
      const { stdout, stderr } = spawnSync('/usr/bin/python3', ['-c', FEEDPARSER, site.url + path], {
        encoding: 'utf8',
        env: {},
      });
      expect(stderr, path).toBe('');
      expect(JSON.parse(stdout), path).toEqual({
        error: '',
        version: 'atom10',
        again: 304,
        entries: [[expect.stringContaining(word), expect.stringMatching(`^${site.url}/(works|news)/\\d+`), true, true]],
      });
    }
  });

  it('names itself and the hub, has exact times, and is the same for a member', async () => {
    const member = await site.logInAs(work.creator);
    for (const page of Object.values(pages)) {
      const path = await feedPathOf(page);
      const { $, reply, entries } = await atomAt(path);
      const self = $('feed > link[rel=self]').attr('href');
      expect(reply.headers.link, page).toBe(`<${site.url}/websub>; rel="hub", <${self}>; rel="self"`);
      expect([$('feed > link[rel=hub]').attr('href'), $('feed > id').text()], page).toEqual([
        `${site.url}/websub`,
        /^\/(users|collections)\//.test(page) ? expect.stringMatching(/\/#(user|pseud|collection)-\d+$/) : self,
      ]);
      expect(entries[0].published, page).toMatch(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/);
      expect((await member.send('GET', self.replace(site.url, ''))).html, page).toBe(reply.html);
    }
  });
});

it('lists a work’s posted chapters, newest first, under ids that an edit or a move does not change', async () => {
  const work = await given.work({
    chapters: [{}, { title: 'Two', summary: 'About two.' }, { title: 'Secret', draft: true }],
  });
  const before = await atomAt(`${work.path}/feed.atom`);
  expect(before.entries.map(({ title }) => title)).toEqual([
    `${work.title}, chapter 2: Two`,
    `${work.title}, chapter 1`,
  ]);
  expect(before.entries[0].summary).toContain('About two.');
  expect(before.reply.html).not.toMatch(new RegExp(`Secret|${work.chapters[0].content}`));

  await (
    await site.logInAs(work.creator)
  ).post(work.chapters[1].path, { _method: 'put', 'chapter[title]': 'New', 'chapter[position]': '1' });
  expect((await atomAt(`${work.path}/feed.atom`)).paths).toEqual([work.chapters[1].path, work.chapters[0].path]);
});

it('gives a new chapter an entry of its own in the feeds of its creator and series', async () => {
  const work = await given.work({ links: { seriesTitle: unique() } });
  await addChapter(await site.logInAs(work.creator), work, 'Later');
  for (const page of [work.creator.path, work.seriesPath])
    expect((await atomAt(`${page}/feed.atom`)).entries.map(({ title }) => title)).toEqual([
      `${work.title}, chapter 2: Later`,
      work.title,
    ]);
});

it('answers 304 until anything changes, an old entry’s title too, by either validator', async () => {
  const work = await given.work();
  const [author, path] = [await site.logInAs(work.creator), `${work.creator.path}/feed.atom`];
  const { etag, 'last-modified': modified } = (await atomAt(path)).reply.headers;
  const statuses = async () => {
    const found = [];
    for (const visitor of [site.guest(), author])
      for (const headers of [{ 'if-none-match': etag }, { 'if-modified-since': modified }])
        found.push((await visitor.send('GET', path, { headers })).status);
    return found;
  };
  expect(await statuses()).toEqual([304, 304, 304, 304]);
  await author.post(work.path, { _method: 'put', 'work[title]': 'Another' });
  await site.settle();
  expect(await statuses()).toEqual([200, 200, 200, 200]);
});

it('says why a search cannot be a feed, and finds no feed where there is none', async () => {
  expect((await site.guest().send('GET', '/works/search/feed.atom?work_search[word_count]=many')).text).toContain(
    'Write a number',
  );
  for (const page of [
    '/works/0',
    '/works/x',
    '/series/0',
    '/users/nobody_at_all',
    '/collections/none',
    '/tags/0',
    '/updates',
  ])
    expect((await site.guest().send('GET', `${page}/feed.atom`)).status, page).toBe(404);
});

it('gives a member’s Updates behind a secret that can be replaced and revoked, without what guests may not see', async () => {
  const [reader, work] = [await given.reader(), await given.work()];
  await given.work({ creator: work.creator, restricted: true });
  await subscribe(reader, 'User', work.creator);
  const first = await updatesFeedOf(reader);
  const { paths, reply } = await atomAt(first);
  expect([paths, reply.cache, reply.headers.link]).toEqual([[work.path], 'BYPASS', undefined]);
  const key = first.split('=')[1];
  expect(
    JSON.stringify(await site.query('SELECT * FROM access_tokens WHERE userId = ?', reader.account.id)) + reply.html,
  ).not.toContain(key);
  expect((await site.guest().send('GET', '/api/v1/me', { headers: { authorization: `Bearer ${key}` } })).status).toBe(
    401,
  );

  const second = await updatesFeedOf(reader);
  expect([(await site.guest().send('GET', first)).status, (await site.guest().send('GET', second)).status]).toEqual([
    404, 200,
  ]);
  await reader.visit(`${reader.account.path}/feeds`);
  await reader.submit('Revoke it');
  expect((await site.guest().send('GET', second)).status).toBe(404);
});

it('announces a chapter that is put before the others, in a feed whose id holds no name', async () => {
  const work = await given.work();
  const author = await site.logInAs(work.creator);
  await addChapter(author, work, 'Two');
  await author.post(`${work.path}/chapters`, {
    'chapter[title]': 'Prologue',
    'chapter[content]': 'Long before that.',
    'chapter[position]': '1',
    post_button: '1',
  });
  const { $, entries } = await atomAt(`${work.creator.path}/feed.atom`);
  expect(entries.map(({ title }) => title.replace(work.title, '')).sort()).toEqual([
    '',
    ', chapter 1: Prologue',
    ', chapter 3: Two',
  ]);
  expect($('feed > id').text()).toBe(`${site.url}/#user-${work.creator.id}`);
});

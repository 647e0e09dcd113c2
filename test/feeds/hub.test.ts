import { afterEach, expect, it } from 'vitest';
import { givenCollection, givenTags } from '../support/collections.js';
import { addChapter, feedPathOf, mockSubscriber, signatureOf } from '../support/feeds.js';
import { given, searchPath, site, unique } from '../support/index.js';

const opened = [];
const newSubscriber = async () => opened[opened.push(await mockSubscriber()) - 1];
afterEach(() => Promise.all(opened.splice(0).map((subscriber) => subscriber.close())));

async function givenFollowedWork(fields = {}) {
  const [work, subscriber] = [await given.work(), await newSubscriber()];
  const path = `${work.path}/feed.atom`;
  await subscriber.request(path, fields);
  await subscriber.untilIdle();
  return { work, path, subscriber, author: await site.logInAs(work.creator) };
}

it('verifies intent, keeps the callback’s own query, and delivers a new chapter signed', async () => {
  const [work, subscriber] = [await given.work(), await newSubscriber()];
  const path = `${work.path}/feed.atom`;
  await subscriber.request(path, {
    'hub.callback': `${subscriber.callback}?hub.mode=own&a=%20`,
    'hub.secret': 'sécret',
    'hub.lease_seconds': '600',
    other: 'ignored',
  });
  expect(subscriber.verifications).toMatchObject([
    { 'hub.mode': 'subscribe', 'hub.topic': site.url + path, 'hub.lease_seconds': '600' },
  ]);
  expect(subscriber.verifications[0].url).toMatch(/^\/callback\?hub\.mode=own&a=%20&hub\.mode=subscribe&/);
  await subscriber.untilIdle();
  expect(subscriber.deliveries).toEqual([]);

  await addChapter(await site.logInAs(work.creator), work, 'Two');
  await subscriber.untilIdle();
  const [{ url, headers, body }, ...others] = subscriber.deliveries;
  const feed = await site.guest().send('GET', path);
  expect([url, body, others]).toEqual(['/callback?hub.mode=own&a=%20', feed.html, []]);
  expect(body).toContain('chapter 2: Two');
  expect(headers).toMatchObject({
    'content-type': feed.headers['content-type'],
    link: feed.headers.link,
    'x-hub-signature': signatureOf(body, 'sécret'),
  });
});

it('pushes a new work to every kind of feed that has it, and to no other', async () => {
  const [collection, [fandoms, other], word, subscriber] = [
    await givenCollection(),
    await givenTags(2),
    unique(),
    await newSubscriber(),
  ];
  const creator = collection.owner.account;
  const first = await given.work({ creator, links: { seriesTitle: word } });
  await site.settle();
  const tagPage = `/tags/${fandoms}/works`;
  const pages = [
    tagPage,
    `${tagPage}?work_search[complete]=T`,
    searchPath(word),
    creator.path,
    first.seriesPath,
    collection.path,
    `/tags/${other}/works`,
    first.path,
  ];
  for (const [index, page] of pages.entries())
    expect(
      (await subscriber.ask(await feedPathOf(page), { 'hub.callback': `${subscriber.callback}?${index}` })).status,
    ).toBe(202);
  await expect.poll(subscriber.subscriptions).toHaveLength(pages.length);
  await subscriber.untilIdle();

  const work = await given.work({
    creator,
    fandoms,
    title: word,
    links: { seriesId: first.seriesId, collections: collection.name },
  });
  await subscriber.untilIdle();
  expect(subscriber.deliveries.map(({ url }) => url.at(-1)).sort()).toEqual(['0', '1', '2', '3', '4', '5']);
  expect(
    subscriber.deliveries.every(({ paths, headers }) => paths.includes(work.path) && !headers['x-hub-signature']),
  ).toBe(true);
});

it.each([
  ['a 404', (response) => response.writeHead(404).end()],
  ['another word', (response) => response.end('yes')],
  ['a redirect', (response, query) => response.writeHead(302, { location: `/callback?${query}` }).end()],
])('changes nothing when the callback answers with %s', async (_answer, confirm) => {
  const { path, subscriber } = await givenFollowedWork({ 'hub.secret': 'first' });
  const before = await subscriber.subscriptions();
  subscriber.confirm = confirm;
  await subscriber.request(path, { 'hub.secret': 'second' });
  await subscriber.request(path, { 'hub.mode': 'unsubscribe' });
  await subscriber.request('/news/feed.atom');
  expect([await subscriber.subscriptions(), subscriber.verifications.length]).toEqual([before, 4]);
});

it('renews a lease with its new secret, never for ever, and ends it when asked or when it runs out', async () => {
  const { work, path, subscriber, author } = await givenFollowedWork({ 'hub.secret': 'first' });
  await subscriber.request(path, { 'hub.secret': 'second', 'hub.lease_seconds': '9'.repeat(30) });
  expect(subscriber.verifications.map((asked) => asked['hub.lease_seconds'])).toEqual(['864000', '2592000']);
  await addChapter(author, work);
  await subscriber.untilIdle();
  expect(
    subscriber.deliveries.map(({ headers, body }) => headers['x-hub-signature'] === signatureOf(body, 'second')),
  ).toEqual([true]);

  await site.query(
    'UPDATE hub_subscriptions SET expiresAt = NOW() - INTERVAL 1 SECOND WHERE callback = ?',
    subscriber.callback,
  );
  await addChapter(author, work);
  await subscriber.untilIdle();
  await subscriber.request(path, { 'hub.mode': 'unsubscribe', 'hub.lease_seconds': 'ignored' });
  expect([subscriber.deliveries.length, await subscriber.subscriptions()]).toEqual([1, []]);
});

it('retries a failed delivery, and a retry holds nothing that has since been concealed', async () => {
  const [work, subscriber] = [await given.work(), await newSubscriber()];
  await subscriber.request(`${work.creator.path}/feed.atom`);
  subscriber.accept = (response) => response.writeHead(500).end();
  const secret = await given.work({ creator: work.creator });
  await expect.poll(async () => (await subscriber.subscriptions())[0].failures).toBeGreaterThanOrEqual(2);
  await given.states(secret, { anonymous: true });
  const later = await given.work({ creator: work.creator });
  await expect.poll(() => subscriber.deliveries.at(-1).paths).toEqual([later.path, work.path]);
  subscriber.accept = (response) => response.end();
  await subscriber.untilIdle();
  expect((await subscriber.subscriptions())[0].failures).toBe(0);
});

it('waits as long as Retry-After asks, and stops for good at a 410', async () => {
  const { work, subscriber, author } = await givenFollowedWork();
  subscriber.accept = (response) => response.writeHead(429, { 'retry-after': '7200' }).end();
  await addChapter(author, work);
  await expect.poll(async () => (await subscriber.subscriptions())[0].dueAt - Date.now()).toBeGreaterThan(7_000_000);
  subscriber.accept = (response) => response.writeHead(410).end();
  await site.query('UPDATE hub_subscriptions SET dueAt = NOW() WHERE callback = ?', subscriber.callback);
  await expect.poll(subscriber.subscriptions).toEqual([]);
  expect(subscriber.deliveries).toHaveLength(2);
});

it('delivers to one subscriber while another, with many subscriptions, never answers', async () => {
  const { work, path, subscriber, author } = await givenFollowedWork();
  const dead = await newSubscriber();
  for (let count = 0; count < 30; count++) await dead.ask(path, { 'hub.callback': `${dead.callback}?${count}` });
  await expect.poll(dead.subscriptions).toHaveLength(30);
  await dead.untilIdle();
  dead.accept = () => {};
  for (const count of [1, 2]) {
    await addChapter(author, work);
    await expect.poll(() => subscriber.deliveries.length).toBe(count);
  }
  expect(dead.deliveries).toHaveLength(20);
  expect((await dead.subscriptions()).filter(({ failures }) => failures > 0)).toEqual([]);
});

it('sends nothing of a work while it is restricted', async () => {
  const { work, subscriber, author } = await givenFollowedWork();
  await author.post(work.path, { _method: 'put', 'work[restricted]': '1' });
  await addChapter(author, work);
  await subscriber.untilIdle();
  expect(subscriber.deliveries).toEqual([]);
  await author.post(work.path, { _method: 'put', 'work[restricted]': '0' });
  await subscriber.untilIdle();
  expect(subscriber.deliveries.map(({ entries }) => entries.length)).toEqual([2]);
});

it('refuses a bad request in plain text, and asks nothing of its callback', async () => {
  const [subscriber, restricted] = [await newSubscriber(), await given.work({ restricted: true })];
  for (const [fields, status, cause] of [
    [{ 'hub.mode': 'publish' }, 400, 'hub.mode'],
    [{ 'hub.topic': 'https://elsewhere.example/news/feed.atom' }, 400, 'hub.topic'],
    [{ 'hub.topic': `${site.url}/updates/feed.atom?key=x` }, 400, 'hub.topic'],
    [{ 'hub.topic': `${site.url}${restricted.path}/feed.atom` }, 404, 'no public feed'],
    [{ 'hub.callback': 'ftp://a.example/' }, 400, 'hub.callback'],
    [{ 'hub.callback': `${site.url}/` }, 400, 'on this archive'],
    [{ 'hub.callback': subscriber.callback.replace('.77', '.78') }, 400, 'private network'],
    [{ 'hub.secret': 'é'.repeat(100) }, 400, '200 bytes'],
    [{ 'hub.lease_seconds': '-1' }, 400, 'lease_seconds'],
  ]) {
    const reply = await subscriber.ask('/news/feed.atom', fields);
    expect([reply.status, reply.headers['content-type'], reply.html]).toEqual([
      status,
      'text/plain; charset=utf-8',
      expect.stringContaining(cause),
    ]);
  }
  expect(subscriber.verifications).toEqual([]);
});

it('holds a subscriber to its limit, but lets it renew', async () => {
  const { path, subscriber } = await givenFollowedWork();
  await site.query(
    `INSERT INTO hub_subscriptions (topicUrl, topic, subject, callback, fingerprint, expiresAt, host, dueAt)
     SELECT topicUrl, topic, 'none', callback, UNHEX(SHA2(CONCAT(callback, seq), 256)), expiresAt, host, NULL FROM hub_subscriptions, seq_1_to_9999 WHERE callback = ?`,
    subscriber.callback,
  );
  const refused = await subscriber.ask('/news/feed.atom');
  expect([refused.status, refused.html, (await subscriber.ask(path)).status]).toEqual([
    403,
    'One subscriber can have 10,000 subscriptions.',
    202,
  ]);
});

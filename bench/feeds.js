// Checks unchanged feeds on a local mock, fills Redis with seen ids, and times the hub beside a dead subscriber.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { OutsideModule, SeenEntries, entryHash } from '#archive/outside';
import { openApplication } from '#platform';
import { DataFolder } from '#platform/config';
import { Database } from '#platform/database';
import { RedisConnections } from '#platform/redis';
import { runningSite } from '#stack/running';
import { SITE, logIn, percentile, report, seconds, timed, withDataFolder, withSite } from './support.js';

const MOCK = '127.0.0.77';
const [HOSTS, FEEDS, SEEN_IDS, DEAD_SUBSCRIPTIONS, CHAPTERS] = [2000, 20_000, 1_000_000, 100, 10];

const servers = [];

await withDataFolder((data) => {
  writeFileSync(join(data, 'keepsake.yml'), `outbound: { allow: [${MOCK}/32] }`);
  return withSite(data, 'Start', async () => {
    const config = runningSite(new DataFolder(data));
    const [app, redis] = [await openApplication(config, [OutsideModule]), new Redis(config.redisUrl('activity'))];
    const db = app.get(Database).read;
    try {
      await app.get(RedisConnections).connect();
      while ((await db.query('SELECT 1 FROM events LIMIT 1')).length > 0) await setTimeout(100);
      await measureHub(db, await logIn(data, 'demo_author'));
      await measureChecks(db, redis);
      await measureUpdates(db, await logIn(data, 'demo_reader'));
      await measureMemory(app.get(SeenEntries), redis);
    } finally {
      for (const server of servers) server.close().closeAllConnections();
      redis.disconnect();
      await app.close();
    }
  });
});

/** Returns its host and port. */
async function serve(answer) {
  const server = createServer(answer).listen(0, MOCK);
  servers.push(server);
  await once(server, 'listening');
  return `${MOCK}:${server.address().port}`;
}

async function measureHub(db, author) {
  const posted = await author.post('/works', {
    'work[title]': 'Pushed',
    'work[fandom_string]': 'Benchmarks',
    'work[archive_warning_strings][]': 'No Archive Warnings Apply',
    'work[chapter_attributes][content]': 'Words enough to post.',
    post_button: '1',
  });
  await setTimeout(3000);
  const [{ id: tagId }] = await db.query("SELECT id FROM tags WHERE name = 'Benchmarks'");
  const topics = { work: posted.headers.get('location'), tag: `/tags/${tagId}` };

  const arrivedAt = {};
  const subscriber = (deliver) => (request, response) => {
    const url = new URL(request.url, 'http://mock');
    return request.method === 'GET' ? response.end(url.searchParams.get('hub.challenge')) : deliver(request, response);
  };
  const dead = await serve(subscriber(() => {}));
  const live = await serve(
    subscriber(async (request, response) => {
      await text(request);
      arrivedAt[request.url.slice(1)] = performance.now();
      response.end();
    }),
  );
  const subscribe = (path, callback) =>
    fetch(`${SITE}/websub`, {
      method: 'POST',
      body: new URLSearchParams({
        'hub.mode': 'subscribe',
        'hub.topic': `${SITE}${path}/feed.atom`,
        'hub.callback': `http://${callback}`,
      }),
    });
  for (let count = 0; count < DEAD_SUBSCRIPTIONS; count++) await subscribe(topics.work, `${dead}/${count}`);
  for (const [name, path] of Object.entries(topics)) await subscribe(path, `${live}/${name}`);
  while ((await db.query('SELECT 1 FROM hub_subscriptions')).length < DEAD_SUBSCRIPTIONS + 2) await setTimeout(100);

  const delays = { work: [], tag: [] };
  for (let count = 0; count < CHAPTERS; count++) {
    const start = performance.now();
    await author.post(`${topics.work}/chapters`, {
      'chapter[content]': `The words of chapter ${count}.`,
      post_button: '1',
    });
    while (!(arrivedAt.work > start && arrivedAt.tag > start)) await setTimeout(20);
    for (const name of Object.keys(delays)) delays[name].push(arrivedAt[name] - start);
  }
  for (const [name, times] of Object.entries(delays))
    console.log(
      `A chapter reaches a subscriber of its ${name}: median ${seconds(percentile(times, 50))}, longest ${seconds(percentile(times, 100))}, of ${CHAPTERS}`,
    );
  await db.query('DELETE FROM hub_subscriptions');
}

async function measureChecks(db, redis) {
  let [asked, firstAt] = [0, 0];
  const answer = (request, response) => {
    if (request.headers['if-none-match'] !== '"same"') throw new Error('A check came without its ETag.');
    if (asked++ === 0) firstAt = performance.now();
    response.writeHead(304).end();
  };
  for (let count = 0; count < HOSTS; count++)
    await db.query(
      `INSERT INTO outside_feeds (url, urlHash, host, title, etag, bodyHash, ring)
       SELECT url, UNHEX(SHA2(url, 256)), host, 'A journal', '"same"', UNHEX(SHA2('', 256)), 4
       FROM (SELECT host, CONCAT('http://', host, '/', seq) AS url FROM (SELECT ? AS host) given, seq_1_to_${FEEDS / HOSTS}) made`,
      [await serve(answer)],
    );
  // As after an outage: the rings are rebuilt, and are a whole round behind.
  await redis.flushall();
  while (asked < FEEDS) await setTimeout(20);
  const time = performance.now() - firstAt;
  console.log(
    `${FEEDS} unchanged feeds on ${HOSTS} hosts: ${seconds(time)}, ${Math.round(FEEDS / (time / 1000))} a second`,
  );
}

/** As many feeds as a member may follow, each with as many entries as are kept. */
async function measureUpdates(db, reader) {
  await db.query(
    `INSERT INTO outside_follows (userId, feedId, keywords, pattern)
     SELECT u.id, f.id, '', '' FROM users u, outside_feeds f WHERE u.username = 'demo_reader' LIMIT 200`,
  );
  for (const { feedId } of await db.query('SELECT feedId FROM outside_follows'))
    await db.query(
      `INSERT INTO outside_entries (feedId, title, author, excerpt, words, publishedAt, listedAt)
       SELECT ?, 'An entry', '', REPEAT('word ', 100), CONCAT(REPEAT(' word', 300), ' w', seq % 20, ' '), NOW(), NOW() - INTERVAL RAND(seq) * 1e7 SECOND FROM seq_1_to_300`,
      [feedId],
    );
  await report('Updates, with 200 full feeds', 30, () => reader.get('/users/demo_reader/updates'));
  for (const { id } of await db.query('SELECT id FROM outside_follows'))
    await reader.post(`/users/demo_reader/feeds/${id}`, { _method: 'put', 'feed[keywords]': 'w7, other' });
  await report('The same, with keywords on each', 30, () => reader.get('/users/demo_reader/updates'));
}

async function measureMemory(seen, redis) {
  const used = async () => Number(/used_memory:(\d+)/.exec(await redis.info('memory'))[1]);
  const ways = {
    'in bucketed hashes': (ids) => seen.add(ids.map((id) => entryHash(1, id))),
    'as a plain set of the same hashes': (ids) =>
      redis.sadd(
        'plain hashes',
        ids.map((id) => entryHash(1, id)),
      ),
    'as a plain set of the ids themselves': (ids) => redis.sadd('plain ids', ids),
  };
  for (const [name, add] of Object.entries(ways)) {
    const before = await used();
    const time = await timed(async () => {
      for (let first = 0; first < SEEN_IDS; first += 2000)
        await add(Array.from({ length: 2000 }, (_, index) => `https://journal.example/entries/${first + index}.html`));
    });
    console.log(
      `${SEEN_IDS} seen ids ${name}: ${(((await used()) - before) / 1e6).toFixed(1)} MB, added in ${seconds(time)}`,
    );
    await redis.del('plain hashes', 'plain ids');
  }
  const buckets = await redis.keys('seen:*');
  const sizes = await redis.pipeline(buckets.map((key) => ['hlen', key])).exec();
  if (sizes.reduce((sum, [, size]) => sum + size, 0) !== SEEN_IDS) throw new Error('Redis does not hold every id.');
}

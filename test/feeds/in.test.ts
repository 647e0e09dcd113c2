import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterEach, expect, it } from 'vitest';
import { programOf } from '../support/api.js';
import {
  atomAt,
  entriesFor,
  follow,
  rss,
  signatureOf,
  turnRings,
  updatesFeedOf,
  withFeedsRedis,
} from '../support/feeds.js';
import { given, site } from '../support/index.js';
import { mockSite } from '../support/mock-site.js';

const opened = [];
afterEach(async () => {
  for (const server of opened.splice(0)) server.close();
  for (const table of ['outside_follows', 'outside_leases', 'outside_feeds']) await site.query(`DELETE FROM ${table}`);
});

/** A journal whose `/feed` gives `body`, or whatever `answer` does. `requests` holds the headers of each. */
async function journal(items = ['First'], pages = {}) {
  const state = { body: rss(items), answer: null, requests: [] };
  const server = await mockSite({
    '/feed'(response, request) {
      state.requests.push(request.headers);
      return state.answer ? state.answer(response, request) : response.end(state.body);
    },
    ...pages,
  });
  opened.push(server);
  const row = async () => (await site.query('SELECT * FROM outside_feeds WHERE url LIKE ?', `${server.url}/%`))[0];
  return Object.assign(state, { server, row, url: `${server.url}/feed` });
}

async function followed(items?) {
  const [member, feed] = [await given.reader(), await journal(items)];
  expect((await follow(member, feed.url)).textOf('.flash')).toContain('You follow “A journal”');
  return { member, feed };
}

const noticeFor = async (member) => (await member.visit(`${member.account.path}/updates`)).textOf('#broken-feeds');

it('shows entries among works by date, as cleaned text, in the page, the secret feed and the API', async () => {
  const [member, work] = [await given.reader(), await given.work()];
  await member.post(`${member.account.path}/subscriptions`, {
    'subscription[subscribable_type]': 'Work',
    'subscription[subscribable_id]': work.id,
  });
  const feed = await journal([
    { title: 'Old', pubDate: '9 Mar 2024 12:00 GMT' },
    {
      title: 'New &lt;3',
      pubDate: '1 Jan 2999 00:00 GMT',
      link: 'https://journal.example/new',
      description: '<![CDATA[<script>x()</script><img src="https://journal.example/i">Some <b>words</b> &lt;i&gt;]]>',
    },
  ]);
  await follow(member, feed.url);
  const page = await member.visit(`${member.account.path}/updates`);
  expect(page.textsOf('.blurb h4 > a:first-child')).toEqual(['New <3', work.title, 'Old']);
  expect([
    page.textOf('.outside blockquote'),
    page.$('.outside :is(img, script, b, i)').length,
    page.$('.outside h4 a').attr('href'),
  ]).toEqual(['Some words <i>', 0, 'https://journal.example/new']);
  expect((await atomAt(await updatesFeedOf(member))).entries.map(({ title }) => title)).toEqual([
    'New <3',
    work.title,
    'Old',
  ]);
  const updates = await (await programOf(member.account)).all('me/updates?limit=1');
  expect(updates.map(({ entry, work: own }) => (entry ?? own).title)).toEqual(['New <3', work.title, 'Old']);
});

it('finds a feed from its page, fetches it once for all followers, and gives each their own keywords', async () => {
  const feed = await journal(['Ann/Bea: the ferry', 'The annual fair', { title: 'Third', category: 'Émile' }], {
    '/': '<link rel="alternate" type="application/rss+xml" href="/missing"><link rel="alternate" type="application/rss+xml" href="/feed">',
  });
  const [all, choosy] = [await given.reader(), await given.reader()];
  await follow(all, ` ${feed.server.url} `);
  await follow(choosy, `${feed.url.replace('http:', 'feed:')}#top`, 'ANN; emile,');
  expect([(await entriesFor(all)).length, await entriesFor(choosy), feed.requests.length]).toEqual([
    3,
    ['Ann/Bea: the ferry', 'Third'],
    1,
  ]);
  feed.body = rss(['More of Ann', 'The annual fair', 'Of nobody']);
  await turnRings();
  expect([feed.requests.length, (await entriesFor(choosy))[0], (await entriesFor(choosy)).length]).toEqual([
    2,
    'More of Ann',
    3,
  ]);

  await choosy.visit(`${choosy.account.path}/feeds`);
  const editPath = choosy.page.$('.entries a.row-link').attr('href');
  expect((await all.visit(editPath.replace(choosy.account.path, all.account.path))).status).toBe(404);
  await choosy.visit(editPath);
  await choosy.submit('Save', { 'feed[keywords]': 'annual fair' });
  expect(await entriesFor(choosy)).toEqual(['The annual fair']);

  for (const member of [choosy, all]) {
    await member.visit(`${member.account.path}/feeds`);
    await member.submit('Unfollow A journal');
    await site.settle();
    expect([await entriesFor(member), Boolean(await feed.row())]).toEqual([[], member === choosy]);
  }
});

it('asks with both validators, and moves a feed to a slower ring while it is unchanged and a faster one when it changes', async () => {
  const [member, feed] = [await given.reader(), await journal()];
  const validators = { etag: '"one"', 'last-modified': 'Sat, 09 Mar 2024 12:00:00 GMT' };
  feed.answer = (response, { headers }) =>
    response.writeHead(headers['if-none-match'] === validators.etag ? 304 : 200, validators).end(feed.body);
  await follow(member, feed.url);
  const ringAfterTurn = async () => {
    await turnRings();
    const { id, ring } = await feed.row();
    const lists = await withFeedsRedis((redis) =>
      Promise.all([0, 1, 2, 3].map((one) => redis.lrange(`feeds:ring:${one}`, 0, -1))),
    );
    expect(lists.map((ids) => ids.filter((listed) => listed === String(id)).length)).toEqual(
      [0, 1, 2, 3].map((one) => Number(one === ring)),
    );
    return ring;
  };
  expect([await ringAfterTurn(), await ringAfterTurn()]).toEqual([1, 2]);
  expect(feed.requests[1]).toMatchObject({
    'if-none-match': '"one"',
    'if-modified-since': validators['last-modified'],
  });
  [validators.etag, feed.body] = ['"two"', rss(['Second', 'First'])];
  expect([await ringAfterTurn(), await entriesFor(member)]).toEqual([1, ['Second', 'First']]);
});

it('repeats no entry after Redis is emptied, and rebuilds its rings and hashes', async () => {
  const { member, feed } = await followed(['Second', 'First']);
  // One that has left the page must not come back either.
  await site.query("DELETE FROM outside_entries WHERE title = 'First'");
  feed.body = rss(['Third', 'Second', 'First']);
  await withFeedsRedis(async (redis) => {
    await redis.flushall();
    await expect.poll(() => entriesFor(member)).toEqual(['Third', 'Second']);
    await expect.poll(() => redis.exists('feeds:seen-built')).toBe(1);
    const buckets = await redis.keys('seen:*');
    expect(buckets.every((key) => /^seen:[\da-f]{4}$/.test(key))).toBe(true);
    expect((await Promise.all(buckets.map((key) => redis.hlen(key)))).reduce((sum, size) => sum + size)).toBe(3);
  });
});

it('takes a new address after a 301 but not a 302, and joins a feed that is followed there', async () => {
  const [{ member, feed }, other] = [await followed(), await followed(['Elsewhere'])];
  for (const status of [302, 301]) {
    feed.answer = (response) => response.writeHead(status, { location: other.feed.url }).end();
    await turnRings();
    await site.settle();
    expect((await feed.row())?.url).toBe(status === 302 ? feed.url : undefined);
  }
  expect(await entriesFor(member)).toEqual(['Elsewhere']);

  const third = await journal(['Moved', 'Elsewhere']);
  other.feed.answer = (response) => response.writeHead(308, { location: third.url }).end();
  await turnRings();
  expect([(await third.row()).url, await entriesFor(member)]).toEqual([third.url, ['Moved', 'Elsewhere']]);
});

it('tells followers why a feed is broken until it works again, and asks no more after a 410', async () => {
  const { member, feed } = await followed();
  for (const [answer, cause] of [
    [(response) => response.writeHead(500).end(), 'error 500'],
    [(response) => response.end(feed.body.slice(0, -45)), 'damaged or cut short'],
    [null, ''],
    [(response) => response.writeHead(410).end(), 'gone for good'],
  ]) {
    feed.answer = answer;
    await turnRings();
    expect(await noticeFor(member)).toMatch(cause ? new RegExp(`A journal: .*${String(cause)}`) : /^$/);
  }
  const asked = feed.requests.length;
  await turnRings();
  expect([feed.requests.length, await entriesFor(member)]).toEqual([asked, ['First']]);
  expect((await member.visit(`${member.account.path}/feeds`)).textOf('.entries .state')).toBe('Gone');
});

it.each([
  [429, () => '7200'],
  [503, () => new Date(Date.now() + 7_200_000).toUTCString()],
])('rests a feed for as long as a %i asks', async (status, retryAfter) => {
  const { member, feed } = await followed();
  feed.answer = (response) => response.writeHead(status, { 'retry-after': retryAfter() }).end();
  const host = new URL(feed.url).host;
  await site.settle();
  await withFeedsRedis(async (redis) => {
    await redis.del('feeds:ring:0:turned');
    await expect.poll(() => noticeFor(member)).toContain('asked us to wait');
    // A 429 is about the whole host.
    await expect
      .poll(async () => Number(await redis.zscore('feeds:hosts', host)) > Date.now() + 3_000_000)
      .toBe(status === 429);
    await redis.zrem('feeds:hosts', host);
  });
  await turnRings();
  expect(feed.requests).toHaveLength(2);
  expect((await feed.row()).restsUntil - Date.now()).toBeGreaterThan(7_000_000);
});

it('asks one host for one feed at a time, while another host is not held up', async () => {
  const [member, slow, quick] = [await given.reader(), await journal(), await journal()];
  for (const url of [`${slow.url}?1`, `${slow.url}?2`, quick.url]) await follow(member, url);
  const waiting = [];
  slow.answer = (response) => waiting.push(response);
  quick.body = rss(['Quick']);
  const turning = turnRings();
  await expect.poll(() => entriesFor(member)).toContain('Quick');
  expect(waiting).toHaveLength(1);
  slow.answer = null;
  waiting[0].end(slow.body);
  await turning;
  expect(slow.requests).toHaveLength(4);
});

it('takes no first look at a host that has asked us to wait', async () => {
  const [member, feed] = [await given.reader(), await journal()];
  feed.answer = (response) => response.writeHead(429).end();
  for (const url of [feed.url, `${feed.url}?2`])
    expect((await follow(member, url)).textOf('#error')).toContain('asked us to wait');
  await withFeedsRedis((redis) => redis.zrem('feeds:hosts', new URL(feed.url).host));
  expect(feed.requests).toHaveLength(1);
});

it('keeps the keywords of both when two feeds that a member follows become one', async () => {
  const [member, old, current] = [await given.reader(), await journal([]), await journal(['Ann', 'Bea', 'Cy'])];
  await follow(member, old.url, 'ann');
  await follow(member, current.url, 'bea');
  old.answer = (response) => response.writeHead(301, { location: current.url }).end();
  await turnRings();
  expect(await entriesFor(member)).toEqual(['Ann', 'Bea']);
});

it('tells entries with one link apart, and lets only a few with no date stand first', async () => {
  const [member, work] = [await given.reader(), await given.work()];
  await member.post(`${member.account.path}/subscriptions`, {
    'subscription[subscribable_type]': 'Work',
    'subscription[subscribable_id]': work.id,
  });
  const titles = ['A', 'B', 'C', 'D', 'E', 'F'];
  await follow(member, (await journal(titles.map((title) => ({ title, guid: '' })))).url);
  expect((await member.visit(`${member.account.path}/updates`)).textsOf('.blurb h4 > a:first-child')).toEqual([
    ...titles.slice(0, 5),
    work.title,
    'F',
  ]);
  expect((await atomAt(await updatesFeedOf(member))).entries).toHaveLength(7);
});

it('reads a feed that is packed, or in another encoding', async () => {
  const [member, feed] = [await given.reader(), await journal()];
  const bytes = Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${rss(['Été'])}`, 'latin1');
  feed.answer = (response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(bytes));
  await follow(member, feed.url);
  expect(await entriesFor(member)).toEqual(['Été']);
});

it('refuses what it cannot follow with the cause, and keeps what was typed', async () => {
  const [member, unreachable] = [await given.reader(), await mockSite({ '/feed': rss(['Private']) }, '127.0.0.78')];
  opened.push(unreachable);
  const { server, url } = await journal([], {
    '/page': '<p>No feed</p>',
    '/huge': (response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(' '.repeat(5_000_001))),
    '/inward': (response) => response.writeHead(301, { location: `${unreachable.url}/feed` }).end(),
  });
  for (const [typed, cause, keywords = 'kept'] of [
    ['my journal', 'Give a web address'],
    [url.replace('//', '//me:secret@'), 'need no login'],
    [`${server.url}/page`, 'not an RSS, Atom or JSON feed'],
    [`${server.url}/nothing`, 'error 404'],
    [`${server.url}/huge`, 'limit of 5 MB'],
    [`${server.url}/inward`, 'private network'],
    [`${site.url}/news/feed.atom`, 'on this archive'],
    [url, 'no letter or digit', 'a, ***'],
  ]) {
    const page = await follow(member, typed, keywords);
    expect([page.status, page.textOf('#error'), page.valueOf('feed[url]'), page.valueOf('feed[keywords]')]).toEqual([
      422,
      expect.stringContaining(cause),
      typed,
      keywords,
    ]);
  }
  expect(unreachable.asked).toEqual([]);

  await site.query(
    "INSERT INTO outside_feeds (url, urlHash, host, title, ring) SELECT 'https://a.example', UNHEX(SHA2(seq, 256)), '', '', NULL FROM seq_1_to_200",
  );
  await site.query(
    "INSERT INTO outside_follows (userId, feedId, keywords, pattern) SELECT ?, id, '', '' FROM outside_feeds",
    member.account.id,
  );
  expect((await follow(member, url)).textOf('#error')).toContain('You can follow 200 feeds');
});

it('subscribes at the hub that a feed names, takes only what is signed, and unsubscribes when nobody follows', async () => {
  const [member, asked] = [await given.reader(), []];
  const feed = await journal([], {
    async '/hub'(response, request) {
      asked.push(Object.fromEntries(new URLSearchParams(await text(request))));
      response.writeHead(202).end();
    },
  });
  const topic = 'https://journal.example/canonical';
  feed.answer = (response) =>
    response
      .writeHead(200, { link: `</hub>; rel="hub", <${topic}>; rel="self"` })
      .end(rss(['First'], '<atom:link rel="hub" href="/other"/>'));
  await follow(member, feed.url);
  await expect.poll(() => asked).toMatchObject([{ 'hub.mode': 'subscribe', 'hub.topic': topic }]);

  const [callback, secret] = [asked[0]['hub.callback'].replace(site.url, ''), asked[0]['hub.secret']];
  const verify = async (mode, about = topic, path = callback) => {
    const reply = await site
      .guest()
      .send(
        'GET',
        `${path}?${new URLSearchParams({ 'hub.mode': mode, 'hub.topic': about, 'hub.challenge': '<b>', 'hub.lease_seconds': '1000' })}`,
      );
    return reply.status === 200 ? `${reply.headers['content-type']} ${reply.html}` : reply.status;
  };
  expect([
    await verify('subscribe', `${topic}2`),
    await verify('unsubscribe'),
    await verify('subscribe', topic, `${callback}0`),
  ]).toEqual([404, 404, 404]);
  expect(await verify('subscribe')).toBe('text/plain; charset=utf-8 <b>');
  const [lease] = await site.query('SELECT * FROM outside_leases');
  expect(lease.expiresAt - lease.dueAt).toBe(200_000);

  const push = async (title, sign) => {
    const body = rss([title, 'First']);
    return (
      await site.guest().send('POST', callback, {
        body,
        headers: { 'content-type': 'application/rss+xml', ...(sign && { 'x-hub-signature': sign(body) }) },
      })
    ).status;
  };
  expect([
    await push('Unsigned', null),
    await push('Forged', (body) => signatureOf(body, 'guess')),
    await push('Weak', (body) => signatureOf(body, secret, 'md5')),
    await push('Signed', (body) => signatureOf(body, secret, 'sha1')),
    await push('Signed', (body) => signatureOf(body, secret, 'sha512')),
  ]).toEqual([202, 202, 202, 202, 202]);
  expect(await entriesFor(member)).toEqual(['Signed', 'First']);
  await turnRings();
  expect((await feed.row()).ring).toBeGreaterThanOrEqual(2);

  // News that the hub did not bring speeds the checks up again, and a changed address makes no new lease.
  for (const title of ['Unpushed', 'Another', 'A third']) {
    feed.answer = (response) =>
      response.writeHead(200, { link: `</hub>; rel="hub", <${topic}${title.length}>; rel="self"` }).end(rss([title]));
    await turnRings();
  }
  expect([(await feed.row()).ring, asked.length]).toEqual([0, 1]);

  await member.visit(`${member.account.path}/feeds`);
  await member.submit('Unfollow A journal');
  await expect
    .poll(() => asked[1])
    .toEqual({ 'hub.mode': 'unsubscribe', 'hub.topic': topic, 'hub.callback': site.url + callback });
  expect([
    await verify('unsubscribe'),
    await verify('subscribe'),
    await push('Late', (body) => signatureOf(body, secret)),
  ]).toEqual(['text/plain; charset=utf-8 <b>', 404, 410]);
});

it('is all switched off by one flag, and loses nothing meanwhile', async () => {
  const { member, feed } = await followed();
  await site.settle();
  await site.whileOff('outside-feeds', async () => {
    feed.body = rss(['Second', 'First']);
    await withFeedsRedis((redis) => redis.del('feeds:ring:0:turned'));
    expect([
      await entriesFor(member),
      (await member.post(`${member.account.path}/feeds`, { 'feed[url]': feed.url })).status,
    ]).toEqual([[], 503]);
    expect((await member.visit(`${member.account.path}/feeds`)).text).toContain('switched off');
    expect(feed.requests).toHaveLength(1);
  });
  await expect.poll(() => entriesFor(member)).toEqual(['Second', 'First']);
});

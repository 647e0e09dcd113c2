import { createHmac } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { load } from 'cheerio';
import { Redis } from 'ioredis';
import { expect } from 'vitest';
import { unique } from './given.js';
import { mockSite } from './mock-site.js';
import { site } from './site.js';

export function parseAtom(xml) {
  const $ = load(xml, { xml: true });
  const entries = [...$('entry')].map((entry) => ({
    id: $(entry).children('id').text(),
    title: load($(entry).children('title').text()).text(),
    published: $(entry).children('published').text(),
    author: $(entry).find('author name').text(),
    summary: $(entry).children('summary').text(),
  }));
  return { $, entries, paths: entries.map(({ id }) => id.replace(site.url, '')) };
}

/** The feed that a page names for autodiscovery. */
export async function feedPathOf(pagePath, visitor = site.guest()) {
  return (await visitor.visit(pagePath)).$('head link[rel=alternate][type="application/atom+xml"]').attr('href');
}

export async function atomAt(path) {
  await site.settle();
  const reply = await site.guest().send('GET', path);
  expect([reply.status, reply.headers['content-type']], path).toEqual([200, 'application/atom+xml; charset=utf-8']);
  return { reply, ...parseAtom(reply.html) };
}

/** Makes the secret address of a member's Updates, and returns its path. */
export async function updatesFeedOf(member) {
  return (await member.post(`${member.account.path}/feed_key`)).textOf('#secret').replace(site.url, '');
}

export function addChapter(author, work, title = '') {
  return author.post(`${work.path}/chapters`, {
    'chapter[title]': title,
    'chapter[content]': unique('A further chapter '),
    post_button: '1',
  });
}

export function signatureOf(body, secret, method = 'sha256') {
  return `${method}=${createHmac(method, secret).update(body).digest('hex')}`;
}

/** A WebSub subscriber. `confirm` and `accept` can be replaced, to answer in other ways. */
export async function mockSubscriber() {
  const subscriber = {
    verifications: [],
    deliveries: [],
    confirm: (response, query) => response.end(query.get('hub.challenge')),
    accept: (response) => response.writeHead(204).end(),
  };
  const server = await mockSite({
    async '/callback'(response, request) {
      const query = new URL(request.url, 'http://mock').searchParams;
      if (request.method === 'GET') {
        subscriber.verifications.push({ url: request.url, ...Object.fromEntries(query) });
        return subscriber.confirm(response, query);
      }
      const body = await text(request);
      subscriber.deliveries.push({ url: request.url, headers: request.headers, body, ...parseAtom(body) });
      subscriber.accept(response);
    },
  });
  const callback = `${server.url}/callback`;
  const ask = (path, fields = {}) =>
    site.guest().send('POST', '/websub', {
      body: new URLSearchParams({
        'hub.mode': 'subscribe',
        'hub.topic': site.url + path,
        'hub.callback': callback,
        ...fields,
      }).toString(),
    });
  const stored = (table) => site.query(`SELECT * FROM ${table} WHERE callback LIKE ?`, `${callback}%`);
  return Object.assign(subscriber, {
    callback,
    ask,
    subscriptions: () => stored('hub_subscriptions'),
    /** Returns once the hub has dealt with it. */
    async request(path, fields = {}) {
      expect((await ask(path, fields)).status).toBe(202);
      await expect.poll(() => stored('hub_requests')).toEqual([]);
    },
    async untilIdle() {
      await site.settle();
      await expect.poll(async () => (await stored('hub_subscriptions')).filter(({ dueAt }) => dueAt)).toEqual([]);
    },
    async close() {
      await site.query('DELETE FROM hub_subscriptions WHERE callback LIKE ?', `${callback}%`);
      server.close();
    },
  });
}

/** `items` are titles, or `{ title, … }` with the elements of an RSS item. */
export function rss(items, extra = '') {
  const elements = items
    .map((item) => (typeof item === 'string' ? { title: item } : item))
    .map((item) => Object.entries({ guid: item.title, link: 'https://journal.example/post', ...item }))
    .map((fields) => `<item>${fields.map(([name, value]) => `<${name}>${value}</${name}>`).join('')}</item>`);
  return `<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom"><channel><title>A journal</title>${extra}${elements.join('')}</channel></rss>`;
}

export async function withFeedsRedis(work) {
  const redis = new Redis(site.config.redisUrl('activity'));
  return work(redis).finally(() => redis.disconnect());
}

/** Lets every ring go round once, and returns when all of its feeds have been checked. */
export async function turnRings() {
  await site.settle();
  const clocks = site.config.settings.feeds.rings.map((_, ring) => `feeds:ring:${ring}:turned`);
  await withFeedsRedis(async (redis) => {
    await redis.del(...clocks);
    await expect.poll(() => redis.get(clocks[0])).not.toBeNull();
    // Each turn writes the clock afresh, and the next begins only when this one's feeds are in line.
    await redis.expire(clocks[0], 3600);
    await expect.poll(() => redis.ttl(clocks[0])).toBe(-1);
    await expect.poll(() => redis.zcard('feeds:hosts')).toBe(0);
  });
}

export function follow(member, url, keywords = '') {
  return member
    .visit(`${member.account.path}/feeds`)
    .then(() => member.submit('Follow', { 'feed[url]': url, 'feed[keywords]': keywords }));
}

/** The titles of the outside entries on a member's Updates page. */
export async function entriesFor(member) {
  return (await member.visit(`${member.account.path}/updates`)).textsOf('.outside h4 a');
}

import { existsSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { routeOf, searchLanePort } from '#platform/traffic';
import { startFrontEnd } from '../support/front-end.js';
import { oddSpellings, sameSpellings } from '../support/spellings.js';

const [CDN, SAFE] = ['127.200.0.1', '127.201.0.1'];
const HOLD = { headers: { 'x-hold': '1' } };
let front;

beforeAll(async () => {
  const queue = { pool: 'people', minconn: 2, maxconn: 4, fullconn: 8, timeout: '60s' };
  front = await startFrontEnd({
    classes: {
      burst: { match: 'GET /burst', queue: 'burst' },
      short: { match: 'GET /short', queue: 'short' },
      hasty: { match: ['GET /hasty', 'GET /works/88'], queue: 'hasty' },
      outlier: { match: ['GET /works/77/**', 'GET /tags/Café "x"; $y {z}/works'], blocked: true },
      'bookmark-search': { membersOnly: true },
      writes: { queue: 'writes' },
    },
    queues: {
      burst: queue,
      short: { ...queue, minconn: 1, maxconn: 1, maxqueue: 3 },
      hasty: { ...queue, minconn: 1, maxconn: 1, timeout: '100ms' },
      writes: { pool: 'writers' },
    },
    pools: { writers: { processes: 1 } },
    searchLanes: { queries: { maxconn: 2, timeout: '60s' } },
    visitors: {
      scraper: { addresses: ['127.200.0.0/15', '2001:db8:bad::/48'], agents: 'Greedy (v1.0; "$x")', blocked: true },
      hosting: { addresses: ['127.210.0.0/16'], queue: 'robots' },
    },
    safelist: [SAFE],
    proxies: { ranges: [CDN], header: 'CF-Connecting-IP' },
  });
});
afterAll(() => front?.stop());
beforeEach(() => void Object.assign(front.seen, { requests: 0, mostAtOnce: 0 }));

const send = (method, path, options = {}, address = '127.1.2.3') => front.visitor(address).send(method, path, options);
const reached = async (...request) => JSON.parse((await send(...request)).html);
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

describe('a URL’s class', () => {
  const EXAMPLES = [
    ['GET', '/works/12/chapters/34', 'reading'],
    ['GET', '/works/12?view_full_work=true', 'entire-work'],
    ['GET', '/works/12?a=b&view_full_work=true&c', 'entire-work'],
    ['GET', '/works/12?view_full_work=false', 'reading'],
    ['GET', '/works', 'listings'],
    ['GET', '/works?tag_id=Fluff', 'tag-listing'],
    ['GET', '/users/inkwell/works', 'listings'],
    ['GET', '/users/inkwell/works?work_search%5Bquery%5D=tea', 'work-search'],
    ['HEAD', '/works/search', 'work-search'],
    ['GET', '/tags/A%2FB/works', 'tag-listing'],
    ['GET', '/bookmarks/search', 'bookmark-search'],
    ['GET', '/autocomplete/tag?term=a', 'autocomplete'],
    ['GET', '/downloads/12/a.epub', 'downloads'],
    ['GET', '/tags/5/feed.atom', 'feeds'],
    ['PUT', '/api/v1/works', 'api-writes'],
    ['GET', '/api/v1/works/12', 'api'],
    ['POST', '/admin/users', 'admin'],
    ['POST', '/users/login', 'login'],
    ['DELETE', '/works/12', 'writes'],
  ];
  const member = { headers: { cookie: 'keepsake_session=x' } };

  it.each(EXAMPLES)('of %s %s is %s, however it is spelled', async (method, url, expected) => {
    const holds = async (spelled) => {
      expect(routeOf(front.traffic, method, spelled, {}).class).toBe(expected);
      const { headers, url: passedOn } = await reached(method.replace('HEAD', 'GET'), spelled, member);
      expect([headers['x-url-class'], passedOn]).toEqual([expected, spelled]);
    };
    await fc.assert(fc.asyncProperty(sameSpellings(url), holds), { seed: 3, numRuns: 15 });
  });

  it('is what `traffic explain` says, for odd addresses too', async () => {
    const urls = fc.constantFrom(...EXAMPLES.map(([, url]) => url), '/works/077').chain(oddSpellings);
    const agree = async (url) => {
      const [page, route] = [await send('GET', url, member), routeOf(front.traffic, 'GET', url, {})];
      if (route.answer) expect(String(page.status)).toBe(route.answer.slice(0, 3));
      else expect(JSON.parse(page.html).headers['x-url-class']).toBe(route.class);
    };
    await fc.assert(fc.asyncProperty(urls, agree), { seed: 5, numRuns: 600 });
  });

  it.each(['/works/77', '/works/0077/chapters/1?x', '/tags/CAF%C3%89%20%22x%22;%20$y%20%7Bz%7D/works'])(
    'can be blocked, as %s is',
    async (path) => {
      const page = await send('GET', path);
      expect([page.status, page.headers['retry-after'], front.seen.requests]).toEqual([503, '300', 0]);
      expect(page.text).toContain('switched off');
      expect((await send('GET', '/works/778')).status).toBe(200);
    },
  );

  it('can be for members only, and a guest then takes no place in its queue', async () => {
    expect((await send('GET', '/bookmarks/search?a=b&c')).headers.location).toBe(
      '/users/login?members_only=/bookmarks/search?a=b&c',
    );
    expect(front.seen.requests).toBe(0);
  });
});

describe('a queue', () => {
  it('at minconn 2, maxconn 4 and fullconn 8 serves all of a burst of 27, never more than 4 at once', async () => {
    const replies = many(27, (index) => send('GET', `/burst?${index}`, HOLD));
    await expect.poll(async () => (await front.queue('queue-burst')).waiting + front.held.length).toBe(27);
    for (let left = 27; left > 0; left--) {
      // Each time, HAProxy has let through all that it is going to.
      await expect.poll(async () => (await front.queue('queue-burst')).waiting + front.held.length).toBe(left);
      front.release(1);
    }
    expect((await Promise.all(replies)).map(({ status }) => status)).toEqual(many(27, () => 200));
    expect(front.seen.mostAtOnce).toBe(4);
  });

  it('that is full refuses at once with a friendly page, and other classes go on', async () => {
    const admitted = many(4, (index) => send('GET', `/short?${index}`, HOLD));
    await expect.poll(async () => [(await front.queue('queue-short')).waiting, front.held.length]).toEqual([3, 1]);
    const refused = await send('GET', '/short');
    expect(refused.headers).toMatchObject({
      'retry-after': '5',
      'cache-control': 'no-store',
      'x-keepsake-refusal': 'queue-full',
    });
    expect([refused.status, refused.text]).toEqual([503, expect.stringContaining('too busy')]);
    expect((await send('GET', '/works/1')).status).toBe(200);

    for (let left = 4; left > 0; left--, front.release()) await expect.poll(() => front.held.length).toBe(1);
    expect((await Promise.all(admitted)).map(({ status }) => status)).toEqual([200, 200, 200, 200]);
  });

  it.each([
    ['a request', '/hasty', {}],
    ['a member’s work with no copy for guests', '/works/88', { headers: { cookie: 'keepsake_session=x' } }],
  ])('refuses %s that has waited for its timeout, and says why', async (_what, path, options) => {
    const first = send('GET', '/hasty?first', HOLD);
    await expect.poll(() => front.held.length).toBe(1);
    const { status, headers } = await send('GET', path, options);
    front.release();
    expect([status, headers['retry-after'], headers['x-keepsake-refusal'], (await first).status]).toEqual([
      503,
      '5',
      'queue-timeout',
      200,
    ]);
  });

  it('of queries to search cannot starve autocomplete or indexing', async () => {
    const ask = async (lane, options?) =>
      (await fetch(`http://127.0.0.1:${searchLanePort(front.config, lane)}/`, options)).json();
    const queries = many(3, () => ask('queries', HOLD));
    await expect.poll(async () => [(await front.queue('search-queries')).waiting, front.held.length]).toEqual([1, 2]);
    expect([(await ask('autocomplete')).name, (await ask('indexing')).name]).toEqual(['search', 'search']);
    front.release();
    await expect.poll(() => front.held.length).toBe(1);
    front.release();
    await Promise.all(queries);
  });
});

describe('a visitor', () => {
  const agent = (text) => ({ headers: { 'user-agent': text } });

  it.each([
    ['a person reading', 'GET', agent('Mozilla/5.0 Firefox/140.0'), undefined, /^web-people-/],
    ['a person writing', 'POST', {}, undefined, /^web-writers-/],
    ['a crawler', 'GET', agent('Mozilla/5.0 (compatible; GOOGLEBOT/2.1)'), undefined, /^web-robots-/],
    ['a diverted range', 'GET', {}, '127.210.9.9', /^web-robots-/],
    ['the safelist, inside a blocked range', 'GET', agent('Googlebot'), SAFE, /^web-people-/],
  ])('goes to the right pool: %s', async (_who, method, options, address, pool) => {
    expect((await reached(method, '/works/1', options, address)).name).toMatch(pool);
  });

  it('searches in a pool apart from readers', async () => {
    expect((await reached('GET', '/works/search')).name).toMatch(/^web-costly-/);
  });

  it.each([
    ['range', {}, '127.200.7.7'],
    ['agent', agent('a greedy (V1.0; "$x") b'), undefined],
    ['IPv6 range, behind the CDN', { headers: { 'cf-connecting-ip': '2001:db8:bad:1::1' } }, CDN],
  ])('can be blocked by %s', async (_how, options, address) => {
    const page = await send('GET', '/', options, address);
    expect([page.status, page.text, front.seen.requests]).toEqual([403, expect.stringContaining('blocked'), 0]);
  });

  it.each(['/', '/works/1', '/downloads/1/a.epub'])(
    'cannot forge a class, an address or a limit at %s',
    async (path) => {
      const forged = {
        'x-url-class': 'admin',
        'x-forwarded-for': SAFE,
        'cf-connecting-ip': SAFE,
        'x-safelisted': '1',
        'x-traffic-rules': 'none none anyone',
      };
      expect((await reached('GET', path, { headers: forged })).headers).toMatchObject({
        'x-url-class': expect.stringMatching(/^(reading|downloads)$/),
        'x-forwarded-for': '127.1.2.3',
        'x-safelisted': '0',
        'x-traffic-rules': expect.stringMatching(/^\d+\/300s \d+\/300s anyone$/),
      });
    },
  );

  it('has the address that a configured proxy gives', async () => {
    const { headers } = await reached('GET', '/', { headers: { 'cf-connecting-ip': '203.0.113.7' } }, CDN);
    expect(headers['x-forwarded-for']).toBe('203.0.113.7');
  });
});

it('asks once for a page that twenty guests miss together', async () => {
  const replies = many(20, () => send('GET', '/works/5', { headers: { 'x-hold': '1', 'x-keep': '60' } }));
  await expect.poll(() => front.held.length).toBe(1);
  front.release();
  expect([new Set((await Promise.all(replies)).map(({ html }) => html)).size, front.seen.requests]).toEqual([1, 1]);
});

it('renders a page that may be kept from no cookie but adult consent and the language', async () => {
  const { headers } = await reached('GET', '/works/6', {
    headers: { cookie: 'keepsake_language=es; theme=x; view_adult=true' },
  });
  expect(headers.cookie).toBe('view_adult=true; keepsake_language=es');
});

it('logs a download as a day and a work, once for each visitor, and only if it was sent', async () => {
  const log = front.config.folder.path('counts/downloads.log');
  await send('GET', '/downloads/41/a.epub', { headers: { 'x-status': '404' } });
  await send('GET', '/downloads/42/a.epub', { headers: { 'user-agent': 'bingbot' } }, '127.9.9.1');
  for (const address of ['127.9.9.2', '127.9.9.2', '127.9.9.3'])
    await send('GET', '/downloads/042/Some_Title.epub?x=y', {}, address);
  await send('GET', '/downloads/43/last.pdf');

  const lines = () =>
    (existsSync(log) ? readFileSync(log, 'utf8') : '')
      .match(/^.* 4\d$/gm)
      ?.map((line) => line.replace(/^\d{4}-\d\d-\d\d/, 'DAY'));
  await expect.poll(() => lines()?.sort((a, b) => a.localeCompare(b))).toEqual(['DAY 42', 'DAY 42', 'DAY 43']);
});

it('keeps crawlers off filters, and AI training crawlers off everything, in robots.txt', async () => {
  const [training, others] = (await send('GET', '/robots.txt')).html.split('\n\n');
  expect(training).toMatch(/^User-agent: GPTBot$[^]*^Disallow: \/$/m);
  expect(others).toMatch(/^User-agent: \*\n[^]*^Disallow: \/\*\?\*work_search$/m);
  expect(others).not.toMatch(/^Disallow: \/(works\/?)?$/m);
});

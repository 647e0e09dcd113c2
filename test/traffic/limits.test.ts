import { Redis } from 'ioredis';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { REQUIRED_WORK_FIELDS, given, searchPath, site } from '../support/index.js';

const [CDN, SAFE] = ['127.200.0.1', '127.201.0.1'];
const SEARCH = '/works/search';

beforeAll(() =>
  site.useTraffic({
    classes: {
      'work-search': { limits: { address: '3/1h', member: '5/1h' } },
      'new-works': { match: 'POST /works', queue: 'writes', limits: { address: '1/1h' } },
      lost: { match: 'GET /lost/**', queue: 'reading', limits: { address: '1/1h' } },
      'tag-listing': { membersOnly: true },
    },
    safelist: [SAFE],
    proxies: { ranges: [CDN], header: 'CF-Connecting-IP' },
  }),
);
afterAll(() => site.useTraffic({}));

async function statuses(count, send) {
  const all = [];
  for (let index = 0; index < count; index++) all.push((await send(index)).status);
  return all;
}
const searches = (count, visitor, headersFor = (_index) => ({})) =>
  statuses(count, (index) => visitor.send('GET', `${SEARCH}?${index}`, { headers: headersFor(index) }));

it('limits an address in one class, and leaves other addresses and classes alone', async () => {
  const guest = site.guest();
  expect(await searches(4, guest)).toEqual([200, 200, 200, 429]);
  const refused = await guest.visit(searchPath('more'));
  expect(refused.text).toMatch(/Try again in \d+ minutes/);
  expect(Number(refused.headers['retry-after'])).toSatisfy((seconds) => seconds > 3000 && seconds <= 3600);
  expect([(await guest.visit('/tos?a')).status, ...(await searches(1, site.guest()))]).toEqual([200, 200]);
});

it('limits a member by account, from any address, and not by their neighbours', async () => {
  const user = await given.user();
  const [home, phone] = [await site.logInAs(user), await site.logInAs(user)];
  expect(await searches(4, site.guest(home.address))).toEqual([200, 200, 200, 429]);
  expect([...(await searches(3, home)), ...(await searches(3, phone))]).toEqual([200, 200, 200, 200, 200, 429]);
});

it('never limits the safelist', async () => {
  expect(await searches(6, site.guest(SAFE))).toEqual(Array(6).fill(200));
});

it('believes a CDN’s header only from the CDN, and counts an IPv6 /64 as one', async () => {
  const claiming = (address) => (index) => ({ 'cf-connecting-ip': address(index), 'x-forwarded-for': address(index) });
  expect(
    await searches(
      4,
      site.guest(),
      claiming((index) => `203.0.113.${index}`),
    ),
  ).toEqual([200, 200, 200, 429]);
  expect(
    await searches(
      4,
      site.guest(CDN),
      claiming((index) => `2001:db8:0:${index + 1}::1`),
    ),
  ).toEqual([200, 200, 200, 200]);
  expect(
    await searches(
      4,
      site.guest(CDN),
      claiming((index) => `2001:db8:5:5:${index}::1`),
    ),
  ).toEqual([200, 200, 200, 429]);
});

it('counts requests for pages that do not exist', async () => {
  const guest = site.guest();
  expect(await statuses(2, (index) => guest.send('GET', `/lost/${index}`))).toEqual([404, 429]);
});

it('gives back the text of a form that is over its limit', async () => {
  const author = await site.logInAs(await given.user());
  expect((await author.post('/works', REQUIRED_WORK_FIELDS)).status).toBe(302);
  const refused = await author.post('/works', {
    ...REQUIRED_WORK_FIELDS,
    'work[chapter_attributes][content]': 'Hard won.',
  });
  expect([refused.status, refused.valueOf('work[chapter_attributes][content]')]).toEqual([429, 'Hard won.']);
});

it('keeps no address in Redis, and nothing for good', async () => {
  const guest = site.guest();
  await searches(1, guest);
  const redis = new Redis(site.config.redisUrl('limits'));
  const keys = await redis.keys('requests:*');
  const lifetimes = await Promise.all(keys.map((key) => redis.ttl(key)));
  redis.disconnect();
  expect(keys.length).toBeGreaterThan(0);
  expect([keys.filter((key) => key.includes(guest.address)), lifetimes.includes(-1)]).toEqual([[], false]);
});

it('has each process limit by itself while Redis is frozen', async () => {
  const all = await site.whileFrozen('redis-limits', () => searches(12, site.guest()));
  const PROCESSES = 2;
  expect(new Set(all)).toEqual(new Set([200, 429]));
  expect(all.filter((status) => status === 200).length).toBeLessThanOrEqual(3 * PROCESSES);
});

describe('a members-only class', () => {
  it('sends a guest to log in, and then on to the page', async () => {
    const work = await given.work();
    await site.settle();
    const [guest, path] = [site.guest(), `/tags/${work.fandoms}/works?page=1&a=%26`];
    expect((await guest.visit(path)).text).toContain('for members only');
    const page = await guest.submit('Log in', {
      'user[login]': work.creator.username,
      'user[password]': work.creator.password,
    });
    expect([page.path, page.listed]).toEqual([path, [work.id]]);
  });

  it('is not opened by a made-up cookie', async () => {
    const page = await site.guest().send('GET', '/tags/Gen/works', { headers: { cookie: 'keepsake_session=made-up' } });
    expect([page.headers.location, page.cost.search]).toEqual(['/users/login?members_only=/tags/Gen/works', 0]);
  });
});

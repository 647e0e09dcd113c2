import { Client } from 'undici';
import { expect, it } from 'vitest';
import { setMaintenanceMode } from '#platform/maintenance';
import { given, searchPath, site, unique } from '../support/index.js';

const scrape = async () => (await fetch(site.config.metricsUrl)).text();
const health = () => fetch(new URL('/health', site.config.metricsUrl));

async function figures() {
  const lines = (await scrape()).split('\n').filter((line) => line.startsWith('keepsake_'));
  return Object.fromEntries(
    lines.map((line) => [line.slice('keepsake_'.length, line.lastIndexOf(' ')), Number(line.split(' ').at(-1))]),
  );
}

it('counts requests, refusals, queries and cache look-ups by class, and names no visitor', async () => {
  const [work, guest, secret] = [await given.work(), site.guest(), unique('secret')];
  await site.settle();
  const before = await figures();
  const growth = async () =>
    Object.fromEntries(Object.entries(await figures()).map(([name, value]) => [name, value - (before[name] ?? 0)]));

  const { cost } = await guest.visit(searchPath(`${work.title} -${secret}`));
  for (let count = 0; count < 3; count++) await guest.visit(work.path);
  setMaintenanceMode(site.folder, 'on');
  await guest.visit(work.path).finally(() => setMaintenanceMode(site.folder, 'off'));

  await expect.poll(growth).toMatchObject({
    'requests_total{class="reading",status="200"}': 3,
    'request_seconds_count{class="work-search"}': 1,
    'refusals_total{class="reading",reason="maintenance"}': 1,
    'page_cache_total{result="hit"}': 2,
    'page_cache_total{result="miss"}': 1,
    'page_sql_queries_count{class="reading"}': 1,
    'page_sql_queries_sum{class="work-search"}': cost.sql,
    'page_cache_lookups_sum{class="work-search"}': 1,
    'fragment_cache_total{result="miss"}': 1,
  });
  expect(await scrape()).not.toMatch(new RegExp(`${secret}|${guest.address}|/works`));
  expect([(await guest.visit('/metrics')).status, guest.page.headers['x-keepsake-usage']]).toEqual([404, undefined]);
});

it('counts a flood of cached pages from a sample of them', async () => {
  const [work, flood] = [await given.work(), 6000];
  await site.settle();
  await site.guest().visit(work.path);
  const hits = async () => (await figures())['page_cache_total{result="hit"}'] ?? 0;
  const [before, connection] = [await hits(), new Client(site.url, { pipelining: 50 })];
  const read = async () => (await connection.request({ method: 'HEAD', path: work.path })).headers['x-cache-status'];
  expect(new Set(await Promise.all(Array.from({ length: flood }, read)))).toEqual(new Set(['HIT']));
  await connection.close();

  // The sample is drawn by chance. These bounds are over five standard deviations away.
  await expect.poll(async () => (await hits()) - before).toBeGreaterThan(flood * 0.7);
  expect((await hits()) - before).toBeLessThan(flood * 1.3);
});

it('shows how deep a queue is, and how late events are', async () => {
  await site.whileFrozen('worker', async () => {
    await given.work();
    await expect.poll(async () => (await figures())['event_lag_seconds{event="any"}']).toBeGreaterThan(0);
  });

  await site.db.transaction(async (tx) => {
    // Each of these requests waits on the lock, so the queue fills.
    const work = await given.work();
    const author = await site.logInAs(work.creator);
    await tx.query('SELECT id FROM works WHERE id = ? FOR UPDATE', [work.id]);
    for (let count = 0; count < 7; count++) void author.post(work.path, { _method: 'delete', count });
    await expect
      .poll(figures)
      .toMatchObject({ 'queue_running{queue="writes"}': 4, 'queue_waiting{queue="writes"}': 3 });
  });
  await expect.poll(figures).toMatchObject({ 'queue_running{queue="writes"}': 0, 'events_pending{event="any"}': 0 });
});

it('finds a healthy site healthy, and names each server that is frozen though its process exists', async () => {
  await site.settle();
  expect([(await health()).status, await site.command('doctor')]).toMatchObject([
    200,
    { status: 0, stdout: expect.stringContaining('No problems.') },
  ]);

  const look = async () => {
    await expect
      .poll(async () => (await (await health()).json()).answering)
      .toMatchObject({ worker: false, memcached: false, mariadb: true });
    const { status, stdout } = await site.command('doctor', '--json');
    const problems = JSON.parse(stdout).filter(({ level }) => level === 'problem');
    expect([(await health()).status, status, problems.map(({ name }) => name)]).toEqual([
      503,
      1,
      ['worker', 'memcached'],
    ]);
    expect(problems[0].message).toContain(`kill -9 ${site.process('worker').pid}`);
    expect((await site.guest().visit('/health')).status).toBe(200);
  };
  await site.whileFrozen('worker', () => site.whileFrozen('memcached', look));
});

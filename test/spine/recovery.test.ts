import { Redis } from 'ioredis';
import { expect, it } from 'vitest';
import { Events, defineEvent } from '#platform/events';
import { Outbox } from '#platform/mail';
import { REQUIRED_WORK_FIELDS, given, searchPath, site, unique } from '../support/index.js';

const found = async (work) => (await site.guest().visit(searchPath(work.title))).listed;

it.each([
  ['deleted', () => site.searchServer('DELETE', '/keepsake-works-*')],
  [
    'emptied',
    () => site.searchServer('POST', '/keepsake-works/_delete_by_query?refresh=true', { query: { match_all: {} } }),
  ],
])('refills a search index that is %s, and reading goes on', async (_how, lose) => {
  const work = await given.work();
  await site.settle();
  await site.whileFrozen('worker', async () => {
    await lose();
    const search = await site.guest().visit(searchPath(work.title));
    expect(search.listed).toEqual([]);
    expect(search.status === 503 ? search.headers['retry-after'] : search.textOf('h3.heading')).toMatch(
      /^(5|0 Found)$/,
    );
    for (const path of ['/', work.path, `/users/${work.creator.username}/works`])
      expect((await site.guest().visit(path)).text).toContain(work.title);
  });
  await expect.poll(() => found(work)).toEqual([work.id]);
  await site.settle();
});

it('loses no event when Redis is emptied with its job inside', async () => {
  const redis = new Redis(site.config.redisUrl('jobs'));
  const works = await site.whileFrozen('search', async () => {
    // More works than the worker takes at once, so that some jobs are still waiting.
    const posted = await Promise.all(Array.from({ length: 8 }, () => given.work()));
    await expect.poll(() => redis.llen('bull:search:wait')).toBeGreaterThan(0);
    await redis.flushall();
    return posted;
  });
  redis.disconnect();
  await site.settle();
  for (const work of works) expect(await found(work)).toEqual([work.id]);
});

it('sends mail while search is frozen', async () => {
  const user = await given.user();
  await site.whileFrozen('search', async () => {
    await given.work();
    await site.guest().post('/users/password', { 'user[email]': user.email });
    await expect.poll(() => site.mailTo(user)).toHaveLength(1);
  });
});

it('sends one mail when it is queued twice', async () => {
  const [key, email] = [unique(), `${unique()}@example.com`];
  for (let run = 0; run < 2; run++) {
    await site.db.transaction((tx) =>
      site.app.get(Outbox).queue(tx, key, () => ({ recipient: email, subject: 'Once', html: '<p>Once</p>' })),
    );
    await site.settle();
  }
  expect(await site.mailTo({ email })).toHaveLength(1);
});

it('records no event for a write that is rolled back', async () => {
  const [events, type] = [site.app.get(Events), defineEvent('test.rolledBack')];
  await site.whileFrozen('worker', async () => {
    const write = site.db.transaction(async (tx) => {
      await events.record(tx, type, {});
      throw new Error('Changed my mind');
    });
    await expect(write).rejects.toThrow('Changed my mind');
    expect(await events.pending(type, 1)).toEqual([]);
  });
});

it('runs a transaction again after a deadlock', async () => {
  const users = [await given.user(), await given.user()];
  const holding = new Set();
  let runs = 0;
  const lockBoth = ([first, second]) =>
    site.db.transaction(async (tx) => {
      runs++;
      await tx.query('SELECT id FROM users WHERE id = ? FOR UPDATE', [first.id]);
      holding.add(first);
      await expect.poll(() => holding.size).toBe(2);
      await tx.query('SELECT id FROM users WHERE id = ? FOR UPDATE', [second.id]);
    });
  await Promise.all([lockBoth(users), lockBoth(users.toReversed())]);
  expect(runs).toBe(3);
});

it('gives every connection a deadline for its statements', async () => {
  const deadlines = await Promise.all(
    Array.from({ length: 5 }, () => site.db.read.query('SELECT @@max_statement_time AS seconds, SLEEP(0.01)')),
  );
  expect(deadlines.map(([row]) => row.seconds)).toEqual(Array(5).fill(10));
});

it('starts again each process that dies, and loses neither a login nor a work', async () => {
  const author = await site.logInAs(await given.user());
  const work = await given.work();
  await site.kill('nginx', 'haproxy', 'web-people-1', 'worker', 'mariadb', 'memcached', 'redis-jobs', 'redis-limits');

  await expect.poll(async () => (await author.visit('/works/new')).status).toBe(200);
  const title = unique('After');
  expect((await author.submit('Post', { ...REQUIRED_WORK_FIELDS, 'work[title]': title })).text).toContain(
    'Your work is posted',
  );
  await site.settle();
  expect([await found(work), (await found({ title })).length]).toEqual([[work.id], 1]);
});

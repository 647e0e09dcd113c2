import { readFileSync, readdirSync, statSync } from 'node:fs';
import { Redis } from 'ioredis';
import { expect, it, onTestFinished } from 'vitest';
import { REDIS_NAMES } from '#platform/config';
import { takeReadings } from '#stack';
import { PAST_THE_CACHE, REQUIRED_WORK_FIELDS, given, searchPath, site, unique } from '../support/index.js';

const found = async (title) => (await site.guest().visit(searchPath(title))).listed.length;

/** Logs in, posts, reads and asks for mail. Returns a check that all of it has had its effects. */
async function useTheSite(member) {
  const [user, title] = [await given.user(), unique('During')];
  const author = await site.logInAs(user);
  await author.visit('/works/new');
  const { path } = await author.submit('Post', { ...REQUIRED_WORK_FIELDS, 'work[title]': title });
  await site.guest().post('/users/password', { 'user[email]': user.email });
  for (const page of [path, `/users/${user.username}`]) expect((await site.guest().visit(page)).text).toContain(title);
  expect((await member.visit('/')).$('body').attr('class')).toBe('logged-in');
  return async () => {
    await site.settle();
    expect([await found(title), (await site.mailTo(user)).length]).toEqual([1, 1]);
  };
}

const MEMORY_STORES = ['memcached', ...REDIS_NAMES.map((name) => `redis-${name}`)];

it.each(['whileFrozen', 'whileDead'])(
  'loses no login, mail or index update %s for memcached and every Redis',
  async (fault) => {
    const member = await site.logInAs(await given.user());
    const check = await MEMORY_STORES.reduce(
      (inner, name) => () => site[fault](name, inner),
      () => useTheSite(member),
    )();
    await check();
  },
);

it('loses nothing when memcached and every Redis are emptied', async () => {
  const member = await site.logInAs(await given.user());
  const check = await useTheSite(member);
  await site.emptyMemcached();
  for (const redis of REDIS_NAMES.map((name) => new Redis(site.config.redisUrl(name))))
    await redis.flushall().finally(() => redis.disconnect());
  await (
    await useTheSite(member)
  )();
  await check();
});

it.each(['whileFrozen', 'whileDead'])(
  'reads, posts and logs in %s for search, whose pages fail kindly, and then catches up',
  async (fault) => {
    const member = await site.logInAs(await given.user());
    const check = await site[fault]('search', async () => {
      const page = await site.guest().visit(searchPath('anything'));
      expect([page.status, page.headers['retry-after'], page.text]).toEqual([
        503,
        '5',
        expect.stringContaining('Works can still be read'),
      ]);
      const breaker = async () =>
        (await takeReadings(site.config)).haproxy!.queues.find(({ name }) => name === 'search-queries')!.isUp;
      await expect.poll(breaker).toBe(false);
      return useTheSite(member);
    });
    await check();
  },
);

it('serves every chapter while search is flooded past its queue', async () => {
  const work = await given.work({ chapters: 2 });
  const member = await site.logInAs(work.creator);
  const flood = await site.whileFrozen('search', async () => {
    const searches = Array.from({ length: 300 }, (_, index) => site.guest().send('GET', searchPath(`flood ${index}`)));
    for (let count = 0; count < 20; count++)
      expect((await member.visit(work.chapters[count % 2].path)).status).toBe(200);
    return Promise.all(searches);
  });
  expect(flood.map(({ headers }) => headers['x-keepsake-refusal'])).toContain('queue-full');
  expect(new Set(flood.map(({ status, headers }) => `${status} ${headers['retry-after']}`))).toEqual(
    new Set(['503 5']),
  );
});

it('neither loses nor repeats a mail when the worker is killed in the middle of its job', async () => {
  const user = await given.user();
  await site.db.transaction(async (tx) => {
    await site.whileFrozen('worker', async () => {
      await site.guest().post('/users/password', { 'user[email]': user.email });
      // The job does its work, and then waits here to say so.
      await tx.query('SELECT id FROM users WHERE id = ? FOR UPDATE', [user.id]);
    });
    const waiting = "SELECT 1 FROM information_schema.processlist WHERE command = 'Query' AND time_ms > 300";
    await expect.poll(() => site.db.read.query(waiting)).toHaveLength(1);
    await site.kill('worker');
  });
  await site.settle();
  expect(await site.mailTo(user)).toHaveLength(1);
});

it('serves cached works while MariaDB is frozen, keeps a form, and recovers with no restart', async () => {
  const [work, title] = [await given.work(), unique('Thaw')];
  const author = await site.logInAs(work.creator);
  await author.visit('/works/new');
  await site.guest().visit(work.path);
  await site.settle();
  const pids = () => ['web-people-1', 'web-people-2', 'web-costly-1', 'worker'].map((name) => site.process(name).pid);
  const before = pids();

  await site.whileFrozen('mariadb', async () => {
    const [stale, refused] = await Promise.all([
      site.guest().visit(work.path),
      author.submit('Post', { ...REQUIRED_WORK_FIELDS, 'work[title]': title }),
    ]);
    expect([stale.cache, stale.textOf('h2.title')]).toEqual(['STALE', work.title]);
    expect([refused.status, refused.textOf('textarea')]).toEqual([503, 'The ferry was late again.']);
    expect((await site.guest().send('GET', '/health')).status).toBe(503);
  });
  expect((await author.submit('Send it again')).textOf('h2.title')).toBe(title);
  await site.settle();
  expect([await found(title), pids(), (await site.guest().send('GET', '/health')).status]).toEqual([1, before, 200]);
});

it('sends nothing to a web process that is frozen, once its check has failed', async () => {
  await site.whileFrozen('web-people-1', async () => {
    await expect.poll(async () => (await takeReadings(site.config)).answering['web-people-1']).toBe(false);
    for (let count = 0; count < 4; count++)
      expect((await site.guest().send('GET', '/tos', PAST_THE_CACHE)).cost.port).toBe(
        site.process('web-people-2').port,
      );
  });
});

it('has logged no address, cookie or searched word, after browsing and errors of every kind', async () => {
  const [visitor, secret] = [await site.logInAs(await given.user()), unique('secret')];
  const headers = { referer: `${site.url}/${secret}`, 'user-agent': secret };
  const browse = async () => {
    const paths = [
      searchPath(secret),
      `/tags/${secret}/works`,
      `/works/1?${secret}`,
      `/a/../${secret}`,
      `/${secret}%`,
      `/assets/x/${secret}.css`,
      `/${secret.repeat(900)}`,
    ];
    await Promise.all([
      ...paths.map((path) => visitor.send('GET', path, { headers })),
      visitor.send('POST', `/works/1/hit_count?${secret}`, { headers }),
      visitor.send('POST', '/users/login', { headers, body: `user[login]=${secret}&user[password]=${secret}` }),
    ]);
  };
  // Paused, the worker leaves nginx's logs of hits where the search below finds them.
  await site.command('counts', 'pause');
  onTestFinished(() => site.command('counts', 'resume'));
  await browse();
  await site.db.read.query('ALTER TABLE tags RENAME COLUMN nameKey TO away');
  const page = await visitor
    .visit(`/tags/${secret}/works`)
    .finally(() => site.db.read.query('ALTER TABLE tags RENAME COLUMN away TO nameKey'));
  expect([page.status, page.html.includes('nameKey')]).toEqual([500, false]);
  await site.whileFrozen('search', browse);
  await site.whileDead('web-people-1', () => site.whileDead('web-people-2', browse));
  await site.whileDead('mariadb', browse);

  // Every file but the database's own and the search index, which hold what was posted.
  const written = readdirSync(site.folder.root, { recursive: true, encoding: 'utf8' })
    .filter((name) => !/^(mariadb|search\/(data|modules))\b/.test(name) && statSync(site.folder.path(name)).isFile())
    .map((name) => ({ name, text: readFileSync(site.folder.path(name), 'latin1') }));
  expect(written.map(({ text }) => text).join('')).toContain('"route":"GET /tags/:tag/works"');
  const [cookie] = await visitor.cookies.getCookies(site.url);
  for (const trace of [secret, visitor.address, cookie.value])
    expect(written.filter(({ text }) => text.includes(trace)).map(({ name }) => name)).toEqual([]);
});

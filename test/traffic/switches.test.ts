import { Redis } from 'ioredis';
import { afterEach, describe, expect, it } from 'vitest';
import { DatabaseFlagStore, FLAGS, ON, RedisFlagStore } from '#platform/flags';
import { setMaintenanceMode } from '#platform/maintenance';
import { PAST_THE_CACHE, REQUIRED_WORK_FIELDS, given, searchPath, site, unique } from '../support/index.js';

const stored = new DatabaseFlagStore(site.db);

/** What both web processes answer. */
async function answers(path, read = (page) => page.status, visitor = site.guest()) {
  const pages = await Promise.all(
    Array.from({ length: 4 }, () => visitor.send('GET', path, visitor.page ? {} : PAST_THE_CACHE)),
  );
  return [...new Set(pages.map(read))];
}

async function withRedis(work) {
  const redis = new Redis(site.config.redisUrl('flags'));
  return work(redis).finally(() => redis.disconnect());
}

/** Quicker than the command, for tests that are not about it. */
const switchTo = (percent, ...names) =>
  withRedis((redis) =>
    Promise.all(names.map((name) => new RedisFlagStore(redis).write(name, { ...ON, percent, changedAt: Date.now() }))),
  );

afterEach(async () => {
  setMaintenanceMode(site.folder, 'off');
  await switchTo(100, ...Object.keys(FLAGS));
  // Each process notices in its own time, and these are served by different pools.
  for (const path of ['/works/search', '/signup']) await expect.poll(() => answers(path)).toEqual([200]);
});

describe('a flag', () => {
  it('sheds each costly feature, and reading goes on', async () => {
    const work = await given.work({ chapters: 2 });
    const costly = [
      searchPath(work.title),
      `/tags/${work.fandoms}/works`,
      `${work.path}?view_full_work=true`,
      '/signup',
    ];
    const hasFacets = (page) => page.$('.fandom-list').length > 0;
    expect(await answers('/', hasFacets)).toEqual([true]);

    await switchTo(0, 'facets', 'work-search', 'tag-listings', 'entire-work', 'sign-ups');
    for (const path of costly)
      await expect
        .poll(() => answers(path, (page) => `${page.status} ${page.headers['retry-after']}`))
        .toEqual(['503 300']);
    for (const path of ['/', `/users/${work.creator.username}`])
      expect(await answers(path, (page) => hasFacets(page) || page.status)).toEqual([200]);
    expect(await answers(work.chapters[1].path)).toEqual([200]);
  });

  it('is no outage to nginx, which would serve its old copy of an entire work', async () => {
    const work = await given.work({ chapters: 2 });
    const [path, member] = [`${work.path}?view_full_work=true`, await site.logInAs(work.creator)];
    await expect.poll(() => answers(path)).toEqual([200]);
    expect((await site.guest().visit(path)).status).toBe(200);
    await switchTo(0, 'entire-work');
    await expect.poll(() => answers(path)).toEqual([503]);
    site.expireGuestPages();
    for (const visitor of [site.guest(), member]) {
      await expect.poll(async () => (await visitor.visit(path)).text).toContain('switched off');
      expect(visitor.page.status).toBe(503);
    }
  });

  it('can be on for named members alone', async () => {
    const [chosen, other] = [await given.user(), await given.user()];
    const { stdout } = await site.command('flags', 'set', 'Work_Search', '--members', chosen.username.toUpperCase());
    expect(stdout).toBe(`work-search is on for ${chosen.username}.\n`);
    await expect.poll(() => answers('/works/search')).toEqual([503]);
    expect(await answers('/works/search', undefined, await site.logInAs(chosen))).toEqual([200]);
    expect(await answers('/works/search', undefined, await site.logInAs(other))).toEqual([503]);
  });

  it('can be on for a percentage, and every guest still gets the same page', async () => {
    await site.command('flags', 'set', 'work-search', '50%');
    const each = async () =>
      (await Promise.all(Array.from({ length: 12 }, (_, page) => answers(`/works/search?${page}`)))).map(String);
    await expect.poll(async () => new Set(await each())).toEqual(new Set(['200', '503']));
    expect(JSON.parse((await site.command('flags', '--json')).stdout)).toContainEqual(
      expect.objectContaining({ name: 'work-search', percent: 50 }),
    );
  });

  it.each([
    [['facets', '50'], 'a whole percentage with its sign'],
    [['facet', 'off'], 'Choose from: facets,'],
    [['jobs-mail', '50%'], 'can only be on or off'],
    [['facets', '--members', 'nobody_at_all'], 'There is no member named nobody_at_all'],
  ])('is left alone by %j', async (args, message) => {
    expect(await site.command('flags', 'set', ...args)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(message),
    });
  });

  it('is switched while MariaDB is frozen, is stored afterwards, and outlives an emptied Redis', async () => {
    await site.whileFrozen('mariadb', async () => {
      expect(await site.command('flags', 'set', 'sign-ups', 'off')).toMatchObject({
        status: 0,
        stderr: expect.stringContaining('MariaDB did not answer'),
      });
      await expect.poll(() => answers('/signup', (page) => page.headers['x-keepsake-refusal'])).toEqual(['flag-off']);
    });
    await expect.poll(async () => (await stored.read())['sign-ups']?.percent).toBe(0);

    await site.kill('redis-flags', 'web-people-1', 'web-people-2', 'web-costly-1', 'web-robots-1', 'worker');
    expect(await answers('/signup')).toEqual([503]);
    await expect.poll(() => withRedis((redis) => redis.hget('flags', 'sign-ups'))).toContain('"percent":0');
  });

  it('is switched while its Redis is frozen', async () => {
    await site.whileFrozen('redis-flags', async () => {
      expect((await site.command('flags', 'set', 'work-search', 'off')).status).toBe(0);
      await expect.poll(() => answers('/works/search')).toEqual([503]);
    });
  });
});

/** Asks for mail and posts a work. */
async function makeJobs() {
  const user = await given.user();
  await site.guest('127.201.0.1').post('/users/password', { 'user[email]': user.email });
  const work = await given.work();
  return {
    mails: async () => (await site.mailTo(user)).length,
    found: async () => (await site.guest('127.201.0.1').visit(searchPath(work.title))).listed.length,
  };
}

it('pauses one job queue while the others run, and loses none of its jobs', async () => {
  await site.command('flags', 'pause', 'mail');
  // A new worker has the flag from its start, so there is no need to wait for the old one to notice.
  await site.kill('worker');
  const { mails, found } = await makeJobs();
  await expect.poll(found).toBe(1);
  expect(await mails()).toBe(0);
  await site.command('flags', 'resume', 'mail');
  await expect.poll(mails).toBe(1);
});

describe('maintenance', () => {
  it('closes the site with every database frozen, even its cached pages', async () => {
    const work = await given.work();
    await site.guest().visit(work.path);
    const frozen = ['mariadb', 'redis-flags', 'redis-jobs', 'redis-limits', 'memcached', 'search'];
    const closeAndLook = async () => {
      expect((await site.command('maintenance', 'on')).status).toBe(0);
      const page = await site.guest().visit(work.path);
      expect([page.status, page.headers['retry-after'], page.text]).toEqual([
        503,
        '300',
        expect.stringContaining('closed for maintenance'),
      ]);
      expect((await site.guest().send('GET', page.$('link[rel=stylesheet]').attr('href'))).status).toBe(200);
    };
    await frozen.reduce((inner, name) => () => site.whileFrozen(name, inner), closeAndLook)();
    await site.command('maintenance', 'OFF');
    expect((await site.guest().visit(work.path)).status).toBe(200);
  });

  it('lets the safelist through, and pauses the worker', async () => {
    await site.settle();
    await site.withTraffic({ safelist: ['127.201.0.0/24'] }, async () => {
      setMaintenanceMode(site.folder, 'on');
      const { mails, found } = await makeJobs();
      const volunteer = site.guest('127.201.0.2');
      expect((await volunteer.logIn(await given.user())).textOf('#maintenance')).toContain('safelist');
      // A new worker, given the time to start, has done none of it.
      await site.kill('worker');
      expect([await mails(), await found(), (await site.guest().visit('/')).status]).toEqual([0, 0, 503]);

      setMaintenanceMode(site.folder, 'off');
      await site.settle();
      expect([await mails(), await found()]).toEqual([1, 1]);
    });
  });

  it('that is read-only lets people read and log in, and keeps a refused form to be sent again', async () => {
    const [work, title] = [await given.work(), unique('Patient')];
    await site.command('maintenance', 'readonly');
    const author = await site.logInAs(work.creator);
    expect((await site.guest().visit(work.path)).status).toBe(200);
    expect((await author.visit('/works/new')).textOf('#maintenance')).toContain('read-only');

    const refused = await author.submit('Post', { ...REQUIRED_WORK_FIELDS, 'work[title]': title });
    expect([refused.status, refused.headers['retry-after'], refused.textOf('textarea')]).toEqual([
      503,
      '300',
      'The ferry was late again.',
    ]);
    expect((await site.guest().visit('/users/activate/any')).status).toBe(503);
    expect(await site.db.read.query('SELECT id FROM works WHERE title = ?', [title])).toEqual([]);

    setMaintenanceMode(site.folder, 'off');
    const posted = await author.submit('Send it again');
    expect([posted.textOf('h2.title'), posted.text]).toEqual([title, expect.stringContaining('Your work is posted')]);
  });
});

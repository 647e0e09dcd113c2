import { existsSync, readFileSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { SiteTotals, roundedDown } from '#archive/counts';
import { WorkDeletion } from '#archive/works';
import { useBrowser } from '../support/browser.js';
import { PAST_THE_CACHE, given, site, today, unique } from '../support/index.js';

const newPage = useBrowser();
const hit = (work, visitor = site.guest(), headers = {}) => visitor.send('POST', `${work.path}/hit_count`, { headers });
const hitsShown = async (work) => (await site.guest().send('GET', work.path, PAST_THE_CACHE)).textOf('dd.hits');
const daysOf = (work) =>
  site.db.read.query(
    'SELECT CAST(day AS CHAR) AS day, hits, downloads FROM work_daily_counts WHERE workId = ? ORDER BY day',
    [work.id],
  );
const allTakenIn = () => expect.poll(() => readdirSync(site.folder.path('counts'))).toEqual([]);

/** As if nginx had logged these lines, and the worker had moved the file aside. */
function giveBatch(kind, text) {
  const name = `${kind}.${unique()}.batch`;
  writeFileSync(site.folder.path('batch'), text);
  renameSync(site.folder.path('batch'), site.folder.path('counts', name));
  return name;
}

it('counts each visitor once, and no crawler, other site or draft', async () => {
  const [work, draft, reader] = [await given.work(), await given.work({ draft: true }), site.guest()];
  const replies = [
    await hit(work, site.guest(), { 'user-agent': 'Googlebot' }),
    await hit(work, site.guest(), { 'sec-fetch-site': 'cross-site' }),
    await hit(draft),
    await hit({ path: '/works/999999999999' }),
    await hit(work, reader),
    await hit({ path: `/works/00${work.id}` }, reader),
    await hit(work),
  ];
  expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([204]));
  expect((await reader.send('GET', `${work.path}/hit_count`)).status).toBe(405);
  await expect.poll(() => hitsShown(work)).toBe('2');
  await allTakenIn();
  expect([await daysOf(work), await daysOf(draft)]).toEqual([[{ day: today(), hits: 2, downloads: 0 }], []]);
});

it('counts while the application is down, logging only the day and the work', async () => {
  const work = await given.work();
  await allTakenIn();
  const countAndLook = async () => {
    expect((await hit(work)).status).toBe(204);
    const log = site.folder.path('counts/hits.log');
    await expect.poll(() => existsSync(log) && readFileSync(log, 'utf8')).toBe(`${today()} ${work.id}\n`);
  };
  await ['worker', 'web-people-1', 'web-people-2', 'mariadb'].reduce(
    (inner, name) => () => site.whileFrozen(name, inner),
    countAndLook,
  )();
  await expect.poll(() => hitsShown(work)).toBe('1');
});

it('neither loses nor repeats a count when the worker is killed in the middle of a batch', async () => {
  const [first, blocked] = [await given.work(), await given.work()];
  const lines = (work) => `2026-01-01 ${work.id}\n2026-01-02 ${work.id}\n`.repeat(10_000);
  await site.db.transaction(async (tx) => {
    // The worker gets as far as this work, and waits with its transaction open.
    await tx.query('INSERT INTO work_counters (workId) VALUES (?)', [blocked.id]);
    const name = giveBatch('hits', lines(first) + lines(blocked) + lines(first));
    const waiting =
      "SELECT 1 FROM information_schema.processlist WHERE info LIKE 'INSERT INTO work_counters%' AND time_ms > 300";
    await expect.poll(() => site.db.read.query(waiting)).toHaveLength(1);
    expect(
      (await site.db.read.query('SELECT takenBytes FROM count_batches WHERE name = ?', [name]))[0].takenBytes,
    ).toBeGreaterThan(0);
    await site.kill('worker');
  });
  await allTakenIn();
  expect([await hitsShown(first), await hitsShown(blocked), (await daysOf(first)).map(({ hits }) => hits)]).toEqual([
    '40,000',
    '20,000',
    [20_000, 20_000],
  ]);
});

it('does not count a batch again if its file outlives its last transaction', async () => {
  const work = await given.work();
  const name = giveBatch('downloads', `2026-01-01 ${work.id}\n`);
  await allTakenIn();
  writeFileSync(site.folder.path('counts', name), `2026-01-01 ${work.id}\n`);
  await allTakenIn();
  expect(await daysOf(work)).toEqual([{ day: '2026-01-01', hits: 0, downloads: 1 }]);
});

it('keeps hits while counts are paused, and recounts totals from the days', async () => {
  const work = await given.work();
  await site.command('counts', 'pause');
  await site.kill('worker');
  await hit(work);
  await site.db.read.query('INSERT INTO work_counters (workId, hits) VALUES (?, 500)', [work.id]);
  expect((await site.command('counts', 'recount')).stdout).toMatch(/Corrected: [1-9]/);
  expect(await hitsShown(work)).toBe('0');

  await site.command('counts', 'resume');
  await expect.poll(() => hitsShown(work)).toBe('1');
  expect((await site.command('counts', 'recount')).stdout).toContain('Corrected: 0.');

  await site.app.get(WorkDeletion).delete(work.creator, work.id);
  await site.settle();
  expect(await daysOf(work)).toEqual([]);
});

it('shows rounded totals on the home page, without the works that a guest cannot see', async () => {
  for (const states of [{}, { restricted: true }, { draft: true }]) await given.work(states);
  await site.app.get(SiteTotals).count();
  const listed =
    'SELECT COUNT(*) AS members, SUM(NOT restricted) AS guests FROM works WHERE NOT (draft OR hidden OR unrevealed OR deleted)';
  const [{ members, guests }] = await site.db.read.query(listed);
  expect(await site.db.read.query('SELECT works, worksForGuests FROM site_totals')).toEqual([
    { works: Number(members), worksForGuests: Number(guests) },
  ]);
  expect((await site.guest().send('GET', '/', PAST_THE_CACHE)).textOf('.totals')).toMatch(
    new RegExp(
      `^About ${roundedDown(Number(guests)).toLocaleString('en')} works? in [\\d,]+ fandoms?, and [\\d,]+ members\\.$`,
    ),
  );
});

it('has a browser send one hit a day for a work, and none from its gate or its creator', async () => {
  const work = await given.work({ chapters: 2, rating: 'Mature' });
  const { page, problems } = await newPage();
  const sent = [];
  page.on(
    'request',
    (request) => request.method() === 'POST' && request.url().endsWith('/hit_count') && sent.push(request),
  );

  await page.goto(work.path);
  expect(sent).toHaveLength(0);
  for (const path of [`${work.path}?view_adult=true`, work.chapters[1].path]) await page.goto(path);
  expect(sent).toHaveLength(1);
  await expect.poll(() => daysOf(work)).toMatchObject([{ hits: 1 }]);

  await page.clock.setFixedTime(Date.now() + 86_400_000);
  await page.reload();
  await expect.poll(() => sent).toHaveLength(2);
  expect(problems).toEqual([]);
  expect((await (await site.logInAs(work.creator)).visit(`${work.path}?view_adult=true`)).html).not.toContain(
    'hit_count',
  );
});

it('does not bring back a guest’s page when someone who has logged in presses Back', async () => {
  const work = await given.work();
  const { page } = await newPage();
  await page.goto(work.path);
  await page.getByRole('link', { name: 'Log in', exact: true }).click();
  await page.getByLabel('Username or email').fill(work.creator.username);
  await page.getByLabel('Password').fill(work.creator.password);
  await page.keyboard.press('Enter');
  await page.getByText('You are logged in').waitFor();
  await page.evaluate(() => history.go(-2));
  await page.getByText('You are logged in').waitFor({ state: 'detached' });
  await page.getByRole('link', { name: 'Edit work' }).waitFor();
  expect(new URL(page.url()).pathname).toBe(work.path);
});

import { existsSync, renameSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { ChapterPosting } from '#archive/posting';
import { WorkDeletion } from '#archive/works';
import { PAST_THE_CACHE, given, searchPath, site, unique } from '../support/index.js';
import { expireGuestPages, keptPages } from '../support/page-cache.js';

const get = (path, options?) => site.guest().send('GET', path, options);
const copiesOf = (path) => keptPages(site.folder).filter(({ key }) => key.endsWith(` ${path}`));

it('keeps one compressed copy of a page, for clients of every kind', async () => {
  const { path, title } = await given.work();
  const pages = [];
  for (const encoding of ['identity', 'gzip, deflate, br', 'gzip', 'br'])
    pages.push(await get(path, { headers: { 'accept-encoding': encoding } }));
  expect(pages.map(({ cache, headers }) => [cache, headers['content-encoding']])).toEqual([
    ['MISS', undefined],
    ['HIT', 'gzip'],
    ['HIT', 'gzip'],
    ['HIT', undefined],
  ]);
  expect(pages[3].text).toContain(title);
  expect(pages[3].headers).toMatchObject({
    'cache-control': 'private, no-cache',
    vary: expect.stringContaining('Cookie'),
  });

  const [{ stored }, ...others] = copiesOf(path);
  expect([
    gunzipSync(
      Buffer.from(stored.slice(stored.indexOf('\r\n\r\n', stored.indexOf('HTTP/1.1')) + 4), 'latin1'),
    ).toString(),
    others,
  ]).toEqual([pages[0].html, []]);
});

it('revalidates a work’s page with one query, and shows an edit once the page has run out', async () => {
  const work = await given.work({ chapters: 2 });
  const { path } = work.chapters[1];
  const { etag } = (await get(path)).headers;
  site.expireGuestPages();
  expect([(await get(path)).cache, (await get(path)).cache]).toEqual(['REVALIDATED', 'HIT']);
  const unchanged = await get(path, { headers: { ...PAST_THE_CACHE.headers, 'if-none-match': etag } });
  expect([unchanged.status, unchanged.cost.sql]).toEqual([304, 1]);

  const author = await site.logInAs(work.creator);
  await author.visit(`${path}/edit`);
  expect((await author.submit('Save changes', { 'chapter[content]': 'Rewritten.' })).text).toContain('Rewritten.');
  expect((await get(path)).text).not.toContain('Rewritten.');
  site.expireGuestPages();
  expect((await get(path)).text).toContain('Rewritten.');
});

it('revalidates a list by its content', async () => {
  const { creator } = await given.work();
  const path = `/users/${creator.username}/works`;
  await get(path);
  site.expireGuestPages();
  expect((await get(path)).cache).toBe('REVALIDATED');
  await given.work({ creator });
  site.expireGuestPages();
  expect((await get(path)).listed).toHaveLength(2);
});

it('neither gives a member a guest’s page, nor a guest a member’s', async () => {
  const work = await given.work();
  const author = await site.logInAs(work.creator);
  for (const _round of [1, 2]) {
    expect((await author.visit(work.path)).text).toContain('Edit work');
    expect((await get(work.path)).html).not.toMatch(/Edit work|logged-in/);
  }
});

it('keeps the adult gate and the text behind it apart', async () => {
  const { path, chapters } = await given.work({ rating: 'Explicit' });
  const [adult, other] = [site.guest(), site.guest()];
  for (const guest of [adult, site.guest()])
    expect((await guest.visit(`${path}?view_adult=true`)).headers['set-cookie']).toHaveLength(1);
  for (const cache of ['MISS', 'HIT']) {
    const [shown, gated] = [await adult.visit(path), await other.visit(path)];
    expect([
      shown.cache,
      shown.text.includes(chapters[0].content),
      gated.cache,
      gated.text.includes(chapters[0].content),
    ]).toEqual([cache, true, cache, false]);
  }
});

it('takes a guest past the cache after their own write, and keeps their message from others', async () => {
  await get('/users/login');
  const guest = site.guest();
  expect((await guest.visit('/users/activate/unknown')).text).toContain('That link has been used');
  expect((await get('/users/login')).text).not.toContain('That link');
  await guest.post('/users/password', { 'user[email]': `${unique()}@example.com` });
  expect((await guest.visit('/users/login')).cache).toBe('BYPASS');
});

it('never writes typed text to the disk', async () => {
  const secret = unique('secret');
  for (const path of [
    searchPath(secret),
    `/?q=${secret}`,
    `/tags/${secret}/works`,
    `/${secret}`,
    `/users/login?return_to=/${secret}`,
  ])
    await get(path);
  expect(keptPages(site.folder).filter(({ stored }) => stored.includes(secret))).toEqual([]);
});

describe('a concealed work', () => {
  const CONCEALMENTS = {
    'restricted by its author': async (work) => {
      const author = await site.logInAs(work.creator);
      await author.visit(`${work.path}/edit`);
      await author.submit('Save changes', { 'work[restricted]': '1' });
    },
    hidden: (work) => given.states(work, { hidden: true }),
    anonymous: (work) => given.states(work, { anonymous: true }),
    unrevealed: (work) => given.states(work, { unrevealed: true }),
    deleted: (work) => site.app.get(WorkDeletion).delete(work.creator, work.id),
    'with a chapter deleted': (work) => site.app.get(ChapterPosting).delete(work.creator, work.id, work.chapters[1].id),
  };
  const addressesOf = ({ id, path, chapters: [, second] }) => [
    second.path,
    `${second.path}/`,
    `${second.path}?page=2`,
    `/works/00${id}/chapters/${second.id}`,
    `/%77orks/${id}/chapters/${second.id}`,
    `${path}?view_full_work=true`,
  ];
  /** The old page has both the byline and the second chapter. */
  const showsOldPage = (work, { html }) =>
    html.includes(work.creator.username) && html.includes(work.chapters[1].content);

  it('leaves the cache at once and stays out while MariaDB is dead, when other works are still served', async () => {
    const kept = await given.work({ chapters: 2 });
    const [member, concealed] = [await site.logInAs(await given.user()), []];
    for (const path of addressesOf(kept)) await get(path);
    // With the worker frozen, it is the request itself that must put the marker.
    await site.whileFrozen('worker', async () => {
      for (const [how, conceal] of Object.entries(CONCEALMENTS)) {
        const work = await given.work({ chapters: 2 });
        for (const path of addressesOf(work))
          expect([showsOldPage(work, await get(path)), (await get(path)).cache], path).toEqual([true, 'HIT']);
        await conceal(work);
        for (const path of addressesOf(work)) expect(showsOldPage(work, await get(path)), `${how} ${path}`).toBe(false);
        concealed.push(work);
      }
    });
    await get(`/users/${concealed[0].creator.username}`);

    site.expireGuestPages();
    await site.whileDead('mariadb', async () => {
      for (const visitor of [site.guest(), member]) {
        for (const path of addressesOf(kept))
          expect(showsOldPage(kept, await visitor.send('GET', path)), path).toBe(true);
        for (const path of [...concealed.flatMap(addressesOf), `/users/${concealed[0].creator.username}`]) {
          const { status, headers } = await visitor.send('GET', path);
          expect([status, headers['retry-after']], path).toEqual([503, '5']);
        }
      }
    });
    expect((await member.visit(kept.chapters[1].path)).$('body').attr('class')).toBe('logged-in');
  });

  it('gets its marker from the worker if nginx could not take it from the request', async () => {
    const [work, markers] = [await given.work(), site.folder.path('nginx/markers')];
    renameSync(markers, `${markers}-away`);
    try {
      await given.states(work, { hidden: true });
      expect(existsSync(`${markers}-away/${work.id}`)).toBe(false);
    } finally {
      renameSync(`${markers}-away`, markers);
    }
    await site.settle();
    expect(existsSync(`${markers}/${work.id}`)).toBe(true);
  });
});

it('lets one guest revalidate a page that is about to run out, and gives it to the others meanwhile', async () => {
  const { path } = await given.work();
  const statusOf = async () => (await site.guest().send('GET', `${path}/navigate`)).headers['x-cache-status'];
  await statusOf();
  const statuses = [];
  const asking = await site.db.transaction(async (tx) => {
    // The lock holds up the one that is let through.
    await tx.query('LOCK TABLES work_counters WRITE');
    expireGuestPages(site.folder, Math.floor(Date.now() / 1000) - 1);
    const all = Array.from({ length: 5 }, async () => statuses.push(await statusOf()));
    try {
      await expect.poll(() => statuses).toEqual(Array(4).fill('UPDATING'));
    } finally {
      await tx.query('UNLOCK TABLES');
    }
    return { all };
  });
  await Promise.all(asking.all);
  expect(statuses[4]).toBe('REVALIDATED');
});

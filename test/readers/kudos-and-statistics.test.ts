import { expect, it } from 'vitest';
import { FigureChanges, WorkCounts } from '#archive/counts';
import { given, searchPath, site, today, unique } from '../support/index.js';
import { Kudos } from '#archive/kudos';
import { Signatures } from '#platform/credentials';
import { visitorNetworkOf } from '#platform/traffic';

const give = (visitor, work, path = '/kudos.js') =>
  visitor.post(path, { 'kudo[commentable_id]': work.id, 'kudo[commentable_type]': 'Work' });
const twenty = (send) => Promise.all(Array.from({ length: 20 }, send));

it('makes one kudos, one bookmark and one subscription of twenty sent at once', async () => {
  const [work, reader, guest] = [await given.work(), await given.reader(), site.guest()];
  for (const [visitor, field] of [
    [reader, 'user_id'],
    [guest, 'ip_address'],
  ]) {
    const replies = await twenty(() => give(visitor, work));
    expect(replies.filter(({ status }) => status === 201)).toHaveLength(1);
    expect(JSON.parse(replies.find(({ status }) => status === 422).html)).toEqual({
      error_message: expect.any(String),
      errors: { [field]: [expect.any(String)] },
    });
  }
  const others = [
    ...(await twenty((_, key) =>
      reader.post(`${work.path}/bookmarks`, { 'bookmark[tag_string]': 'Once', submission_key: key }),
    )),
    ...(await twenty(() =>
      reader.post(`${reader.account.path}/subscriptions`, {
        'subscription[subscribable_id]': work.id,
        'subscription[subscribable_type]': 'Work',
      }),
    )),
  ];
  expect(new Set(others.map(({ status }) => status))).toEqual(new Set([302]));

  const page = await reader.visit(work.path);
  expect(['dd.kudos', 'dd.bookmarks', 'p.kudos'].map((part) => page.textOf(part))).toEqual([
    '2',
    '1',
    `Kudos from ${reader.account.username}, as well as 1 guest`,
  ]);
  const statistics = await (await site.logInAs(work.creator)).visit(`${work.creator.path}/stats`);
  expect(statistics.textsOf('.totals :is(dd.kudos, dd.allBookmarks, dd.subscriptions)')).toEqual(['2', '1', '1']);
  const stored = await site.db.read.query('SELECT * FROM kudos, guest_kudos_marks WHERE workId = ?', [work.id]);
  expect(JSON.stringify(stored)).not.toContain(guest.address);
});

it('refuses kudos from creators, admins, official and archivist accounts, and guests on a members-only work', async () => {
  const work = await given.work({ restricted: true });
  const refused = [
    await site.logInAs(work.creator),
    await site.logInAsAdmin(await given.admin()),
    await given.reader({ roles: ['official'] }),
    await given.reader({ roles: ['archivist'] }),
    site.guest(),
  ];
  for (const visitor of refused) expect((await give(visitor, work)).status).toBe(422);
  const reader = await given.reader();
  await reader.visit(work.path);
  expect((await reader.submit('Kudos ♥')).textOf('dd.kudos')).toBe('1');
});

it('names the newest fifty, lists them all on a page, and mails each creator one digest', async () => {
  const [work, quiet] = [
    await given.work(),
    await given.work({ creator: await given.user({ preferences: { kudosMail: false } }) }),
  ];
  const second = await given.work({ creator: work.creator });
  await site.round('kudos');
  const ids = await given.accounts(51);
  await site.db.read.query(
    'INSERT INTO kudos (workId, userId, isGuest) SELECT ?, id, FALSE FROM users WHERE id IN (?)',
    [work.id, ids],
  );
  await site.app.get(WorkCounts).recount(() => {});
  const reader = await given.reader();
  for (const one of [work, second, quiet]) await give(reader, one);

  const page = await reader.visit(work.path);
  expect([page.$('p.kudos a[href^="/users/"]').length, page.textOf('p.kudos')]).toEqual([
    50,
    expect.stringMatching(`^Kudos from ${reader.account.username}, .* 2 more members$`),
  ]);
  expect((await reader.click('2 more members')).$('p.kudos a')).toHaveLength(52);
  await site.round('kudos');
  await site.round('kudos');
  expect((await site.mailTo(work.creator)).map(({ text }) => text)).toEqual([
    expect.stringMatching(`${work.title}[^]*2\\s+more\\s+members[^]*${second.title}`),
  ]);
  expect(await site.mailTo(quiet.creator)).toEqual([]);
});

it('sorts and filters a search by feedback', async () => {
  const title = unique();
  const [liked, plain] = [await given.work({ title }), await given.work({ title })];
  await give(site.guest(), liked);
  await given.comment(await given.user(), liked);
  await site.app.get(FigureChanges).addUp();
  await site.app.get(WorkCounts).schedules[0].run();
  await site.settle();
  const found = async (words) => (await site.guest().visit(searchPath(`${title} ${words}`))).listed;
  expect([await found('sort:kudos'), await found('comments:1'), await found('kudos<1')]).toEqual([
    [liked.id, plain.id],
    [liked.id],
    [plain.id],
  ]);
});

it('totals a creator’s works, by year and over time, as a page and as CSV, until they hide all numbers', async () => {
  const [creator, reader] = [await given.reader(), await given.reader()];
  const words = (count) => 'word '.repeat(count);
  const chapters = [{ content: words(100) }, { content: words(50), publishedOn: ['2021', '1', '5'] }];
  const crossover = await given.work({
    creator: creator.account,
    title: '=Cross; "over"',
    fandoms: 'Alpha Stats, Beta Stats',
    backdated: true,
    publishedOn: ['2020', '12', '5'],
    chapters,
  });
  const other = await given.work({ creator: creator.account, fandoms: 'Beta Stats', content: words(10) });
  await given.work({ creator: creator.account, draft: true });
  const hits = [
    { workId: other.id, day: today(), count: 7 },
    { workId: crossover.id, day: '2021-02-03', count: 3 },
  ];
  await site.db.transaction((tx) => site.app.get(WorkCounts).add(tx, 'hits', hits));
  await give(reader, crossover);
  await given.comment(creator.account, await given.comment(reader.account, crossover));
  await reader.post(`${crossover.path}/bookmarks`, { 'bookmark[private]': '1' });
  await reader.post(`${reader.account.path}/subscriptions`, {
    'subscription[subscribable_id]': creator.account.id,
    'subscription[subscribable_type]': 'User',
  });
  await expect.poll(() => site.db.read.query('SELECT id FROM figure_changes')).toEqual([]);

  const path = `${creator.account.path}/stats`;
  const page = await creator.visit(path);
  expect(page.textsOf('.totals dd')).toEqual(['1', '10', '1', '1', '1', '0', '160']);
  expect([page.textsOf('.scrolling caption'), page.textsOf('.first-five bdi')]).toEqual([
    ['Alpha Stats', 'Beta Stats'],
    [other.title, crossover.title],
  ]);
  expect([
    page.textOf('.timeline figcaption'),
    page.$('.timeline rect').length,
    page.html.includes(reader.account.username),
  ]).toEqual(['Hits: 7 in this period', 30, false]);
  expect(
    (await creator.submit('Show', { sort_column: 'kudos', flat_view: '1' })).textsOf('.scrolling tbody a'),
  ).toEqual([crossover.title, other.title]);
  for (const [year, count] of [
    [2020, '100'],
    [2021, '50'],
  ])
    expect((await creator.visit(`${path}?year=${year}`)).textOf('.totals dd.words')).toBe(count);
  expect((await creator.visit(`${path}/daily.csv?range=all`)).html.split('\r\n')).toEqual([
    'Day,Hits,Kudos,Comment threads,Bookmarks,Subscriptions,Downloads',
    '2021-02-03,3,0,0,0,0,0',
    `${today()},7,1,1,1,0,0`,
    '',
  ]);
  expect((await creator.visit(`${path}.csv`)).html).toContain(`\r\n"'=Cross; ""over""",`);
  expect((await reader.visit(path)).path).toBe('/');

  await creator.visit(path);
  expect((await creator.submit('Hide all numbers')).$('.totals')).toHaveLength(0);
  for (const place of [crossover.path, creator.account.path])
    expect((await creator.visit(place)).textOf('dl.stats')).not.toMatch(/Hits|Kudos|Comments/);
  expect((await reader.visit(crossover.path)).textOf('dd.kudos')).toBe('1');
});

it('forgets after thirty days that a guest left kudos, and keeps the kudos', async () => {
  const [work, guest] = [await given.work(), site.guest()];
  const give = async () => (await guest.post('/kudos.js', { 'kudo[commentable_id]': work.id })).status;
  const mark = site.app.get(Signatures).markOf('kudos', `${work.id} ${visitorNetworkOf(guest.address)}`);
  const giveAfter = async (days) => {
    await site.query('UPDATE guest_kudos_marks SET day = CURDATE() - INTERVAL ? DAY WHERE mark = ?', days, mark);
    await new Kudos(site.db, null, null).schedules[0].run();
    return give();
  };
  expect([await give(), await giveAfter(29), await giveAfter(30)]).toEqual([201, 422, 201]);
  expect((await guest.visit(work.path)).textOf('p.kudos')).toBe('Kudos from 2 guests');
});

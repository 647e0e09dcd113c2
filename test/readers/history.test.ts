import { expect, it } from 'vitest';
import { given, site, unique } from '../support/index.js';

const historyOf = (visitor, query = '') => visitor.visit(`${visitor.account.path}/readings${query}`);
const from = (work) => ({ headers: { referer: site.url + work.path } });

it('counts visits and not pages, notices a new chapter, and leaves out one’s own works', async () => {
  const [work, reader] = [await given.work({ chapters: 2 }), await given.reader()];
  await reader.visit((await given.work({ creator: reader.account })).path);
  await reader.visit(work.path);
  await reader.send('GET', work.chapters[1].path, from(work));
  expect([(await historyOf(reader)).listed, reader.page.textOf('h4.viewed')]).toEqual([
    [work.id],
    expect.stringMatching(/^Last visited: \d\d \w{3} \d{4} Visited once$/),
  ]);
  await reader.visit(work.path);
  await (
    await site.logInAs(work.creator)
  ).post(`${work.path}/chapters`, { 'chapter[content]': 'More and more words.', post_button: '1' });
  expect((await historyOf(reader)).textOf('h4.viewed')).toMatch(/chapter has been added.*Visited 2 times$/);
  expect((await (await given.reader()).visit(`${reader.account.path}/readings`)).path).toBe('/');
});

it('writes nothing to MariaDB while reading, and reads on while its Redis is away', async () => {
  const [work, reader] = [await given.work(), await given.reader()];
  const rows = () => site.db.read.query('SELECT visits FROM readings WHERE userId = ?', [reader.account.id]);
  await site.whileFrozen('worker', async () => {
    expect((await reader.visit(work.path)).cost.sql).toBeLessThanOrEqual(4);
    expect((await reader.post(`${work.path}/place`, { chapter_id: work.chapters[0].id, place: 3 })).cost.sql).toBe(1);
    expect(await rows()).toEqual([]);
  });
  await expect.poll(rows).toEqual([{ visits: 1 }]);
  await site.whileFrozen('redis-activity', async () =>
    expect([(await reader.visit(work.path)).status, (await historyOf(reader)).listed]).toEqual([200, [work.id]]),
  );
  // Every process has its connection again.
  await expect
    .poll(async () => (await Promise.all([1, 2, 3, 4].map(() => reader.visit(work.path))), (await rows())[0].visits))
    .toBeGreaterThan(8);
});

it('keeps a mark for later until Mark as Read, which a real PATCH can send', async () => {
  const [work, reader] = [await given.work(), await given.reader()];
  await reader.visit('/works');
  await reader.submit('Read later', {}, `#work_${work.id}`);
  expect((await historyOf(reader, '?show=to-read')).textOf('h4.viewed')).toContain('Not opened yet');
  const token = (await reader.visit(work.path)).$('meta[name=csrf-token]').attr('content');
  expect((await historyOf(reader, '?show=to-read')).listed).toEqual([work.id]);
  expect((await reader.send('PATCH', `${work.path}/mark_as_read`, { headers: { 'x-csrf-token': token } })).status).toBe(
    303,
  );
  expect([
    (await historyOf(reader, '?show=to-read')).listed,
    (await historyOf(reader, '?show=finished')).listed,
  ]).toEqual([[], [work.id]]);
});

it('resumes on another device, shows the status on blurbs, and hides what has been read', async () => {
  const phone = await given.reader();
  const [laptop, work] = [await site.logInAs(phone.account), await given.work({ chapters: 3 })];
  const [dropped, fresh] = [await given.work({ fandoms: work.fandoms }), await given.work({ fandoms: work.fandoms })];
  await site.settle();
  await phone.visit(dropped.path);
  await phone.submit('Dropped');
  await phone.visit(work.chapters[1].path);
  await phone.post(`${work.path}/place`, { chapter_id: work.chapters[1].id, place: 12 });
  await phone.post(`${fresh.path}/place`, { chapter_id: fresh.chapters[0].id, place: 1 });
  const place = `${work.chapters[1].path}#place-12`;
  await expect.poll(async () => (await laptop.visit(work.path)).$('#resume:not([hidden]) a').attr('href')).toBe(place);

  const list = await laptop.visit(`/tags/${work.fandoms}/works`);
  expect([list.textsOf('.own .state'), list.$('.own a').attr('href')]).toEqual([['Dropped', 'Reading'], place]);
  const filtered = async (choice) => (await laptop.submit('Show works', { 'work_search[reading]': choice })).listed;
  expect([await filtered('unread'), await filtered('unopened'), await filtered('reading')]).toEqual([
    [fresh.id, work.id],
    [fresh.id],
    [work.id],
  ]);
  await phone.post(`${work.path}/place`, { chapter_id: work.chapters[2].id, place: 1, at_end: 1 });
  await expect.poll(() => filtered('unread')).toEqual([fresh.id]);
  expect((await (await given.reader()).visit(list.path)).textsOf('.own .state')).toEqual([]);
});

it('is searched and exported through the visibility rule', async () => {
  const [reader, word] = [await given.reader(), unique()];
  const works = [];
  for (const title of [`@SUM(${word})`, 'Hidden', 'Unrevealed', 'Deleted', 'Unread'])
    works.push(await given.work({ title, summary: word }));
  for (const work of works.slice(0, 4)) await reader.visit(work.path);
  await given.states(works[1], { hidden: true });
  await given.states(works[2], { unrevealed: true });
  await (await site.logInAs(works[3].creator)).post(works[3].path, { _method: 'delete' });
  await site.settle();

  expect((await historyOf(reader)).textsOf('li.blurb > :first-child').map((text) => text.split(' by ')[0])).toEqual([
    'This work has been deleted.',
    'Mystery Work',
    works[0].title,
  ]);
  expect((await reader.submit('Search', { 'work_search[query]': word })).listed).toEqual([works[0].id]);
  const lines = (await reader.click('Export as CSV')).html.split('\r\n');
  expect(lines.map((line) => line.split(',')[0])).toEqual([
    'Title',
    '(Not available)',
    '(Not available)',
    `'@SUM(${word})`,
    '',
  ]);
});

it('is erased singly or whole, visits that are still waiting too, and stops when it is off', async () => {
  const [reader, first, later, last] = [
    await given.reader(),
    await given.work(),
    await given.work(),
    await given.work(),
  ];
  await reader.post(`${later.path}/mark_for_later`, { _method: 'patch' });
  await reader.visit(first.path);
  await historyOf(reader);
  expect((await reader.submit('Delete from History', {}, `#work_${first.id}`)).listed).toEqual([later.id]);
  await site.whileFrozen('worker', async () => {
    await reader.visit(last.path);
    await reader.visit(`${reader.account.path}/readings/confirm_clear`);
    await reader.click('Keep what is marked for later');
    expect((await reader.submit('Yes, erase it')).listed).toEqual([later.id]);
  });

  const switchTo = (value) =>
    reader.post(`${reader.account.path}/preferences`, { _method: 'put', 'preference[history]': value });
  await switchTo('0');
  expect((await reader.visit(last.path)).$('li.mark, .reading-status, [data-place-path]')).toHaveLength(0);
  expect([(await reader.visit('/works')).textsOf('.own .state'), (await historyOf(reader)).path]).toEqual([
    [],
    `${reader.account.path}/preferences`,
  ]);
  await switchTo('1');
  expect((await historyOf(reader)).listed).toEqual([later.id]);
  await reader.post(`${reader.account.path}/readings`, { _method: 'delete' });
  expect((await historyOf(reader)).listed).toEqual([]);
});

import { describe, expect, it } from 'vitest';
import { Scheduling } from '#archive/posting';
import { REQUIRED_WORK_FIELDS, given, site } from '../support/index.js';
import { storedWork } from '../support/stored.js';

describe('earlier versions', () => {
  it('are compared and restored by the work’s creators alone, and restoring loses nothing', async () => {
    const work = await given.work({ content: 'It began to rain.\n\nShe <em>ran</em> home.' });
    const path = `${work.chapters[0].path}/revisions`;
    const author = await site.logInAs(work.creator);
    await author.post(work.path, {
      _method: 'put',
      'work[chapter_attributes][content]': 'It began to rain.\n\nShe <em>walked</em> home.',
    });
    await author.post(work.path, { _method: 'put', 'work[title]': 'The text is as it was' });

    const links = (await author.visit(path)).$('.rows a');
    const page = await author.visit(links.attr('href'));
    expect([links.length, page.textsOf('.userstuff del, .userstuff ins'), page.textOf('.userstuff .hint')]).toEqual([
      1,
      ['ran', 'walked'],
      '1 paragraph is the same.',
    ]);
    for (const other of [
      await site.logInAs(await given.user()),
      await site.logInAsAdmin(await given.admin(['superadmin'])),
    ]) {
      expect([(await other.visit(path)).path, (await other.visit(page.path)).path]).toEqual(['/', '/']);
      expect((await other.post(`${page.path}/restore`)).headers.location).toBe('/');
    }

    expect((await author.submit('Restore this version')).textOf('#chapters em')).toBe('ran');
    expect((await author.visit((await author.visit(path)).$('.rows a').attr('href'))).textOf('details em')).toBe(
      'walked',
    );
  });

  it('are the newest thirty', async () => {
    const {
      creator,
      chapters: [chapter],
    } = await given.work();
    const author = await site.logInAs(creator);
    for (let count = 1; count <= 32; count++)
      await author.post(chapter.path, { _method: 'put', 'chapter[content]': `This is version ${count}.` });
    const links = (await author.visit(`${chapter.path}/revisions`)).$('.rows a');
    expect([links.length, (await author.visit(links.last().attr('href'))).textOf('details .userstuff')]).toEqual([
      30,
      'This is version 2.',
    ]);
  });
});

describe('a schedule', () => {
  const fallDue = (workId) =>
    site.db.read.query('UPDATE chapters SET postAt = NOW() - INTERVAL 3 DAY WHERE workId = ? AND postAt IS NOT NULL', [
      workId,
    ]);

  it('is in its creator’s time zone, and posts the work once however late and by however many workers', async () => {
    const author = await site.logInAs(await given.user());
    await author.visit('/works/new');
    await author.submit('Schedule…', REQUIRED_WORK_FIELDS);
    const page = await author.submit('Schedule', {
      'schedule[time]': '2098-07-01T09:30',
      'schedule[time_zone]': 'Asia/Tokyo',
    });
    const id = Number(page.path.split('/')[2]);
    expect(page.textOf('.draft')).toContain('It will be posted at 2098-07-01 09:30 (Asia/Tokyo).');
    expect(await site.db.read.query('SELECT postAt FROM chapters WHERE workId = ?', [id])).toEqual([
      { postAt: new Date('2098-07-01T00:30Z') },
    ]);
    expect((await site.guest().visit(page.path)).path).toContain('/users/login');

    await fallDue(id);
    await Promise.all([1, 2, 3].map(() => site.app.get(Scheduling).postDue()));
    expect(await site.db.read.query('SELECT draft, majorVersion FROM works WHERE id = ?', [id])).toEqual([
      { draft: false, majorVersion: 1 },
    ]);
  });

  it('has the worker post one chapter and no other, unless it is cancelled', async () => {
    const work = await given.work({ chapters: [{}, { draft: true }, { draft: true }, { draft: true }] });
    const author = await site.logInAs(work.creator);
    for (const { path } of work.chapters.slice(1, 3))
      await author.post(`${path}/schedule`, { _method: 'put', 'schedule[time]': '2098/7/1 9:30' });
    await author.visit(`${work.chapters[2].path}/schedule`);
    await author.submit('Cancel the schedule');
    await fallDue(work.id);
    await expect
      .poll(async () => (await storedWork(work.id)).chapters.map(({ draft }) => draft))
      .toEqual([false, false, true, true]);
  });

  it.each([
    ['2001-01-01T00:00', 'That time has passed'],
    ['01/02/2098 10:00', 'Give the year, month, day and time'],
    ['2098-03-30T02:30', 'The clocks go forward'],
  ])('refuses %s', async (time, cause) => {
    const work = await given.work({ draft: true });
    const page = await (
      await site.logInAs(work.creator)
    ).post(`${work.path}/schedule`, { _method: 'put', 'schedule[time]': time, 'schedule[time_zone]': 'europe/paris' });
    expect([page.status, page.textOf('#error')]).toEqual([422, expect.stringContaining(cause)]);
  });
});

import { expect, it } from 'vitest';
import { REQUIRED_WORK_FIELDS, given, searchPath, site, unique } from '../support/index.js';

async function seriesOf(...inputs) {
  const [creator, seriesTitle, works] = [await given.user(), unique('Cycle'), []];
  for (const input of inputs)
    works.push(await given.work({ creator, content: 'One two three four.', links: { seriesTitle }, ...input }));
  return { creator, title: seriesTitle, works, path: works[0].seriesPath, author: await site.logInAs(creator) };
}

it('is started and added to from the work’s form, and put in order', async () => {
  const {
    works: [first, second],
    path,
    title,
    author,
    creator,
  } = await seriesOf({}, {});
  await author.visit('/works/new');
  const third = await author.submit('Post', { ...REQUIRED_WORK_FIELDS, 'work[series_attributes][id]': first.seriesId });
  expect([
    third.textOf('dd.series > span.series > span.position'),
    third.$('dd.series a.previous').attr('href'),
  ]).toEqual([`Part 3 of ${title}`, second.path]);

  await author.visit(`${path}/manage`);
  expect((await author.submit('Save order', { [`positions[${second.id}]`]: 'first' })).status).toBe(422);
  await author.submit('Save order', { [`positions[${second.id}]`]: 1 });
  await author.visit(`${path}/edit`);
  const page = await author.submit('Save changes', {
    'series[title]': `${title} <again>`,
    'series[summary]': 'All <i>three</i>.',
    'series[complete]': 1,
  });
  expect([page.textOf('h2'), page.listed.slice(0, 2), page.textOf('dl.series dl.stats')]).toEqual([
    `${title} <again>`,
    [second.id, first.id],
    'Words:13 Works:3 Complete:Yes Bookmarks:0',
  ]);
  expect(page.textsOf('.blurb ul.series').map((text) => text.slice(0, 6))).toEqual(['Part 1', 'Part 2', 'Part 3']);

  await site.settle();
  expect(
    (await site.guest().visit(`${creator.path}/series`)).textsOf(
      '.series.blurb h4 a:first-child, #dashboard [aria-current]',
    ),
  ).toEqual(['Series (1)', `${title} <again>`]);
  expect((await site.guest().visit(searchPath(`${title} again`))).listed).toHaveLength(3);
});

it('shows each viewer only the works, numbers, words and tags that they may see', async () => {
  const { works, path, author, creator } = await seriesOf({}, { restricted: true }, { draft: true }, {}, {}, {});
  const [open, restricted, draft, hidden, unrevealed, last] = works;
  await given.states(hidden, { hidden: true });
  const [guest, member] = [site.guest(), await site.logInAs(await given.user())];
  expect((await guest.visit(`${creator.path}/series`)).textsOf('.fandoms a').sort()).toEqual(
    [open, unrevealed, last].map(({ fandoms }) => fandoms).sort(),
  );
  await given.states(unrevealed, { unrevealed: true });

  for (const [viewer, listed, stats] of [
    [guest, [open, last], 'Words:8 Works:3 Complete:No Bookmarks:0'],
    [member, [open, restricted, last], 'Words:12 Works:4 Complete:No Bookmarks:0'],
    [author, [open, restricted, hidden, unrevealed, last], 'Words:12 Works:4 Complete:No Bookmarks:0'],
  ]) {
    const page = await viewer.visit(path);
    expect([page.listed, page.textOf('dl.series dl.stats')]).toEqual([listed.map(({ id }) => id), stats]);
    expect([page.textOf('title'), page.$('.mystery').length]).toEqual([
      'Mystery Series | Keepsake',
      viewer === author ? 0 : 1,
    ]);
    for (const work of works.filter((each) => !listed.includes(each)))
      expect(page.html).not.toMatch(new RegExp(`${work.title}|${work.path}\\b`));
    expect((await viewer.visit(last.path)).textOf('dd.series .position')).toMatch(`Part ${listed.length} of`);
  }
  expect((await guest.visit(open.path)).$('dd.series a.next').attr('href')).toBe(last.path);
  expect((await author.visit(draft.path)).status).toBe(200);
  expect((await member.visit(`${creator.path}/series`)).textOf('h2')).toMatch(/^0 Series/);
});

it('is for members, denied or anonymous as its works are', async () => {
  const [restricted, drafts, anonymous] = [
    await seriesOf({ restricted: true }),
    await seriesOf({ draft: true }),
    await seriesOf({}, {}),
  ];
  await given.states(anonymous.works[1], { anonymous: true });
  const member = await site.logInAs(await given.user());
  expect((await site.guest().visit(restricted.path)).path).toContain('/users/login?restricted=true');
  expect([(await member.visit(drafts.path)).path, (await drafts.author.visit(drafts.path)).path]).toEqual([
    '/',
    drafts.path,
  ]);
  expect((await member.visit(anonymous.path)).textOf('dl.series > dd:first-of-type')).toBe('Anonymous');
  expect((await member.visit(anonymous.creator.path)).textOf('#dashboard')).toContain('Series (0)');
  for (const _method of ['put', 'delete'])
    expect((await member.post(anonymous.path, { _method })).headers.location).toBe('/');
  const joining = await member.post('/works', {
    ...REQUIRED_WORK_FIELDS,
    'work[series_attributes][id]': anonymous.works[0].seriesId,
  });
  expect(joining.textOf('#error')).toContain('your own series');
});

it('goes with its last work, and leaves its works when it is deleted', async () => {
  const { works, path, author } = await seriesOf({}, {});
  await author.visit(`${path}/manage`);
  await author.submit(`Remove ${works[0].title}`);
  expect((await author.visit(path)).listed).toEqual([works[1].id]);
  await author.post(works[1].path, { _method: 'delete' });
  expect((await author.visit(path)).status).toBe(404);
  await site.settle();
  expect(await site.db.read.query('SELECT id FROM series WHERE id = ?', [works[0].seriesId])).toEqual([]);

  const other = await seriesOf({});
  await other.author.visit(`${other.path}/confirm_delete`);
  await other.author.submit('Yes, delete it');
  const page = await other.author.visit(other.works[0].path);
  expect([page.status, page.$('dd.series').length]).toEqual([200, 0]);
});

it('does not name the creator of an anonymous work that has left it', async () => {
  const { works, path, author, creator } = await seriesOf({}, {});
  const hidden = await given.coCreator(works[1]);
  await site.db.read.query('INSERT INTO series_creatorships SELECT ?, id, userId FROM pseuds WHERE userId = ?', [
    works[0].seriesId,
    hidden.id,
  ]);
  await given.states(works[1], { anonymous: true });
  await author.post(works[1].path, { _method: 'delete' });
  expect((await site.guest().visit(`${path}?at-once`)).html).not.toContain(hidden.username);
  await site.settle();
  expect((await site.guest().visit(path)).textOf('dl.series > dd:first-of-type')).toBe(creator.username);
});

it('is not opened to a chapter’s guest who adds a pseud, nor by an invitation from before it was orphaned', async () => {
  const {
    works: [work],
    path,
    author,
  } = await seriesOf({});
  const guest = await given.user({ preferences: { allowCoCreation: true } });
  await author.post(work.chapters[0].path, { _method: 'put', 'chapter[author_attributes][byline]': guest.username });
  const visitor = await site.logInAs(guest);
  await visitor.click('Invitations (1)');
  await visitor.submit(`Accept ${work.title}`);
  await visitor.post(work.path, { _method: 'put', 'work[author_attributes][ids][]': (await given.pseud(guest)).id });
  expect((await visitor.visit(`${path}/edit`)).path).toBe('/');

  await author.post(path, { _method: 'put', 'series[author_attributes][byline]': guest.username });
  expect((await visitor.visit(guest.path)).textOf('#dashboard')).toContain('Invitations (1)');
  await author.post('/orphans', { work_id: work.id });
  expect((await visitor.visit(guest.path)).textOf('#dashboard')).not.toContain('Invitations');
});

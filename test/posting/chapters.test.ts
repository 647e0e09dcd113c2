import { expect, it } from 'vitest';
import { given, site, today } from '../support/index.js';

const titled = (...titles) => titles.map((title) => ({ title }));
const indexOf = async (work, visitor = site.guest()) =>
  (await afresh(visitor, `${work.path}/navigate`)).textsOf('ol.chapter.index li a');
const statsOf = async (work) =>
  (await afresh(site.guest(), work.path)).textsOf('dt.status, dd.status, dd.words, dd.chapters');

function afresh(visitor, path) {
  site.expireGuestPages();
  return visitor.visit(path);
}

async function authorAt(work, path) {
  const author = await site.logInAs(work.creator);
  await author.visit(path);
  return author;
}

it('adds a chapter to a full work, proposing room for it', async () => {
  const work = await given.work({ content: 'One two three.' });
  const author = await authorAt(work, `${work.path}/chapters/new`);
  expect(author.page.valueOf('chapter[wip_length]')).toBe('2');

  const fields = {
    'chapter[title]': 'Later',
    'chapter[summary]': 'In short.',
    'chapter[notes]': 'Before.',
    'chapter[endnotes]': 'After.',
  };
  const page = await author.submit('Post', { ...fields, 'chapter[content]': 'Four and five.' });
  expect(page.textOf('#chapter-2 h3.title')).toBe('Chapter 2: Later');
  expect(page.textsOf('#summary blockquote, #notes blockquote, #chapter_2_endnotes blockquote')).toEqual([
    'In short.',
    'Before.',
    'After.',
  ]);
  expect(await statsOf(work)).toEqual(['Completed:', today(), '6', '2/2']);
});

it('turns a plan for fewer chapters than there are into "?"', async () => {
  const work = await given.work({ chapters: 2 });
  const author = await authorAt(work, `${work.path}/chapters/new`);
  await author.submit('Save as draft', { 'chapter[content]': 'A third, in draft.', 'chapter[wip_length]': '2' });
  expect(await statsOf(work)).toEqual(['Updated:', today(), '6', '2/?']);
});

it('leaves a draft chapter out of the figures and the dates until it is posted', async () => {
  const work = await given.work({ backdated: true, publishedOn: ['2020', '1', '5'], expectedChapters: '2' });
  const author = await authorAt(work, `${work.path}/chapters/new`);
  await author.submit('Preview', { 'chapter[content]': 'Four more words here.' });
  expect(await statsOf(work)).toEqual(['Updated:', '2020-01-05', '3', '1/2']);

  const draft = author.page;
  expect((await author.visit(`${work.path}/chapters/new`)).text).toContain('already has a chapter in draft');
  await author.visit(draft.path);
  await author.submit('Post chapter');
  expect(await statsOf(work)).toEqual(['Completed:', today(), '7', '2/2']);
});

it('posts only the first chapter with a draft, unless asked for all', async () => {
  for (const [button, chapters] of [
    ['Post the first chapter only', '1/3'],
    ['Post all 3 chapters', '3/3'],
  ]) {
    const work = await given.work({ draft: true, chapters: 3 });
    const author = await authorAt(work, work.path);
    expect(author.page.textsOf('dd.words, dd.chapters')).toEqual(['9', '1/3']);
    expect((await author.submit(button)).textOf('dd.chapters')).toBe(chapters);
  }
});

it('posts a draft work and its first chapter along with any other chapter', async () => {
  const work = await given.work({ draft: true, chapters: titled('A', 'B', 'C') });
  await (await authorAt(work, `${work.chapters[2].path}/edit`)).submit('Post');
  expect(await indexOf(work)).toEqual(['1. A', '2. C']);
});

it('inserts a chapter at a position, and moves one from its own form', async () => {
  const work = await given.work({ chapters: titled('A', 'B') });
  const author = await authorAt(work, `${work.path}/chapters/new`);
  await author.submit('Post', {
    'chapter[title]': 'New',
    'chapter[position]': '1',
    'chapter[content]': 'A prologue, after all.',
  });
  expect(await indexOf(work)).toEqual(['1. New', '2. A', '3. B']);

  await author.click('Edit chapter');
  await author.submit('Save changes', { 'chapter[position]': '99' });
  expect(await indexOf(work)).toEqual(['1. A', '2. B', '3. New']);
});

it.each([
  [{ 3: 1 }, 'DABC'],
  [{ 0: 3 }, 'BCAD'],
  [{ 0: 2, 1: 1 }, 'BACD'],
  [{ 0: 4, 1: 3, 2: 2, 3: 1 }, 'DCBA'],
  [{ 0: 30, 1: 20, 2: '' }, 'CDBA'],
])('reorders by %j to %s', async (moves, order) => {
  const work = await given.work({ chapters: titled('A', 'B', 'C', 'D') });
  const author = await authorAt(work, `${work.path}/chapters/manage`);
  await author.submit(
    'Save order',
    Object.fromEntries(Object.entries(moves).map(([index, to]) => [`positions[${work.chapters[index].id}]`, to])),
  );
  expect((await indexOf(work)).map((label) => label.at(-1)).join('')).toBe(order);
});

it('names a position that is not a number, and keeps it', async () => {
  const work = await given.work({ chapters: titled('A', 'B') });
  const name = `positions[${work.chapters[1].id}]`;
  const page = await (await authorAt(work, `${work.path}/chapters/manage`)).submit('Save order', { [name]: 'first' });
  expect([page.status, page.valueOf(name)]).toEqual([422, 'first']);
  expect(page.textOf('#error')).toContain('Position of B: Give a whole number');
});

it('closes the gap and works out the figures again when a chapter is deleted', async () => {
  const work = await given.work({
    backdated: true,
    publishedOn: ['2020', '1', '5'],
    chapters: [{ title: 'A' }, { title: 'B' }, { title: 'C', publishedOn: ['2021', '6', '7'] }],
  });
  await (await authorAt(work, `${work.chapters[1].path}/confirm_delete`)).submit('Yes, delete it');

  expect(await statsOf(work)).toEqual(['Updated:', '2021-06-07', '6', '2/3']);
  expect(
    await site.db.read.query('SELECT title, position FROM chapters WHERE workId = ? ORDER BY position', [work.id]),
  ).toEqual([
    { title: 'A', position: 1 },
    { title: 'C', position: 2 },
  ]);
});

it.each([
  [[{}], 'the only chapter'],
  [[{}, { draft: true }], 'the only posted chapter'],
])('refuses to delete the first of %j', async (chapters, reason) => {
  const work = await given.work({ chapters });
  const author = await site.logInAs(work.creator);
  const reply = await author.post(work.chapters[0].path, { _method: 'delete' });
  expect((await author.visit(reply.headers.location)).textOf('.flash.error')).toContain(reason);
  expect(await indexOf(work)).toHaveLength(1);
});

it('keeps one chapter when the last two are deleted at once', async () => {
  const work = await given.work({ chapters: 2 });
  const author = await site.logInAs(work.creator);
  await Promise.all(work.chapters.map((chapter) => author.post(chapter.path, { _method: 'delete' })));
  expect(await indexOf(work)).toHaveLength(1);
});

it('raises the major version for a posted chapter and the minor for an edit', async () => {
  const work = await given.work({ chapters: 2 });
  await (await authorAt(work, `${work.chapters[1].path}/edit`)).submit('Save changes', { 'chapter[title]': 'Edited' });
  expect(await site.db.read.query('SELECT majorVersion, minorVersion FROM works WHERE id = ?', [work.id])).toEqual([
    { majorVersion: 2, minorVersion: 1 },
  ]);
});

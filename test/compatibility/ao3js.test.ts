import {
  getSeries,
  getTag,
  getUser,
  getWork,
  getWorkContent,
  getWorkWithChapters,
  searchTags,
  setFetcher,
} from '@fujocoded/ao3.js';
import { beforeAll, expect, it } from 'vitest';
import { given, site, today, unique } from '../support/index.js';
import { logInToWrangle, tagRow } from '../support/wrangling.js';

// As docs/tools.md shows. It comes before any call, since the library would otherwise ask AO3 itself.
setFetcher((url, options) => {
  const { pathname, search } = new URL(url);
  return fetch(site.url + pathname + search, options);
});

let work, second, pseud, author, fandom, character, synonym;

beforeAll(async () => {
  const [wrangler, creator, fan] = [await logInToWrangle(), await given.user(), await given.reader()];
  fandom = await wrangler.tag('fandom', { name: `Dr. ${unique('Who')} & Co` });
  character = await wrangler.tag('character', { fandom_string: fandom });
  synonym = await wrangler.tag('character', { canonical: '0', syn_string: character });
  pseud = await given.pseud(creator, 'Pen Name');
  author = { username: creator.username, pseud: 'Pen Name', anonymous: false };
  const links = { seriesTitle: 'Ferries', pseudIds: [pseud.id] };
  work = await given.work({
    creator,
    rating: 'Explicit',
    warnings: ['Choose Not To Use Archive Warnings', 'Major Character Death'],
    categories: ['F/F', 'Gen'],
    fandoms: fandom,
    relationships: 'Ann/Bea',
    characters: character,
    freeforms: 'Fluff, Angst',
    summary: 'It is <b>late</b>.',
    notes: 'First note.',
    expectedChapters: '5',
    chapters: [
      { title: 'Out', content: 'word '.repeat(1200) },
      { title: 'Back', summary: 'Home again.', endNotes: 'Last note.', content: 'The way back.' },
    ],
    links,
  });
  second = await given.work({ creator, fandoms: fandom, summary: 'Short.', links });
  await fan.post('/kudos', { 'kudo[commentable_id]': work.id, 'kudo[commentable_type]': 'Work' });
  for (const path of [work.path, work.seriesPath]) await fan.post(`${path}/bookmarks`);
  await given.comment(fan.account, work);
  await (
    await site.logInAs(creator)
  ).post(`${creator.path}/profile`, { _method: 'put', 'profile[title]': 'Hello', 'profile[about_me]': 'I write.' });
  await site.settle();
});

it('reads a work, past the adult gate', async () => {
  expect(await getWork({ workId: work.id })).toEqual({
    id: work.id,
    locked: false,
    title: work.title,
    authors: [author],
    words: 1203,
    language: 'English',
    rating: 'Explicit',
    adult: true,
    category: ['F/F', 'Gen'],
    fandoms: [fandom],
    tags: {
      warnings: ['Creator Chose Not To Use Archive Warnings', 'Major Character Death'],
      characters: [character],
      relationships: ['Ann/Bea'],
      additional: ['Fluff', 'Angst'],
    },
    publishedAt: today(),
    updatedAt: today(),
    chapters: { published: 2, total: 5 },
    chapterInfo: null,
    complete: false,
    series: [{ id: work.seriesId, name: 'Ferries', index: 1 }],
    summary: '<p>It is <b>late</b>.</p>',
    stats: { bookmarks: 1, comments: 1, hits: 0, kudos: 1 },
  });
});

it('reads its chapters, and a one-shot', async () => {
  const chapterId = work.chapters[1].id;
  expect(await getWorkWithChapters({ workId: work.id })).toMatchObject({
    title: work.title,
    authors: [author],
    chapters: work.chapters.map(({ id, title }, index) => ({
      id,
      workId: work.id,
      index: index + 1,
      title,
      publishedAt: today(),
    })),
  });
  expect((await getWork({ workId: work.id, chapterId })).chapterInfo).toEqual({
    id: chapterId,
    index: 2,
    name: 'Back',
    summary: '<p>Home again.</p>',
  });
  expect(await getWorkContent({ workId: work.id, chapterId })).toMatchObject({
    content: expect.stringContaining('<p>The way back.</p>'),
    endNotes: '<p>Last note.</p>',
  });
  expect(await getWorkContent({ workId: second.id })).toMatchObject({
    content: expect.stringContaining(second.chapters[0].content),
    summary: '<p>Short.</p>',
  });
  expect(await getWork({ workId: second.id })).toMatchObject({
    complete: true,
    updatedAt: null,
    category: null,
    series: [{ index: 2 }],
  });
});

it('knows a restricted work and an anonymous one', async () => {
  const [restricted, anonymous] = [await given.work({ restricted: true }), await given.work()];
  await given.states(anonymous, { anonymous: true });
  expect(await getWork({ workId: restricted.id })).toEqual({ id: restricted.id, locked: true });
  expect((await getWork({ workId: anonymous.id })).authors).toEqual([
    { username: 'Anonymous', pseud: 'Anonymous', anonymous: true },
  ]);
});

it('reads a series', async () => {
  expect(await getSeries({ seriesId: work.seriesId })).toMatchObject({
    name: 'Ferries',
    startedAt: today(),
    updatedAt: today(),
    authors: [author],
    words: 1206,
    bookmarks: 1,
    complete: false,
    workCount: 2,
    works: [
      {
        id: work.id,
        title: work.title,
        authors: [author],
        updatedAt: today(),
        fandoms: [fandom],
        words: 1203,
        language: 'English',
        chapters: { published: 2, total: 5 },
        complete: false,
        summary: '<p>It is <b>late</b>.</p>',
        tags: { characters: [character], relationships: ['Ann/Bea'], additional: ['Fluff', 'Angst'] },
        stats: { kudos: 1, bookmarks: 1 },
      },
      { id: second.id, complete: true },
    ],
  });
});

it('reads a user', async () => {
  expect(await getUser({ username: author.username })).toMatchObject({
    username: author.username,
    id: work.creator.id,
    pseuds: `Pen Name, ${author.username}`,
    joined: today(),
    header: 'Hello',
    works: 2,
    series: 1,
    bookmarks: 0,
    collections: 0,
    gifts: 0,
    bioHtml: '<p>I write.</p>',
  });
});

it('reads and searches tags', async () => {
  expect(await getTag({ tagName: fandom })).toMatchObject({
    id: (await tagRow(fandom)).id,
    category: 'fandom',
    canonical: true,
    canonicalName: fandom,
    childTags: expect.arrayContaining([{ tagName: character, category: 'characters' }]),
  });
  expect(await getTag({ tagName: character })).toMatchObject({
    category: 'character',
    parentTags: [fandom],
    tagsWithSameMeaning: [synonym],
  });
  expect(await getTag({ tagName: synonym })).toMatchObject({ canonical: false, canonicalName: character });
  expect(await searchTags({ tagName: character, type: 'character', wranglingStatus: 'canonical' })).toMatchObject({
    totalResults: 1,
    tags: [{ name: character, type: 'character', canonical: true, worksCount: 1 }],
  });
});

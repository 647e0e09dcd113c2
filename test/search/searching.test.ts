import fc from 'fast-check';
import { beforeAll, expect, it } from 'vitest';
import { given, searchPath, site, unique } from '../support/index.js';

const marker = unique('mark');
const found = async (words, box?) => (await site.guest().visit(searchPath(words, box))).listed;
let ferry, song;

beforeAll(async () => {
  ferry = await given.work({
    title: `The Ferryman’s Café ${marker}`,
    summary: 'A slow <em>bu</em>rn on the water',
    notes: 'Thanks to my beta',
    relationships: 'Ann/Bea',
    content: 'Only the chapter says xylophone.',
  });
  song = await given.work({
    title: `夜の歌と東京タワー ${marker}`,
    summary: 'burn it slow, said the ferryman’s wife 비가그치자',
    freeforms: 'Angst',
  });
  await site.settle();
});

it.each([
  ["FERRYMAN'S cafe", () => [ferry]],
  ['ferryman’s', () => [ferry, song]],
  ['beta', () => [ferry]],
  ['Ann/Bea -angst "slow burn"', () => [ferry]],
  ['“burn it slow”', () => [song]],
  ['-beta', () => [song]],
  ['の歌', () => [song]],
  ['京タワ', () => [song]],
  ['그치', () => [song]],
  ['歌夜', () => []],
  ['ferry', () => []],
  ['xylophone', () => []],
])('finds for %s just what it should, a title first', async (words, expected) => {
  expect(await found(`${marker} ${words}`)).toEqual(expected().map((work) => work.id));
});

it('finds by creator and by title alone', async () => {
  expect(await found(song.creator.username)).toEqual([song.id]);
  expect(await found(song.creator.username, 'creators')).toEqual([song.id]);
  expect(await found(`${marker} ferryman’s`, 'title')).toEqual([ferry.id]);
});

it('says how many it found, keeps what was typed, and says what to try', async () => {
  const words = `"><script>" ${unique()}`;
  const page = await site.guest().visit(searchPath(words));
  expect(page.$('h3.heading').first().text()).toBe('0 Found');
  expect(page.valueOf('work_search[query]')).toBe(words);
  expect(page.text).toContain('try fewer');
});

it('follows an edit', async () => {
  const [work, title] = [await given.work(), unique('New')];
  await (await site.logInAs(work.creator)).post(work.path, { _method: 'put', 'work[title]': title });
  await site.settle();
  expect([await found(work.title), await found(title)]).toEqual([[], [work.id]]);
});

it('refuses a search past its limits with a message', async () => {
  const page = await site.guest().visit(searchPath('word '.repeat(61)));
  expect([page.status, page.textOf('#error li')]).toEqual([
    422,
    'Any field: A search can have up to 60 words and 1,000 characters.',
  ]);
});

it('answers any text with works or a message, and never shows a guest a members-only work', async () => {
  const secret = await given.work({ restricted: true });
  await site.settle();
  const piece = fc.oneof(
    fc.constantFrom('restricted:true', ' OR ', '*', '"', '-', '(', '\\', '/', '_id:', secret.title),
    fc.string({ unit: 'grapheme', maxLength: 4 }),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 8 }), async (pieces) => {
      const page = await site.guest().visit(searchPath(pieces.join(' ')));
      expect(page.status).toBe(page.textOf('#error li').startsWith('Any field: At character') ? 422 : 200);
      expect(page.listed).not.toContain(secret.id);
    }),
    { seed: 1813, numRuns: 60 },
  );
});

it('finds a word in any alphabet by its start, and in capitals', async () => {
  const words = 'Οδυσσέας Þórður Ħamrun Səbinə Ɔdɛfo Ƙarfe Ŋarŋa Eʋegbe Straße Łódź Їжачок'.split(' ');
  const { id } = await given.work({ summary: `${words.join(' ')} ΛΟΓΟΣ` });
  await site.settle();
  for (const typed of [...words.map((word) => `${word}*`), 'λογος']) expect(await found(typed), typed).toEqual([id]);
});

it('takes an address of up to 8,000 bytes from a page with as long a one, and names the fault of a longer', async () => {
  const path = `${searchPath(marker)}&commit=`.padEnd(8000, 'x');
  const headers = { referer: site.url + path, cookie: `other=${'x'.repeat(4000)}` };
  expect((await site.guest().send('GET', path, { headers })).listed).toContain(ferry.id);
  const [guest, query] = [site.guest(), 'a[]=1&'.repeat(1300)];
  await guest.visit(`${searchPath(marker)}&${query}`);
  const logins = [
    await guest.click('Log in'),
    await guest.visit(`/works/new?${query}`),
    await guest.visit(`/admin/cases?${query}`),
  ];
  expect(logins.map((page) => page.valueOf('return_to'))).toEqual(['/works/search', '/works/new', '/admin/cases']);
  const refused = await site.guest().send('GET', path.padEnd(9000, 'x'));
  expect([refused.status, refused.text]).toEqual([414, expect.stringContaining('use fewer tags or words')]);
});

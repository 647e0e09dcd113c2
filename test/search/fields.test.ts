import fc from 'fast-check';
import { beforeAll, expect, it } from 'vitest';
import { given, site, unique } from '../support/index.js';
import { logInToWrangle, tagRow } from '../support/wrangling.js';

const fandom = unique('Fandom');
const [trope, spelling, stray] = [unique('Trope'), unique('spelling'), unique('stray')];
const letters = new Map();

const search = (fields, visitor = site.guest()) => {
  const pairs = Object.entries({ fandom_names: fandom, ...fields }).flatMap(([name, values]) =>
    [values].flat().map((value) => [`work_search[${name.replace('[]', '][')}]`, value]),
  );
  return visitor.visit(`/works/search?${new URLSearchParams([...pairs, ['commit', 'Search']]).toString()}`);
};
const found = async (fields) => (await search(fields)).listed.map((id) => letters.get(id)).join('');

beforeAll(async () => {
  await (await logInToWrangle()).tag('freeform', { name: trope, merger_string: spelling });
  const longAgo = new Date(Date.now() - 800 * 86_400_000).toISOString().slice(0, 10).split('-');
  const works = {
    A: {
      title: 'The Zebra',
      content: 'word '.repeat(100),
      freeforms: trope,
      categories: ['M/M', 'Gen'],
      relationships: unique(),
      summary: 'A wizard, a woman',
    },
    B: {
      title: '"an Apple"',
      content: 'word '.repeat(1000),
      freeforms: spelling,
      categories: ['M/M'],
      rating: 'Mature',
      language: 'fr',
      expectedChapters: '?',
      endNotes: 'Two women in Re:Zero',
    },
    C: {
      title: 'mango',
      content: 'word '.repeat(10),
      freeforms: `${stray} kite, green lake`,
      fandoms: `${fandom}, ${unique()}`,
      warnings: ['Major Character Death'],
      backdated: true,
      publishedOn: longAgo,
    },
  };
  for (const [letter, fields] of Object.entries(works))
    letters.set((await given.work({ fandoms: fandom, ...fields })).id, letter);
  await site.settle();
});

it.each([
  [{ complete: 'T' }, 'AC'],
  [{ complete: 'F' }, 'B'],
  [{ crossover: 'T' }, 'C'],
  [{ crossover: 'F', complete: '' }, 'AB'],
  [{ single_chapter: '1' }, 'AC'],
  [{ language_id: 'fr' }, 'B'],
  [{ title: '-zebra' }, 'BC'],
  [{ word_count: '100' }, 'A'],
  [{ word_count: '>100' }, 'B'],
  [{ word_count: '100 - 1,000' }, 'AB'],
  [{ words_from: '100', words_to: '1.000' }, 'AB'],
  [{ hits: '0', kudos_count: '<5' }, 'ABC'],
  [{ revised_at: '< 2 weeks ago' }, 'AB'],
  [{ revised_at: '> 1 Year' }, 'C'],
  [{ revised_at: '13-36 months' }, 'C'],
  [{ rating_ids: '12' }, 'B'],
  [{ 'warning_ids[]': '18' }, 'C'],
  [{ 'category_ids[]': ['23', '21'] }, 'A'],
  [{ freeform_names: trope }, 'AB'],
  [{ freeform_names: spelling }, 'B'],
  [{ other_tag_names: `lake ${stray}` }, 'C'],
  [{ excluded_tag_names: trope }, 'C'],
  [{ excluded_tag_names: `${spelling}, lake ${stray}` }, 'A'],
  [{ query: 'zebra OR mango' }, 'AC'],
  [{ query: 'NOT (zebra || mango)' }, 'B'],
  [{ query: 'wiz*' }, 'A'],
  [{ query: 'Re:Ze*' }, 'B'],
  [{ query: 'wom?n' }, 'AB'],
  [{ query: 'endnotes:wom?n' }, 'B'],
  [{ query: 'summary:zebra' }, ''],
  [{ query: `tag:${trope}` }, 'AB'],
  [{ query: 'm/m' }, 'AB'],
  [{ query: 'language_id:fr' }, 'B'],
  [{ query: 'otp:true' }, 'A'],
  [{ query: 'backdate:true' }, 'C'],
  [{ query: 'filter_ids:23 expected_number_of_chapters:1' }, 'A'],
  [{ query: 'word_count:[10 TO 100]' }, 'AC'],
  [{ query: 'words>100' }, 'B'],
  [{ query: 'words>100', word_count: '10' }, 'C'],
])('finds for %j the works %s', async (fields, expected) => {
  expect(
    Array.from(await found(fields))
      .sort()
      .join(''),
  ).toBe(expected);
});

it.each([
  [{ sort_column: 'title_to_sort_on' }, 'BCA'],
  [{ sort_column: 'word_count' }, 'BAC'],
  [{ sort_column: 'word_count', sort_direction: 'asc' }, 'CAB'],
  [{ sort_column: 'created_at' }, 'CBA'],
  [{ sort_column: 'revised_at' }, 'BAC'],
  [{ sort_column: 'hits', sort_direction: 'asc' }, 'ABC'],
  [{ query: 'sort:>words' }, 'CAB'],
  [{ query: 'sort:date posted' }, 'CBA'],
  [{ query: 'sort by:title descending' }, 'ACB'],
  [{ query: 'sort:nonsense', sort_column: 'word_count' }, 'BAC'],
])('sorts for %j as %s', async (fields, expected) => {
  expect(await found(fields)).toBe(expected);
});

it.each([
  [{ query: 'tea (rain OR' }, 'Any field: At character 11, “OR”: This needs something to search for after it.'],
  [{ query: '😀 "slow burn' }, 'Any field: At character 3, “"slow burn”: This quotation mark is never closed.'],
  [{ query: '*ing' }, 'A wildcard needs 2 letters'],
  [{ hits: 'lots' }, 'Hits: Write a number such as 100'],
  [{ revised_at: 'Tuesday' }, 'Date updated: Write a time such as'],
  [{ date_from: '2024-02-30' }, 'Updated from: Write a real date'],
  [{ language_id: 'zz' }, 'Language: Choose a language.'],
  [{ sort_column: 'restricted' }, 'Sort by: Choose from'],
])('refuses %j with its cause', async (fields, message) => {
  const page = await search(fields);
  expect([page.status, page.textOf('#error li')]).toEqual([422, expect.stringContaining(message)]);
});

it('restates the criteria, and leads back to a form that gives the same works', async () => {
  const guest = site.guest();
  const page = await search(
    {
      rating_ids: '12',
      'freeform_ids[]': (await tagRow(trope)).id,
      language_id: 'fr',
      word_count: '>5',
      words_to: '2000',
    },
    guest,
  );
  expect(page.textsOf('.chips bdi')).toEqual(['Mature', trope, fandom, 'français', '>5', '2000']);
  await guest.click('Change this search');
  const again = await guest.submit('Search with these');
  expect([again.listed, again.textsOf('.chips bdi').sort()]).toEqual([page.listed, page.textsOf('.chips bdi').sort()]);
});

it('answers any text in any field without failing, and never with a work that a guest may not see', async () => {
  const secret = await given.work({ fandoms: fandom, restricted: true });
  await site.settle();
  const names =
    `query query query title creators complete word_count words_from revised_at date_to language_id other_tag_names
    excluded_tag_names rating_ids sort_column sort_direction`.split(/\s+/);
  const piece = fc.oneof(
    fc.constantFrom(
      'restricted:true',
      'NOT restricted:false',
      ' OR ',
      'ab*',
      '?',
      '"',
      '-',
      '(',
      ')',
      '\\',
      '9'.repeat(15),
      '<',
      ' years',
      'hits',
      'filter_ids:',
      '0001-01-01',
      ' ',
      secret.title,
    ),
    fc.string({ unit: 'binary', maxLength: 3 }),
  );
  const fields = fc.dictionary(
    fc.constantFrom(...names),
    fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join('')),
    { maxKeys: 2 },
  );
  await fc.assert(
    fc.asyncProperty(fields, async (typed) => {
      const page = await search(typed);
      expect([200, 422]).toContain(page.status);
      expect(page.listed).not.toContain(secret.id);
      expect(Number.parseInt(page.textOf('h3.heading') || '0')).toBeLessThanOrEqual(3);
    }),
    { seed: 1813, numRuns: 150 },
  );
});

it('takes a search at all its limits at once', async () => {
  const words = (count, prefix) => Array.from({ length: count }, (_, index) => `${prefix}${index}`);
  const query = [...words(55, 'w'), ...words(5, 'ab*')].join(' OR ');
  const page = await search({
    query,
    title: words(60, 't').join(' '),
    creators: words(60, 'c').join(' '),
    other_tag_names: words(199, 'a').join(','),
    excluded_tag_names: words(200, 'b').join(','),
  });
  expect([page.status, page.textOf('h3.heading')]).toEqual([200, '0 Found']);
});

it('sorts an anonymous work as by Anonymous', async () => {
  const first = await given.work();
  const byPseud = async (name) => {
    const creator = await given.user();
    return given.work({
      creator,
      fandoms: first.fandoms,
      links: { pseudIds: [(await given.pseud(creator, name)).id] },
    });
  };
  const [last, anonymous, early] = [await byPseud('Bea'), await byPseud('Zoe'), await byPseud('Abe')];
  await given.states(anonymous, { anonymous: true });
  await site.settle();
  const { listed } = await site
    .guest()
    .visit(`/tags/${first.fandoms}/works?work_search[sort_column]=authors_to_sort_on`);
  expect(listed).toEqual([early, anonymous, last, first].map(({ id }) => id));
});

import { beforeAll, expect, it } from 'vitest';
import { given, site, today, unique } from '../support/index.js';
import { facetsOf, logInToWrangle, tagPath, tagRow } from '../support/wrangling.js';

const fandom = unique('A/B & C? ');
const listing = tagPath(fandom, '/works');
let creator, broad, narrow, works;

beforeAll(async () => {
  const wrangler = await logInToWrangle();
  broad = await wrangler.tag('freeform');
  narrow = await wrangler.tag('freeform', { meta_tag_string: broad });
  creator = await given.user();
  const fields = [
    { freeforms: broad },
    { freeforms: narrow, language: 'fr' },
    { freeforms: narrow, rating: 'Mature', language: 'de' },
    { restricted: true },
  ];
  works = [];
  for (const own of fields) works.push((await given.work({ creator, fandoms: fandom, ...own })).id);
  await site.settle();
});

const idOf = async (name) => (await tagRow(name)).id;

it.each([
  ['a tag', () => listing],
  ['a member', () => `/users/${creator.username}/works`],
  ['a pseud', () => `/users/${creator.username}/pseuds/${creator.username}/works`],
])('counts direct filters on the works of %s, and applies inherited ones too', async (_owner, path) => {
  const guest = site.guest();
  const page = await guest.visit(path());
  expect(page.listed).toEqual([works[2], works[1], works[0]]);
  expect(facetsOf(page)).toEqual({
    'General Audiences': 2,
    Mature: 1,
    'No Archive Warnings Apply': 3,
    [fandom]: 3,
    [narrow]: 2,
    [broad]: 1,
  });
  expect(
    (await guest.submit('Show works', { 'include_work_search[freeform_ids][]': await idOf(broad) })).listed,
  ).toHaveLength(3);

  const without = await guest.submit('Show works', { 'exclude_work_search[freeform_ids][]': await idOf(narrow) });
  expect([without.listed, facetsOf(without, 'freeform')]).toEqual([[works[0]], { [broad]: 1, [narrow]: 0 }]);
  expect(without.textsOf('.facet.freeform label:has([checked]) bdi')).toEqual([broad, narrow]);
});

it('sends a tag’s filters to /works, and takes them off one by one', async () => {
  const guest = site.guest();
  await guest.visit(listing);
  const page = await guest.submit('Show works', {
    'include_work_search[rating_ids][]': '10',
    'work_search[excluded_tag_names]': `${narrow}, Nothing ${narrow}x`,
    'work_search[date_from]': today(),
    'work_search[sort_direction]': 'asc',
  });
  expect([page.path.split('?')[0], new URLSearchParams(page.path.split('?')[1]).get('tag_id')]).toEqual([
    '/works',
    decodeURIComponent(listing.split('/')[2]),
  ]);
  expect([page.textOf('h2'), page.textsOf('.chips li')]).toEqual([
    `1 Work in ${fandom}`,
    [
      'Remove: General Audiences',
      `Remove: Not ${narrow}`,
      `Remove: Not Nothing ${narrow}x`,
      `Remove: Updated from: ${today()}`,
      'Clear all',
    ],
  ]);
  expect((await guest.click(`Remove: Not ${narrow}`)).listed).toEqual(works.slice(0, 2));
  expect((await guest.click('Remove: General Audiences')).listed).toEqual(works.slice(0, 3));
  expect((await guest.click('Clear all')).path).toBe(listing);
});

it('takes several languages, and keeps what it has no control for', async () => {
  const guest = site.guest();
  await guest.visit(
    `${listing}?work_search[language_id][]=fr&work_search[language_id][]=German&work_search[title]=-nothing&work_search[fandom_ids][]=${await idOf(fandom)}`,
  );
  const page = await guest.submit('Show works');
  expect([page.listed, page.textsOf('.chips bdi')]).toEqual([
    [works[2], works[1]],
    ['-nothing', fandom, 'français', 'Deutsch'],
  ]);
  await guest.visit('/languages');
  await guest.click('Deutsch');
  expect((await guest.submit('Show works', { 'work_search[other_tag_names]': broad })).listed).toEqual([works[2]]);
});

it('comes back with all that was set when one field is refused', async () => {
  const page = await site
    .guest()
    .visit(`${listing}?work_search[date_to]=3/9/2024&exclude_work_search[freeform_ids][]=${await idOf(narrow)}`);
  expect([page.status, page.valueOf('work_search[date_to]'), page.textsOf('.facet [checked] + span bdi')]).toEqual([
    422,
    '3/9/2024',
    [narrow],
  ]);
  expect(page.textOf('#error')).toContain('year first');
});

it('follows an address saved from another archive', async () => {
  const guest = site.guest();
  expect(
    (await guest.visit(`/works?utf8=%E2%9C%93&user_id=${creator.username}&include_work_search[rating_ids][]=12`))
      .listed,
  ).toEqual([works[2]]);
  expect(
    (await guest.visit(`/works?tag_id=${broad.toUpperCase()}&exclude_work_search[rating_ids][]=12`)).listed,
  ).toEqual([works[1], works[0]]);
});

it('lists the ten most used, and pages with the filters kept', async () => {
  const [fandoms, wrangler, tags] = [unique(), await logInToWrangle(), []];
  for (let count = 0; count < 11; count++) tags.push(await wrangler.tag('character'));
  for (let count = 1; count <= 21; count++) await given.work({ fandoms, characters: tags.slice(0, count).join(',') });
  await site.settle();
  const guest = site.guest();
  const first = await guest.visit(tagPath(fandoms, '/works?work_search[sort_direction]=asc&page=x'));
  expect(Object.entries(facetsOf(first, 'character'))).toEqual(
    tags.slice(0, 10).map((tag, place) => [tag, 21 - place]),
  );
  const second = await guest.click('Next →');
  expect([second.textOf('h2'), second.listed[0] > Math.max(...first.listed)]).toEqual([
    `21 - 21 of 21 Works in ${fandoms}`,
    true,
  ]);
  expect((await guest.visit(tagPath(fandoms, '/works?page=999999'))).listed).toEqual([first.listed[0]]);
});

it('takes in the whole of the first and the last day', async () => {
  const [fandoms, creator, ids] = [unique(), await given.user(), []];
  for (const day of ['09', '10', '11'])
    ids.push((await given.work({ creator, fandoms, backdated: true, publishedOn: ['2020', '03', day] })).id);
  const fresh = await given.work({ creator, fandoms });
  await site.settle();
  const between = async (from, to) =>
    (await site.guest().visit(tagPath(fandoms, `/works?work_search[date_from]=${from}&work_search[date_to]=${to}`)))
      .listed;
  expect(await between('2020-03-10', '2020-03-10')).toEqual([ids[1]]);
  expect(await between('2020-03-11', new Date().toISOString().slice(0, 10))).toEqual([fresh.id, ids[2]]);
});

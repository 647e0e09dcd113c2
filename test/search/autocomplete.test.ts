import fc from 'fast-check';
import { beforeAll, expect, it } from 'vitest';
import { given, site, unique } from '../support/index.js';
import { logInToWrangle } from '../support/wrangling.js';

const stem = unique('q');
const named = (name) => `${name} ${stem}`;
let fandom;

async function offered(kind, term, more = {}) {
  const reply = await site
    .guest()
    .send('GET', `/autocomplete/${kind}?${new URLSearchParams({ term, ...more }).toString()}`);
  expect(reply.status).toBe(200);
  return JSON.parse(reply.html).map(({ id, name }) => (id === name ? name.replace(` ${stem}`, '') : 'the id differs'));
}

beforeAll(async () => {
  const wrangler = await logInToWrangle();
  fandom = await wrangler.tag('fandom');
  for (const name of ['Émile Roux', 'Harriet Potts', 'Potts (Harbour)', '東京タワー'])
    await wrangler.tag('character', { name: named(name) });
  await wrangler.tag('character', {
    name: named('Hal Potter'),
    fandom_string: fandom,
    merger_string: named('The Kilnmaster'),
  });
  await wrangler.tag('character', { name: named('Hattie Unwrangled'), canonical: '0' });
  await wrangler.tag('relationship', { name: named('Ann/Bea & Cy|Di') });
  for (const characters of ['Harriet Potts', 'Harriet Potts', 'Hal Potter'])
    await given.work({ characters: named(characters) });
  await site.settle();
});

it.each([
  ['character', 'e', ['Émile Roux']],
  ['character', 'É', ['Émile Roux']],
  ['character', 'har pot', ['Harriet Potts', 'Potts (Harbour)']],
  ['character', 'POT', ['Harriet Potts', 'Hal Potter', 'Potts (Harbour)']],
  ['character', 'potts (harbour)', ['Potts (Harbour)']],
  ['character', 'kiln', ['Hal Potter']],
  ['character', 'タワ', ['東京タワー']],
  ['character', 'otts', []],
  ['character', 'hattie', []],
  ['noncanonical_tag', 'hattie', ['Hattie Unwrangled']],
  ['freeform', 'pot', []],
  ['tag', 'di bea', ['Ann/Bea & Cy|Di']],
])('offers as a %s for “%s” %j', async (kind, term, expected) => {
  expect(await offered(kind, `${stem} ${term}`)).toEqual(expected);
});

it('puts a name that contains what was typed before a more used one', async () => {
  const wrangler = await logInToWrangle();
  const word = unique();
  const [contains, used] = [
    await wrangler.tag('freeform', { name: `${word} Tea` }),
    await wrangler.tag('freeform', { name: `Tea ${word}` }),
  ];
  await given.work({ freeforms: used });
  await site.settle();
  expect([await offered('freeform', `${word} t`), await offered('freeform', word)]).toEqual([
    [contains, used],
    [used, contains],
  ]);
});

it('suggests from the fandoms entered, and from all if they have no match', async () => {
  expect(await offered('character_in_fandom', `${stem} pot`, { fandom: `Unknown, ${fandom.toUpperCase()},` })).toEqual([
    'Hal Potter',
  ]);
  expect(await offered('character_in_fandom', `${stem} rou`, { fandom })).toEqual(['Émile Roux']);
});

it('offers fifteen at most, and pseuds too', async () => {
  const [wrangler, word, user] = [await logInToWrangle(), unique(), await given.user()];
  for (let count = 0; count < 16; count++) await wrangler.tag('freeform', { name: `${word} ${count}` });
  await site.settle();
  expect(await offered('freeform', word)).toHaveLength(15);
  expect(await offered('pseud', user.username.slice(0, -1))).toEqual([user.username]);
  expect((await site.guest().send('GET', '/autocomplete/constructor?term=a')).status).toBe(404);
});

it('answers any text with a list', async () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string(), fc.constant('a b '.repeat(900)));
  await fc.assert(
    fc.asyncProperty(text, text, async (term, typed) => {
      expect((await offered('character_in_fandom', term, { fandom: typed })).length).toBeLessThanOrEqual(15);
    }),
    { seed: 4, numRuns: 60 },
  );
});

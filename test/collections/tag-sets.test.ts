import { expect, it } from 'vitest';
import { answerTo, givenChallenge, givenCollection, givenTags } from '../support/collections.js';
import { given, site, unique } from '../support/index.js';
import { logInToWrangle, tagRow } from '../support/wrangling.js';

async function givenTagSet(fields = {}) {
  const [owner, title] = [await given.reader(), unique('Set ')];
  const values = Object.fromEntries(
    Object.entries({ title, ...fields }).map(([name, value]) => [`tag_set[${name}]`, value]),
  );
  const path = (await owner.post('/tag_sets', values)).headers.location;
  const listed = async (type) => (await owner.visit(`${path}?status=${type}`)).textsOf('.entries li > div');
  return { owner, title, path, listed };
}

it('loads tags by fandom, gives back the lines that fail, and hides its tags until it is visible', async () => {
  const set = await givenTagSet();
  const [[taken], fandom, hero] = [await givenTags(1, 'freeform'), unique('Fandom'), unique('Hero')];
  await set.owner.visit(`${set.path}/associations/new`);
  const failing = [`${taken}, ${unique()}`, `${unique()}, a*b`];
  const page = await set.owner.submit('Add', { associations: [`${fandom}\t${hero}\t`, '', ...failing].join('\r\n') });
  expect([page.valueOf('associations').split(/\r?\n/), page.text.includes('already a tag of another type')]).toEqual([
    failing,
    true,
  ]);
  expect([await set.listed('fandom'), await set.listed('character')]).toEqual([[fandom], [`${hero} ${fandom}`]]);

  const stranger = await given.reader();
  expect((await stranger.visit(set.path)).html).not.toContain(fandom);
  expect(await answerTo(stranger, `${set.path}/tags`, { 'tags[fandom]': 'Mine' })).toContain(
    'Only the owners and moderators',
  );
  await expect(givenChallenge('meme', { tagSets: set.title })).rejects.toThrow('only by its own owners');
  expect(await answerTo(set.owner, set.path, { _method: 'put', 'tag_set[owners]': '' })).toContain('needs an owner');
  await set.owner.post(set.path, { _method: 'put', 'tag_set[visible]': '1' });
  expect((await stranger.visit(set.path)).text).toContain(fandom);
  await set.owner.post(set.path, { _method: 'delete' });
  await site.settle();
  expect((await stranger.visit(set.path)).status).toBe(404);
});

it('limits a sign-up to its tags, and a character to the fandom that it is tied to', async () => {
  const set = await givenTagSet({ usable: '1' });
  const [[canonical], one, two, hero] = [await givenTags(1), unique('One'), unique('Two'), unique('Hero')];
  await set.owner.post(`${set.path}/associations`, { associations: `${one}, ${hero}\n${two},` });
  const meme = await givenChallenge('meme', {
    tagSets: set.title,
    'request.character.allowed': '2',
    'request.character.inFandom': true,
  });
  const send = (fandom) =>
    answerTo(set.owner, `${meme.path}/signups`, {
      'signup[request][0][fandom]': fandom,
      'signup[request][0][character]': hero.toUpperCase(),
    });
  expect(await send(canonical)).toContain(`Prompt 1: Fandom: “${canonical}” is not among this challenge’s tags`);
  expect(await send(two)).toContain(`Prompt 1: Character: “${hero}” is not in a fandom that you chose`);
  expect(await send(one)).toBe('You have signed up.');
  expect(JSON.parse((await set.owner.visit(`/autocomplete/challenges/${meme.name}/character?term=hero`)).html)).toEqual(
    [{ id: hero, name: hero }],
  );
});

it('takes nominations within its limits, and reviews each name for all who gave it', async () => {
  const set = await givenTagSet({ nominated: '1', fandom_nomination_limit: '2', character_nomination_limit: '2' });
  const [first, second] = [await given.reader(), await given.reader()];
  const [[freeform], fandom, misspelt, hero, villain] = [
    await givenTags(1, 'freeform'),
    ...['Fandom', 'Fnadom', 'Hero', 'Villain'].map((name) => unique(name)),
  ];
  const nominate = (visitor, ...groups) => {
    const fields = [0, 1].flatMap((group) =>
      ['fandom', 'character'].map((type, place) => [`nominations[${type}][${group}]`, groups[group]?.[place] ?? '']),
    );
    return answerTo(visitor, `${set.path}/nominations`, { _method: 'put', ...Object.fromEntries(fields) });
  };
  const review = (verdict, name) => set.owner.post(`${set.path}/review`, { verdict, 'ids[]': name });
  const standing = async (visitor) => (await visitor.visit(`${set.path}/nominations`)).textsOf('.aside li');

  expect(await nominate(first, [fandom, 'a, b, c'])).toContain('at most 2 names');
  expect(await nominate(first, ['', hero])).toContain('Name the fandom');
  expect(await nominate(first, [fandom, hero], [misspelt, hero])).toContain('twice');
  expect(await nominate(first, [freeform])).toContain('already a tag of another type');
  await nominate(first, [fandom, `${hero}, ${villain}`]);
  expect(await nominate(second, [misspelt, hero])).toContain(`has been nominated under “${fandom}”`);
  await nominate(second, [misspelt]);
  expect(await answerTo(set.owner, set.path, { _method: 'put', 'tag_set[fandom_nomination_limit]': '3' })).toContain(
    'cannot change once there are nominations',
  );

  await set.owner.post(`${set.path}/respelling`, { name: misspelt, spelling: fandom });
  expect((await set.owner.visit(`${set.path}/review`)).textsOf('.entries li > div')[0]).toBe(
    `${fandom} Fandom 2 nominations`,
  );
  expect((await first.visit(`${set.path}/review`)).path).toBe('/');
  await review('approve', hero);
  await review('approve', fandom);
  await review('reject', villain);
  expect(await set.listed('character')).toEqual([`${hero} ${fandom}`]);

  await nominate(second, [fandom, `${hero}, ${villain}`]);
  expect(await standing(second)).toEqual([`${fandom}: Approved`, `${hero}: Approved`, `${villain}: Rejected`]);
  expect(await nominate(first, [fandom, hero])).toContain(`“${villain}” has been reviewed`);
});

it('keeps the type of its tags, and keeps them from the clean-up, as bookmarks and collections do theirs', async () => {
  const [set, wrangler, work] = [await givenTagSet(), await logInToWrangle(), await given.work()];
  const names = [unique('InSet'), unique('OnBookmark'), unique('OnCollection')];
  const unused = await wrangler.tag('freeform', { canonical: '0' });
  await set.owner.post(`${set.path}/tags`, { 'tags[freeform]': names[0] });
  await set.owner.post(`${work.path}/bookmarks`, { 'bookmark[tag_string]': names[1] });
  await givenCollection({ tags: names[2] });
  expect(await wrangler.refusal(names[0], { type: 'character' })).toContain('in a tag set');

  await site.query('UPDATE tags SET createdAt = NOW() - INTERVAL 2 DAY, wrangledAt = NULL WHERE name IN (?)', [
    ...names,
    unused,
  ]);
  // A change of this setting starts the daily round.
  await given.settings({ autoCanonicalUses: '4' });
  await site.settle();
  await site.resetFace();
  expect((await Promise.all([...names, unused].map(tagRow))).map(Boolean)).toEqual([true, true, true, false]);
});

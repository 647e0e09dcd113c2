import { beforeAll, describe, expect, it } from 'vitest';
import { given, site, unique } from '../support/index.js';
import { logInToWrangle } from '../support/wrangling.js';

const pathOf = (kind, path, fields) =>
  `${path}?${new URLSearchParams(Object.entries(fields).map(([name, value]) => [`${kind}[${name}]`, value])).toString()}`;

describe('tag search', () => {
  const stem = unique();
  let fandom;
  const search = (fields) =>
    site.guest().visit(pathOf('tag_search', '/tags/search', { ...fields, name: `${stem} ${fields.name ?? ''}` }));

  beforeAll(async () => {
    const wrangler = await logInToWrangle();
    fandom = await wrangler.tag('fandom');
    await wrangler.tag('character', { name: `Dove ${stem}`, fandom_string: fandom });
    await wrangler.tag('character', { name: `Crow ${stem}`, canonical: '0', syn_string: `Dove ${stem}` });
    await wrangler.tag('freeform', { name: `bittern? ${stem}`, canonical: '0', unwrangleable: '1' });
    await given.work({ freeforms: `Avocet ${stem}, bittern? ${stem}` });
    await given.work({ freeforms: `bittern? ${stem}`, characters: `Dove ${stem}` });
    await site.settle();
  });

  it.each([
    [{}, 'AbCD'],
    [{ sort_direction: 'desc' }, 'DCbA'],
    [{ sort_column: 'uses' }, 'bADC'],
    [{ sort_column: 'created_at' }, 'AbCD'],
    [{ name: '*ov*' }, 'D'],
    [{ name: 'BITTERN?' }, 'b'],
    [{ name: 'dov?' }, ''],
    [{ type: 'Character' }, 'CD'],
    [{ wrangling_status: 'canonical' }, 'D'],
    [{ wrangling_status: 'noncanonical' }, 'AbC'],
    [{ wrangling_status: 'synonymous' }, 'C'],
    [{ wrangling_status: 'canonical_synonymous' }, 'CD'],
    [{ wrangling_status: 'noncanonical_nonsynonymous' }, 'Ab'],
    [{ wrangling_status: 'noncanonical_nonsynonymous_not_unwrangleable' }, 'A'],
    [{ wrangling_status: 'unwrangleable' }, 'b'],
  ])('finds for %j the tags %s', async (fields, initials) => {
    expect(
      (await search(fields))
        .textsOf('ol.tag a.tag')
        .map((name) => name[0])
        .join(''),
    ).toBe(initials);
  });

  it('needs every fandom, and shows each tag’s type and uses', async () => {
    const page = await search({ fandoms: fandom });
    expect(page.textsOf('h3.heading')[0]).toBe('2 Found');
    expect(page.textsOf('ol.tag.index.group > li > span.canonical')).toEqual([`Character: Dove ${stem} (1)`]);
    expect((await search({ fandoms: `${fandom}, No Fandom` })).textOf('h3.heading')).toBe('0 Found');
    expect((await search({ type: 'bird' })).status).toBe(422);
  });
});

describe('people search', () => {
  const found = async (fields, visitor = site.guest()) =>
    (await visitor.visit(pathOf('people_search', '/people/search', fields))).textsOf('ol.pseud li');

  it('finds by name, with the works that the viewer can see', async () => {
    const { creator } = await given.work();
    await given.work({ creator, restricted: true });
    await given.states(await given.work({ creator }), { anonymous: true });
    await site.settle();
    expect(await found({ query: creator.username.toUpperCase() })).toEqual([`${creator.username} 1 work 0 bookmarks`]);
    expect(await found({ name: creator.username }, await site.logInAs(await given.user()))).toEqual([
      `${creator.username} 2 works 0 bookmarks`,
    ]);
    expect(await found({ name: `${creator.username} else` })).toEqual([]);
  });

  it('finds by fandom only through works that the viewer can see under that name', async () => {
    const [one, other] = [unique(), unique()];
    const [both, locked, anonymous] = [
      await given.work({ fandoms: one }),
      await given.work({ fandoms: one, restricted: true }),
      await given.work({ fandoms: one }),
    ];
    await given.work({ fandoms: other, creator: both.creator });
    await given.states(anonymous, { anonymous: true });
    await site.settle();
    const names = async (...args) => (await found(...args)).map((row) => row.split(' ')[0]).sort();
    const member = await site.logInAs(await given.user());
    expect(await names({ fandom: one })).toEqual([both.creator.username]);
    expect(await names({ fandom: one }, member)).toEqual([both.creator.username, locked.creator.username].sort());
    expect(await names({ fandom: `${one}, ${other}` }, member)).toEqual([both.creator.username]);
  });
});

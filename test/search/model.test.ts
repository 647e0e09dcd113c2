import { afterAll, beforeAll, expect, it } from 'vitest';
import { Dice } from '../../dist/apps/cli/dice.js';
import { given, site, unique } from '../support/index.js';
import { facetsOf, logInToWrangle, tagPath, tagRow } from '../support/wrangling.js';
import { Model } from './model.js';

const TAGS_OF_TYPE = { fandom: 6, relationship: 4, freeform: 5 };
const [ROUNDS, STEPS_IN_A_ROUND, FILTERS_IN_A_ROUND] = [8, 14, 12];

beforeAll(async () => {
  await given.settings({ autoCanonical: '0' });
  await site.useTraffic({ safelist: ['127.0.0.0/8'] });
});

afterAll(async () => {
  await site.db.read.query('DELETE FROM site_settings');
  await site.useTraffic({});
});

it.each([1, 2])(
  'gives the same works and counts as a plain model, after random wrangling and posting (seed %i)',
  async (seed) => {
    const dice = Dice.named(`model ${seed}`);
    const [admin, creator, stem] = [await logInToWrangle('admin'), await given.user(), unique()];
    const author = await site.logInAs(creator);
    const types = Object.entries(TAGS_OF_TYPE).flatMap(([type, count]) =>
      Array.from({ length: count }, (_, place) => [`${type}${place}${stem}`, type]),
    );
    const model = new Model(Object.fromEntries(types));
    const ids = new Map();
    for (const [name, type] of types) ids.set(await admin.tag(type, { name, canonical: '0' }), (await tagRow(name)).id);
    const ofType = (type) => model.names((tag) => tag.type === type);
    const canonicals = () => model.names((tag) => tag.canonical);
    let beforeLastChange = null;

    async function wrangle() {
      const name = dice.pick(ofType(dice.pick(['fandom', 'fandom', 'relationship', 'freeform'])));
      const tag = model.tags.get(name);
      const other = dice.pick(ofType(tag.type));
      const metatag = tag.metatags[0] ?? other;
      const [action, fields] = dice.pick([
        ...Array(3).fill([() => model.makeCanonical(name), { canonical: '1' }]),
        ...Array(4).fill([() => model.addMetatag(name, other), { meta_tag_string: other }]),
        ...Array(2).fill([() => model.makeSynonym(name, other), { syn_string: other }]),
        [() => model.removeCanonical(name), { canonical: '0' }],
        [() => model.removeSynonym(name), { syn_string: '' }],
        [() => model.removeMetatag(name, metatag), { 'associations_to_remove[]': `metatags ${ids.get(metatag)}` }],
      ]);
      const before = structuredClone(model.tags);
      expect((await admin.attempt(name, fields)).status, `${name} ${JSON.stringify(fields)}`).toBe(
        action() ? 302 : 422,
      );
      if (JSON.stringify([...before]) !== JSON.stringify([...model.tags])) beforeLastChange = before;
    }

    async function undo() {
      if (!beforeLastChange) return;
      expect(await admin.undo()).toBe('Undone.');
      [model.tags, beforeLastChange] = [beforeLastChange, model.tags];
    }

    async function write() {
      const [fandoms, relationships, freeforms] = Object.keys(TAGS_OF_TYPE).map((type) =>
        dice.several(ofType(type), Number(type === 'fandom') + dice.below(3)),
      );
      const work = { tags: [...fandoms, ...relationships, ...freeforms], restricted: dice.chance(0.15) };
      if (model.works.size < 10 || (model.works.size < 20 && dice.chance(0.6))) {
        const { id } = await given.work({
          creator,
          restricted: work.restricted,
          fandoms: fandoms.join(),
          relationships: relationships.join(),
          freeforms: freeforms.join(),
        });
        return model.works.set(id, { id, ...work });
      }
      const id = dice.pick([...model.works.keys()]);
      const edit = {
        'work[fandom_string]': fandoms,
        'work[relationship_string]': relationships,
        'work[freeform_string]': freeforms,
        'work[restricted]': Number(work.restricted),
      };
      const deletes = dice.chance(0.25);
      expect(
        (await author.post(`/works/${id}`, deletes ? { _method: 'delete' } : { _method: 'put', ...edit })).status,
      ).toBe(302);
      return deletes ? model.works.delete(id) : model.works.set(id, { id, ...work });
    }

    async function compare() {
      const some = (names, chance) => (names.length > 0 && dice.chance(chance) ? [dice.pick(names)] : []);
      const flag = () => dice.pick([null, null, null, null, true, false]);
      const [[shelf], all] = [some(canonicals(), 0.5), [...ids.keys()]];
      const filter = {
        isGuest: dice.chance(0.5),
        ticked: some(canonicals(), 0.2),
        tickedOut: some(canonicals(), 0.3),
        typed: some(all, 0.2),
        typedOut: some(all, 0.2),
        crossover: flag(),
        otp: flag(),
      };
      const query = new URLSearchParams([
        ...filter.ticked.map((name) => [`include_work_search[${model.tags.get(name).type}_ids][]`, ids.get(name)]),
        ...filter.tickedOut.map((name) => [`exclude_work_search[${model.tags.get(name).type}_ids][]`, ids.get(name)]),
        ['work_search[other_tag_names]', filter.typed.join()],
        ['work_search[excluded_tag_names]', filter.typedOut.join()],
        ['work_search[crossover]', { true: 'T', false: 'F' }[filter.crossover] ?? ''],
        ['work_search[query]', filter.otp === null ? '' : `otp:${filter.otp}`],
      ]);
      const path = `${shelf ? tagPath(shelf) : `/users/${creator.username}`}/works?${query.toString()}`;
      const expected = model.find({ ...filter, ticked: [...filter.ticked, ...(shelf ? [shelf] : [])] });
      expectSame(await (filter.isGuest ? site.guest() : author).visit(path), expected);
      return expected.length;
    }

    function expectSame(page, works) {
      expect(new Set(page.listed), page.path).toEqual(new Set(works.map(({ id }) => id)));
      const counted = Object.entries(facetsOf(page)).filter(([name, count]) => ids.has(name) && count > 0);
      expect(Object.fromEntries(counted), page.path).toEqual(model.facets(works));
    }

    /** These counts are kept in MariaDB, apart from the index. */
    async function compareCounts() {
      const none = { isGuest: true, ticked: [], tickedOut: [], typed: [], typedOut: [], crossover: null, otp: null };
      expectSame(await site.guest().visit(`/users/${creator.username}/works`), model.find(none));
      const fandoms = ofType('fandom')
        .filter((name) => model.tags.get(name).canonical)
        .map((name) => [name, model.find({ ...none, ticked: [name] }).length]);
      const listed = (await site.guest().visit('/media/Uncategorized%20Fandoms/fandoms'))
        .textsOf('.fandom-list li')
        .filter((row) => row.includes(stem));
      expect(listed).toEqual(fandoms.filter(([, count]) => count > 0).map(([name, count]) => `${name} (${count})`));
    }

    for (const name of dice.several([...ids.keys()], 8))
      await admin.edit(name, { canonical: String(Number(model.makeCanonical(name))) });
    let worksFound = 0;
    for (let round = 0; round < ROUNDS; round++) {
      // Nothing waits between steps, so the worker's jobs cross with later changes.
      for (let step = 0; step < STEPS_IN_A_ROUND; step++)
        await dice.pick([wrangle, wrangle, wrangle, wrangle, wrangle, write, write, write, undo])();
      await site.settle();
      for (let count = 0; count < FILTERS_IN_A_ROUND; count++) worksFound += await compare();
      await compareCounts();
    }
    expect(worksFound).toBeGreaterThan(100);
  },
);

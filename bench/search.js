// Seeds a demo site, and measures autocomplete, listings and a large wrangle, one request at a time through nginx.
import { escapeTagName } from '#text';
import { Dice } from '../dist/apps/cli/dice.js';
import { logIn, percentile, postAndFind, report, seconds, timed, withSeededSite } from './support.js';

const dice = new Dice();

await withSeededSite([], async (data, db) => {
  const reader = await logIn(data, 'demo_reader');
  await autocomplete(db, reader);
  await listings(db, reader);
  await otherPages(db, reader, await logIn(data, 'demo_wrangler'));
  await largeWrangle(db, await logIn(data, 'demo_admin'), await logIn(data, 'demo_author'));
});

async function autocomplete(db, reader) {
  const tags = await db.query(`
    SELECT t.name, t.type, (SELECT f.name FROM tag_parents p JOIN tags f ON f.id = p.parentId WHERE p.tagId = t.id LIMIT 1) AS fandom
    FROM tags t WHERE t.canonical AND t.type IN ('fandom', 'character', 'relationship', 'freeform')`);
  await report('Autocomplete, 1 to 12 letters of a name', 6000, () => {
    const { name, type, fandom } = dice.pick(tags);
    const kind = dice.chance(0.25) ? 'tag' : type.replace(/character|relationship/, '$&_in_fandom');
    return reader.get(
      `/autocomplete/${kind}?${new URLSearchParams({ term: name.slice(0, 1 + dice.below(12)), fandom: fandom ?? '' }).toString()}`,
    );
  });
}

async function listings(db, reader) {
  for (const types of [['category', 'rating', 'warning'], ['freeform'], ['fandom']]) {
    const [tag] = await db.query(
      'SELECT t.name, n.works FROM tags t JOIN tag_counts n ON n.tagId = t.id WHERE t.type IN (?) ORDER BY n.works DESC LIMIT 1',
      [types],
    );
    const path = `/tags/${encodeURIComponent(escapeTagName(tag.name))}/works`;
    let withoutFacets = 0;
    const get = async (query) => (withoutFacets += Number((await reader.get(path + query)).includes('id="no-counts"')));
    // A limit that no work reaches, and that is new each time, so that no cache has the facets.
    await report(`${tag.name} (${tag.works} works), facets counted`, 300, () =>
      get(`?work_search[words_to]=${1e9 + dice.below(1e9)}`),
    );
    await report(`${tag.name}, facets cached`, 300, () => get(''));
    console.log(`  Pages that went without facets, warming up included: ${withoutFacets} of 800`);
  }
}

async function otherPages(db, reader, wrangler) {
  const [{ name }] = await db.query(
    "SELECT t.name FROM tags t JOIN tag_counts n ON n.tagId = t.id WHERE t.type = 'fandom' ORDER BY n.works DESC LIMIT 1",
  );
  const fandom = encodeURIComponent(name);
  const pages = [
    '/works/search?work_search[query]=the night -door',
    '/tags/M*s*M/works?page=2000',
    `/tags/${fandom}`,
    '/media',
    '/tags',
    '/tags/search?tag_search[name]=ba*',
    `/people/search?people_search[fandom]=${fandom}`,
    '/users/seed_0/works',
    '/users/seed_many_pseuds/profile',
  ];
  for (const path of pages) await report(path, 30, () => reader.get(path));
  for (const path of ['/tag_wranglings/queue', `/tags/${fandom}/wrangle`, '/tag_wranglers'])
    await report(path, 30, () => wrangler.get(path));
}

/** No open tag is on every work, so one is put on them all, and then made a synonym. */
async function largeWrangle(db, admin, author) {
  const name = `Everywhere ${Date.now()}`;
  await admin.post('/tags', { 'tag[name]': name, 'tag[type]': 'freeform', 'tag[unwrangleable]': '1' });
  const [{ id, works }] = await db.query('SELECT id, (SELECT MAX(id) FROM works) AS works FROM tags WHERE name = ?', [
    name,
  ]);
  for (let after = 0; after < works; after += 10_000)
    await db.query(
      'INSERT INTO taggings (workId, tagId, position) SELECT id, ?, 99 FROM works WHERE id > ? AND id <= ?',
      [id, after, after + 10_000],
    );

  const start = performance.now();
  const fields = { _method: 'put', 'tag[unwrangleable]': '0', 'tag[syn_string]': `All ${name}` };
  const answer = await timed(() => admin.post(`/tags/${encodeURIComponent(name)}`, fields));
  const waits = [];
  while (
    (await db.query("SELECT 1 FROM events WHERE name IN ('wrangling.refilterRequested', 'works.refreshed') LIMIT 1"))
      .length > 0
  )
    waits.push(await timed(() => postAndFind(author)));
  const [, total] = /([\d,]+) Works in/.exec(await admin.get(`/tags/${encodeURIComponent(`All ${name}`)}/works`));
  console.log(
    `Wrangling a tag: answered in ${seconds(answer)}, and ${total} works followed in ${seconds(performance.now() - start)}`,
  );
  console.log(
    `  From posting to being found meanwhile: median ${seconds(percentile(waits, 50))}, longest ${seconds(percentile(waits, 100))}, of ${waits.length}`,
  );
}

import { describe, expect, it, vi } from 'vitest';
import { Indexer, WorkFacets, WorkFilters } from '#archive/search';
import { criteriaForm } from '../../dist/apps/web/src/search/criteria.form.js';
import { given, searchPath, site, unique } from '../support/index.js';
import { facetsOf, logInToWrangle, tagPath } from '../support/wrangling.js';

const found = async (words) => (await site.guest().visit(searchPath(words))).listed;
const indexNames = async () => Object.keys(await site.searchServer('GET', '/keepsake-*')).sort();
const pending = async () => await site.db.read.query('SELECT name, attempts FROM events');

async function whileOff(flags, work) {
  const setAll = (state) => Promise.all(flags.map((flag) => site.command('flags', 'set', flag, state)));
  await setAll('off');
  try {
    return await work();
  } finally {
    await setAll('on');
  }
}

describe('reindex', () => {
  it('swaps in new indexes while search keeps answering', async () => {
    const work = await given.work();
    await site.settle();
    const before = await indexNames();
    const run = { result: null };
    void site.command('reindex').then((result) => (run.result = result));
    while (!run.result) {
      const page = await site.guest().visit(searchPath(work.title));
      expect([page.status, page.listed]).toEqual([200, [work.id]]);
    }

    expect(run.result).toMatchObject({ status: 0, stdout: 'Indexed: works, tags, people, bookmarks, collections.\n' });
    const after = await indexNames();
    expect([after.length, after.filter((name) => before.includes(name))]).toEqual([5, []]);
  });

  it('loses no edit that is made to works which the new index already has', async () => {
    const [edited, deleted, title] = [await given.work(), await given.work(), unique('Edited')];
    await site.settle();
    // The worker's own steps, with edits in between.
    const index = site.app.get(Indexer).indexes.works;
    const name = await index.beginBuild();
    for (let ids = await index.idsAfter(0); ids.length > 0; ids = await index.idsAfter(ids.at(-1)))
      await index.fill(ids);
    await (await site.logInAs(edited.creator)).post(edited.path, { _method: 'put', 'work[title]': title });
    await (await site.logInAs(deleted.creator)).post(deleted.path, { _method: 'delete' });
    const added = await given.work();
    await site.settle();
    await index.finishBuild(name);

    expect(await index.liveName()).toBe(name);
    expect([await found(title), await found(edited.title), await found(added.title)]).toEqual([
      [edited.id],
      [],
      [added.id],
    ]);
    expect((await site.searchServer('GET', `/keepsake-works/_doc/${deleted.id}`)).found).toBe(false);
  });
});

it('does not begin a build again when its first event comes twice', async () => {
  await site.settle();
  const before = await indexNames();
  await site.app.get(Indexer).build({ kind: 'people', afterId: 0, done: 0 }, 0);
  expect(await indexNames()).toEqual(before);
});

it('makes indexes whose refreshes do not wait for merges', async () => {
  const [index] = Object.values(await site.searchServer('GET', '/keepsake-works/_settings?flat_settings'));
  expect(index.settings['index.merge_on_flush.enabled']).toBe('false');
});

it('never lets an old update overwrite a newer one', async () => {
  const work = await given.work();
  await site.settle();
  const index = site.app.get(Indexer).indexes.works;
  const slowJob = await index.operationsFor([work.id]);
  const title = unique('Newer');
  await (await site.logInAs(work.creator)).post(work.path, { _method: 'put', 'work[title]': title });
  await site.settle();
  await index.write(index.alias, slowJob, true);
  expect([await found(title), await found(work.title)]).toEqual([[work.id], []]);
});

it('waits until a change is visible, even if a newer one got there first', async () => {
  const work = await given.work();
  await site.settle();
  const index = site.app.get(Indexer).indexes.works;
  const slowJob = await index.operationsFor([work.id]);
  await site.query('UPDATE works SET title = ?, version = version + 1 WHERE id = ?', `New${work.title}`, work.id);
  await index.update([work.id]);
  await index.write(index.alias, slowJob, 'wait_for');
  expect([await found(`New${work.title}`), await found(work.title)]).toEqual([[work.id], []]);
});

it('tries again when an item of a bulk request fails', async () => {
  await site.settle();
  const block = (blocked) => site.searchServer('PUT', '/keepsake-works/_settings', { 'index.blocks.write': blocked });
  await block(true);
  const work = await given
    .work()
    .then(async (posted) => {
      await expect
        .poll(async () => (await pending()).some(({ name, attempts }) => name === 'work.changed' && attempts > 1))
        .toBe(true);
      return posted;
    })
    .finally(() => block(false));
  await site.settle();
  expect(await found(work.title)).toEqual([work.id]);
});

it('finds a new work while wrangling and counting are paused, and then carries a wrangle through all its batches', async () => {
  const [wrangler, typed] = [await logInToWrangle(), unique()];
  const canonical = await wrangler.tag('freeform');
  const { id } = await given.work({ freeforms: typed });
  await given.copiesOf({ id }, 1100);
  await site.settle();

  await whileOff(['jobs-wrangling', 'jobs-tags'], async () => {
    // A worker that starts now cannot have missed the flag.
    await site.kill('worker');
    await wrangler.edit(typed, { syn_string: canonical });
    const work = await given.work();
    await given.states(work, { anonymous: true });
    await expect.poll(() => found(`anonymous ${work.title}`)).toEqual([work.id]);
    expect((await pending()).map(({ name }) => name)).toContain('wrangling.refilterRequested');
  });
  await site.settle();
  expect((await site.guest().visit(tagPath(canonical, '/works'))).textOf('h2')).toContain('of 1,101 Works');
});

describe('facets', () => {
  async function largeFandom() {
    const work = await given.work();
    await given.copiesOf(work, 499);
    await site.settle();
    await site.emptyMemcached();
    return { ...work, listing: tagPath(work.fandoms, '/works'), member: await site.logInAs(await given.user()) };
  }

  it('are counted once for many visitors at once, then cached, and apart for guests', async () => {
    const { fandoms, listing, member } = await largeFandom();
    await given.work({ fandoms, restricted: true });
    await site.settle();
    const pages = await Promise.all(
      Array.from({ length: 4 }, (_, page) => member.send('GET', `${listing}?page=${page + 1}`)),
    );
    expect(pages.map((page) => facetsOf(page, 'fandom')[fandoms])).toEqual([501, 501, 501, 501]);
    expect(pages.map(({ cost }) => cost.search).sort((a, b) => a - b)).toEqual([1, 1, 1, 2]);
    expect((await member.visit(`${listing}?work_search[sort_column]=hits`)).cost.search).toBe(1);
    expect(facetsOf(await site.guest().visit(listing), 'fandom')).toEqual({ [fandoms]: 500 });
  });

  it('are never cached for a query that could name a creator', async () => {
    const work = await largeFandom();
    const path = `${work.listing}?work_search[query]=${work.creator.username}`;
    expect(facetsOf(await work.member.visit(path), 'fandom')).toEqual({ [work.fandoms]: 500 });
    await given.states(work, { anonymous: true });
    expect(facetsOf(await work.member.visit(path), 'fandom')).toEqual({ [work.fandoms]: 499 });
  });

  it('are given up on when they are slow, and are in the cache once they come', async () => {
    const { fandoms } = await largeFandom();
    const filter = await site.app.get(WorkFilters).prepare(null, criteriaForm.with({ fandomNames: fandoms }).values);
    const [facets, { search }] = [site.app.get(WorkFacets), site.config.settings];
    const patience = vi.spyOn(search, 'facetsWait', 'get').mockReturnValue(10);
    expect(await site.whileFrozen('search', () => facets.of(filter))).toBeNull();
    await expect.poll(() => facets.of(filter)).toContainEqual(expect.objectContaining({ name: fandoms, works: 500 }));
    expect(await site.whileFrozen('search', () => facets.of(filter))).not.toBeNull();
    patience.mockRestore();
  });

  it('leave the works and the fixed filters when they are switched off', async () => {
    const work = await given.work();
    await site.settle();
    const member = await site.logInAs(work.creator);
    await whileOff(['facets'], async () => {
      await expect
        .poll(async () => (await member.visit(tagPath(work.fandoms, '/works'))).$('#no-counts').length)
        .toBe(1);
      expect([member.page.listed, member.page.cost.search]).toEqual([[work.id], 1]);
      expect((await member.submit('Show works', { 'exclude_work_search[rating_ids][]': '10' })).listed).toEqual([]);
    });
    await expect.poll(async () => (await member.visit(tagPath(work.fandoms, '/works'))).$('#no-counts').length).toBe(0);
  });
});

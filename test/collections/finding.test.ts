import { expect, it } from 'vitest';
import { givenChallenge, givenCollection } from '../support/collections.js';
import { given, site, unique } from '../support/index.js';
import { logInToWrangle, tagPath } from '../support/wrangling.js';

const namesOn = (page) =>
  page
    .textsOf('.collection.blurb .name')
    .map((name) => name.replace(/[()]/g, ''))
    .sort();
const withTag = async (name) => namesOn(await site.guest().visit(`/collections?collection_search[tag]=${name}`));

it('finds a synonym’s collections under its canonical, and only its own under the synonym, whose page links to them', async () => {
  const wrangler = await logInToWrangle();
  const canonical = await wrangler.tag('freeform');
  const synonym = await wrangler.tag('freeform', { canonical: '0', syn_string: canonical });
  const [broad, narrow] = [await givenCollection({ tags: canonical }), await givenCollection({ tags: synonym })];
  await site.settle();
  expect(await withTag(canonical)).toEqual([broad.name, narrow.name].sort());
  const link = (await wrangler.visit(tagPath(synonym))).$('.listing-tools a:contains(Collections)').attr('href');
  expect(namesOn(await wrangler.visit(link))).toEqual([narrow.name]);
});

it('finds a collection by the words of its tag’s new name', async () => {
  const [admin, before, after] = [await logInToWrangle('admin'), unique(), unique()];
  const tag = await admin.tag('freeform', { name: `Long ${before}` });
  const { name } = await givenCollection({ tags: tag });
  await site.settle();
  await admin.edit(tag, { name: `Long ${after}` });
  await site.settle();
  expect([await withTag(before), await withTag(after)]).toEqual([[], [name]]);
});

it('lists the exchanges whose sign-ups are open, the first to close first', async () => {
  const closingAt = (time, more = {}) => givenChallenge('exchange', { 'close.at': time, ...more });
  const [late, soon] = [await closingAt('2080-02-01 00:00'), await closingAt('2080-01-01 00:00')];
  const [shut, past] = [await closingAt('2080-01-01 00:00', { isOpen: false }), await closingAt('2080-01-01 00:00')];
  await site.query(
    "UPDATE challenge_dates SET moment = NOW() - INTERVAL 1 DAY WHERE collectionId = ? AND step = 'close'",
    past.id,
  );
  const { text } = await late.owner.visit('/collections/list_ge_challenges');
  expect(text.match(new RegExp([late, soon, shut, past].map(({ title }) => title).join('|'), 'g'))).toEqual([
    soon.title,
    late.title,
  ]);
});

it('sorts collections by bookmarked items, without those that are for members if a guest asks', async () => {
  const [word, owner] = [unique(), await given.reader()];
  const [locked, open, empty] = [
    await givenCollection({ owner, title: `A ${word}` }),
    await givenCollection({ owner, title: `B ${word}` }),
    await givenCollection({ owner, title: `C ${word}` }),
  ];
  for (const { name } of [locked, locked, open]) {
    const work = await given.work({ creator: owner.account, restricted: name === locked.name });
    await owner.post(`${work.path}/bookmarks`, { 'bookmark[collection_names]': name });
  }
  await site.settle();
  const path = `/collections?collection_search[title]=${word}&collection_search[sort_column]=bookmarked_items_count`;
  const sortedFor = async (visitor) => (await visitor.visit(path)).textsOf('.collection.blurb .name');
  expect(await sortedFor(owner)).toEqual([locked.name, open.name, empty.name]);
  expect(await sortedFor(site.guest())).toEqual([open.name, empty.name, locked.name]);
});

import { expect, it } from 'vitest';
import { givenCollection, itemIdOf, judge, reveal, subjectsTo } from '../support/collections.js';
import { PAST_THE_CACHE, REQUIRED_WORK_FIELDS, given, site, unique } from '../support/index.js';

const SECRET = { anonymous: true, unrevealed: true };

/** The byline that a guest gets, or `Mystery Work`. */
async function shown(work) {
  const page = await site.guest().send('GET', work.path, PAST_THE_CACHE);
  return page.textOf('h3.byline') || page.textOf('h2.heading');
}

it('conceals a work while any collection that its creator has approved says so', async () => {
  const plain = await givenCollection();
  const { owner } = plain;
  const [hiding, unnaming] = [
    await givenCollection({ owner, unrevealed: true, moderated: true }),
    await givenCollection({ owner, anonymous: true }),
  ];
  const work = await given.work({ links: { collections: plain.name } });
  const [creator, name] = [await site.logInAs(work.creator), work.creator.username];

  // A switch that is turned on later leaves earlier items alone.
  await owner.post(plain.path, { _method: 'put', 'collection[collection_preference_attributes][anonymous]': '1' });
  expect(await shown(work)).toBe(name);

  await creator.post(`${work.path}/collections`, { collection_names: `${hiding.name}, ${unnaming.name}` });
  expect(await shown(work)).toBe('Mystery Work');
  expect((await site.guest().visit(work.path)).$('p.notice a').attr('href')).toBe(hiding.path);
  await reveal(hiding, 'unrevealed');
  expect(await shown(work)).toBe('Mystery Work');
  await judge(hiding, work, 'reveal');
  expect(await shown(work)).toBe('Anonymous');
  await judge(plain, work, 'unname');
  expect((await owner.visit(`${plain.path}/items?status=approved`)).html).not.toContain(name);
  expect((await owner.visit(`${unnaming.path}/items?status=approved`)).text).toContain(name);

  await creator.post(`${work.creator.path}/collection_items`, {
    'ids[]': await itemIdOf(unnaming, work),
    verdict: 'reject',
  });
  expect(await shown(work)).toBe(name);

  await judge(plain, work, 'unname');
  await site.settle();
  expect([await shown(work), await subjectsTo(work.creator)]).toEqual([
    'Anonymous',
    [`“${work.title}” has been concealed by ${plain.title}`],
  ]);
  await owner.post(plain.path, { _method: 'delete' });
  await site.settle();
  expect(await shown(work)).toBe(name);
});

it('lets neither a moderator nor an old form take a draft out of the collection that conceals it', async () => {
  const [collection, creator] = [await givenCollection({ anonymous: true }), await given.reader()];
  const work = await given.work({ creator: creator.account, draft: true });
  await creator.visit(`${work.path}/edit`);
  await creator.post(`${work.path}/collections`, { collection_names: collection.name });
  expect((await creator.submit('Post')).status).toBe(409);
  await judge(collection, work, 'remove');
  await creator.post(`${work.path}/post_draft`, { _method: 'put' });
  expect(await shown(work)).toBe('Anonymous');
});

it('never shows a work under its creator’s name while it is being posted', async () => {
  const [collection, creator] = [await givenCollection({ anonymous: true }), await given.reader()];
  const [title, seen] = [unique('Title'), []];
  let isPosting = true;
  const watching = async (look) => {
    do seen.push(await look());
    while (
      // oxlint-disable-next-line no-unmodified-loop-condition
      isPosting
    );
  };
  const watchers = [
    watching(async () => (await collection.owner.visit(`${creator.account.path}/works`)).html.includes(title)),
    watching(
      async () => (await site.query('SELECT id FROM works WHERE title = ? AND NOT anonymous', title)).length > 0,
    ),
  ];
  for (let count = 0; count < 4; count++)
    await creator.post('/works', {
      ...REQUIRED_WORK_FIELDS,
      'work[title]': title,
      'work[summary]': count,
      'work[collection_names]': collection.name,
      post_button: '1',
    });
  isPosting = false;
  await Promise.all(watchers);
  expect([(await collection.owner.visit(`${collection.path}/works`)).listed.length, seen.includes(true)]).toEqual([
    4,
    false,
  ]);
});

it('holds mail until the reveal, sends it once, and tells a creator’s subscribers only when both flags are gone', async () => {
  const collection = await givenCollection({ ...SECRET, giftMessage: 'From all of us' });
  const [recipient, cited, creator, fan] = [
    await given.user({ preferences: { allowGifts: true } }),
    await given.work(),
    await given.user(),
    await given.reader(),
  ];
  await fan.post(`${fan.account.path}/subscriptions`, {
    'subscription[subscribable_type]': 'User',
    'subscription[subscribable_id]': creator.id,
  });
  const work = await given.work({
    creator,
    links: { collections: collection.name, recipients: recipient.username, citedUrl: site.url + cited.path },
  });
  // More than are revealed before the owner is answered.
  const others = await Promise.all(
    Array.from({ length: 11 }, () =>
      given.work({ creator: cited.creator, fandoms: work.fandoms, links: { collections: collection.name } }),
    ),
  );
  const counts = async () => {
    await site.round('subscriptions');
    return [
      (await subjectsTo(recipient)).length,
      (await subjectsTo(cited.creator)).length,
      (await subjectsTo(fan.account)).length,
    ];
  };
  expect(await counts()).toEqual([0, 0, 0]);

  await reveal(collection, 'unrevealed');
  expect(await counts()).toEqual([1, 1, 0]);
  const [gift] = await site.mailTo(recipient);
  expect(gift.text).toMatch(/by Anonymous[^]*From all of us/);
  expect((await fan.visit(`${collection.path}/works`)).listed.length).toBe(others.length + 1);

  await judge(collection, work, 'conceal');
  await reveal(collection, 'unrevealed');
  expect(await shown(work)).toBe('Mystery Work');
  await judge(collection, work, 'reveal');
  await reveal(collection, 'anonymous');
  expect([await counts(), await shown(work)]).toEqual([[1, 1, 1], creator.username]);
});

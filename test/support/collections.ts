import { Challenges, SignUps } from '#archive/challenges';
import { Collections } from '#archive/collections';
import { given, unique } from './given.js';
import { site } from './site.js';

/** With its `owner` logged in, who is a new member unless one is given. */
export async function givenCollection({ owner = null, ...input } = {}) {
  const visitor = owner ?? (await given.reader());
  const details = { name: unique('name_'), title: unique('Collection '), ...input };
  const { id } = await site.app.get(Collections).create(visitor.account, details);
  return { ...details, id, owner: visitor, path: `/collections/${details.name}` };
}

/** `settings` has the keys of its rules, such as `request.fandom.allowed`. Sign-ups are open. */
export async function givenChallenge(kind, settings = {}, details = {}) {
  const collection = await givenCollection(details);
  await site.app.get(Challenges).save(collection.owner.account, collection.id, kind, { isOpen: true, ...settings });
  return collection;
}

/** A new member, logged in, who has asked for each of these fandoms and offered each of those. */
export async function givenEntrant(collection, requests, offers = [], { visitor = null, description = '' } = {}) {
  const entrant = visitor ?? (await given.reader());
  const prompts = Object.entries({ request: requests, offer: offers }).flatMap(([side, fandoms]) =>
    fandoms.map((fandom, position) => ({
      side,
      position,
      id: null,
      values: { fandom, description: side === 'request' ? description : '' },
      anyTypes: [],
      anonymous: false,
    })),
  );
  const id = await site.app.get(SignUps).create(entrant.account, collection.id, { prompts });
  return Object.assign(entrant, { name: entrant.account.username, signUpPath: `${collection.path}/signups/${id}` });
}

/** The names of new canonical tags. */
export async function givenTags(count, type = 'fandom') {
  const names = Array.from({ length: count }, (_, index) => unique(`Tag${index}`));
  await site.query(
    'INSERT INTO tags (name, sortName, nameKey, type, canonical) VALUES ?',
    names.map((name) => [name, name, name.toLowerCase(), type, true]),
  );
  return names;
}

export async function itemIdOf(collection, work) {
  return (
    await site.query('SELECT id FROM collection_items WHERE collectionId = ? AND workId = ?', collection.id, work.id)
  )[0].id;
}

/** By its owner, on the page of its items. */
export async function judge(collection, work, verdict) {
  return collection.owner.post(`${collection.path}/items`, { 'ids[]': await itemIdOf(collection, work), verdict });
}

export function reveal(collection, flag) {
  return collection.owner.post(`${collection.path}/reveals/${flag}`);
}

/** Closes sign-ups, matches them, and opens the result. */
export async function match(collection) {
  await collection.owner.post(`${collection.path}/challenge/opening`, { _method: 'put', open: '0' });
  await collection.owner.post(`${collection.path}/matching`);
  await site.settle();
  return collection.owner.visit(`${collection.path}/matching`);
}

/** What the page says after a form has been sent to `path`. */
export async function answerTo(visitor, path, fields = {}) {
  const reply = await visitor.post(path, fields);
  return (reply.headers.location ? await visitor.visit(reply.headers.location) : reply).textOf('.flash');
}

export async function subjectsTo(account) {
  return (await site.mailTo(account)).map(({ subject }) => subject);
}

import { expect, it } from 'vitest';
import { given, site } from '../support/index.js';
import { discipline } from '../support/console.js';

const BYLINE = '[author_attributes][byline]';
const willing = () => given.user({ preferences: { allowCoCreation: true } });
const namesOn = async (path, selector = 'h3.byline') =>
  (await site.guest().visit(`${path}?fresh`)).textsOf(`${selector} a`).sort();
const sorted = (...users) => users.map(({ username }) => username).sort();

async function answer(user, button) {
  const visitor = await site.logInAs(user);
  await visitor.click('Invitations (1)');
  await visitor.submit(visitor.page.textOf(`button:contains("${button}")`));
  return visitor;
}

it('lets someone who is invited read the draft, and credits them everywhere only when they accept', async () => {
  const [work, friend] = [await given.work({ draft: true, links: { seriesTitle: 'Tides' } }), await willing()];
  const [author, invitee] = [await site.logInAs(work.creator), await site.logInAs(friend)];
  await author.visit(`${work.path}/edit`);
  await author.submit('Save as draft', { [`work${BYLINE}`]: ` @${friend.username.toUpperCase()}, ` });
  await site.settle();
  expect(await site.mailTo(friend)).toMatchObject([{ link: work.path, text: expect.stringContaining(work.title) }]);
  expect((await invitee.visit(work.path)).textOf('h3.byline')).toBe(work.creator.username);
  expect((await invitee.visit(`${work.path}/edit`)).path).toBe('/');

  await (await answer(friend, 'Accept')).submit('Post');
  expect(await namesOn(work.path)).toEqual(sorted(work.creator, friend));
  expect(await namesOn(work.seriesPath, 'dl.series > dd:first-of-type')).toEqual(sorted(work.creator, friend));
});

it.each(['declined', 'withdrawn'])('shuts the draft again when an invitation is %s', async (fate) => {
  const friend = await willing();
  const work = await given.work({ draft: true, links: { coCreators: friend.username } });
  const author = await site.logInAs(work.creator);
  const field = 'work[author_attributes][withdrawn_ids][]';
  const id = (await author.visit(`${work.path}/edit`)).$(`[type=checkbox][name="${field}"]`).attr('value');
  const stranger = await site.logInAs(await given.user());
  expect((await stranger.post(`/creatorships/${id}`, { _method: 'put', answer: 'accept' })).status).toBe(404);

  await (fate === 'declined' ? answer(friend, 'Decline') : author.submit('Save as draft', { [field]: id }));
  const invitee = await site.logInAs(friend);
  expect((await invitee.visit(work.path)).path).toBe('/');
  expect((await invitee.post(`/creatorships/${id}`, { _method: 'put', answer: 'accept' })).status).toBe(404);
});

it.each([
  ['someone who has not allowed it', async () => (await given.user()).username, 'does not take invitations'],
  ['nobody', () => 'no_such_member_at_all', 'There is no member'],
])('refuses to invite %s, and saves nothing', async (_who, name, cause) => {
  const work = await given.work();
  const author = await site.logInAs(work.creator);
  const page = await author.post(work.path, {
    _method: 'put',
    'work[title]': 'Changed',
    [`work${BYLINE}`]: await name(),
  });
  expect([page.status, page.textOf('#error')]).toEqual([422, expect.stringContaining(cause)]);
  expect((await author.visit(work.path)).textOf('h2.title')).toBe(work.title);
});

it('lets an archivist credit someone at once, who is told', async () => {
  const writer = await given.user();
  const work = await given.work({
    creator: await given.user({ roles: ['archivist'] }),
    links: { coCreators: writer.username },
  });
  await site.settle();
  expect(await namesOn(work.path)).toEqual(sorted(work.creator, writer));
  expect((await site.mailTo(writer))[0].subject).toContain('credited as a co-creator');
});

it('credits a guest for one chapter, which passes to the others when they leave', async () => {
  const [work, guest] = [await given.work({ chapters: 2 }), await willing()];
  const [first, second] = work.chapters;
  const author = await site.logInAs(work.creator);
  await author.post(second.path, { _method: 'put', [`chapter${BYLINE}`]: guest.username });
  const visitor = await answer(guest, 'Accept');
  expect(await namesOn(first.path)).toEqual(sorted(work.creator, guest));
  expect(await namesOn(first.path, '.chapter .byline')).toEqual([work.creator.username]);

  const ids = 'chapter[author_attributes][ids][]';
  const idOf = (user) => author.page.$(`label:contains("${user.username}") input`).attr('value');
  await author.visit(`${second.path}/edit`);
  expect((await author.submit('Save changes', { [ids]: idOf(work.creator) })).textOf('#error')).toContain(
    'only yourself',
  );
  await author.submit('Save changes', { [ids]: idOf(guest) });
  expect(await namesOn(second.path, '.chapter .byline')).toEqual([guest.username]);

  await visitor.visit(`${work.path}/leave`);
  await visitor.submit('Yes, take my name off');
  expect([await namesOn(second.path), await namesOn(second.path, '.chapter .byline')]).toEqual([
    [work.creator.username],
    [],
  ]);
  expect((await author.visit(`${work.path}/leave`)).textOf('h2')).toBe('Orphan this work?');
  expect((await author.post(`${work.path}/leave`)).headers.location).toBe('/');
});

it('invites to a series, which its new creator can edit and leave', async () => {
  const [work, friend] = [await given.work({ links: { seriesTitle: 'Tides' } }), await willing()];
  await (
    await site.logInAs(work.creator)
  ).post(work.seriesPath, { _method: 'put', [`series${BYLINE}`]: friend.username });
  const visitor = await answer(friend, 'Accept');
  expect([await namesOn(work.seriesPath, 'dl.series > dd:first-of-type'), await namesOn(work.path)]).toEqual([
    sorted(work.creator, friend),
    [work.creator.username],
  ]);
  await visitor.click('Edit series');
  await visitor.submit('Take my name off this series');
  expect(await namesOn(work.seriesPath, 'dl.series > dd:first-of-type')).toEqual([work.creator.username]);
});

it('refuses to invite a banned member', async () => {
  const [author, banned] = [await given.reader(), await given.user({ preferences: { allowCoCreation: true } })];
  const work = await given.work({ creator: author.account });
  await discipline(await given.volunteer('policy_and_abuse'), banned, 'ban');
  const page = await author.post(work.path, { _method: 'put', 'work[author_attributes][byline]': banned.username });
  expect([page.status, page.textOf('#error')]).toEqual([422, expect.stringContaining('cannot be added')]);
});

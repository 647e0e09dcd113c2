import { expect, it } from 'vitest';
import { given, site, unique } from '../support/index.js';
import { storedWork, workIdsOf } from '../support/stored.js';

async function tick(creator, works, button) {
  const author = await site.logInAs(creator);
  await author.click('Edit several works');
  await author.submit(button, { 'work_ids[]': works.map(({ id }) => id) });
  return author;
}

it('replaces the types of tag that are filled in, leaves the rest, and lets each work fail alone', async () => {
  const creator = await given.user();
  const crowded = Array.from({ length: 73 }, (_, index) => `Extra ${index}`).join();
  const [plain, full, untouched] = [
    await given.work({ creator, characters: 'Old', freeforms: 'Kept' }),
    await given.work({ creator, freeforms: crowded }),
    await given.work({ creator }),
  ];
  const foreign = await given.work();
  const before = await Promise.all([plain, full, untouched, foreign].map(({ id }) => storedWork(id)));

  const author = await tick(creator, [plain, full, foreign], 'Edit');
  const page = await author.submit('Change them all', {
    'work[character_string]': 'Ann, Bo',
    'work[restricted]': 1,
    'work_ids[]': [plain.id, full.id, foreign.id],
  });
  expect([page.textOf('h2'), page.textOf('.problem')]).toEqual([
    '1 of 2 works could not be changed',
    expect.stringContaining('75'),
  ]);
  const tags = [...before[0].tags.filter((tag) => tag !== 'character: Old'), 'character: Ann', 'character: Bo'].sort();
  expect(await Promise.all([plain, full, untouched, foreign].map(({ id }) => storedWork(id)))).toEqual([
    { ...before[0], tags, restricted: true },
    ...before.slice(1),
  ]);
});

it('gives the form back if it is blank, or if no work can take what was typed', async () => {
  const work = await given.work();
  const author = await tick(work.creator, [work, await given.work({ creator: work.creator })], 'Edit');
  expect((await author.submit('Change them all')).textOf('#error')).toContain('at least one thing');
  const page = await author.submit('Change them all', {
    'work[character_string]': 'Ann',
    'work[collections_to_add]': 'no_such_one',
  });
  expect([page.textOf('#error'), page.valueOf('work[character_string]')]).toEqual([
    expect.stringContaining('no_such_one'),
    'Ann',
  ]);
});

it.each([
  ['Delete', 'Yes, delete', 404],
  ['Orphan', 'Yes, orphan for good', 200],
])('has %s ask first, and then act on just the works that were ticked', async (button, confirmation, status) => {
  const creator = await given.user();
  const works = [await given.work({ creator }), await given.work({ creator }), await given.work({ creator })];
  expect((await tick(creator, [], button)).page.text).toMatch(/tick from 1|no posted work/);
  const author = await tick(creator, works.slice(1), button);
  expect(await workIdsOf(creator)).toHaveLength(3);
  await author.submit(confirmation);
  expect([await workIdsOf(creator), (await author.visit(works[1].path)).status]).toEqual([[works[0].id], status]);
});

it('sets the language, skin and comment settings of several works, and invites a co-creator to each', async () => {
  const [author, friend] = [await given.reader(), await given.reader({ preferences: { allowCoCreation: true } })];
  const works = [await given.work({ creator: author.account }), await given.work({ creator: author.account })];
  await author.visit('/skins');
  await author.click('New work skin');
  await author.submit('Save', { 'skin[title]': unique('Skin'), 'skin[css]': 'p { color: red }' });
  const [skin] = await site.query('SELECT id FROM skins WHERE userId = ?', author.account.id);
  const change = async (values) => {
    await author.visit(`${author.account.path}/works/show_multiple`);
    await author.submit('Edit', { 'work_ids[]': works.map(({ id }) => id) });
    await author.submit('Change them all', values);
    return Promise.all(works.map(({ id }) => storedWork(id)));
  };

  const changed = { language: 'de', skin: '#workskin p{color:red}' };
  expect(
    await change({
      'work[language_id]': 'de',
      'work[work_skin_id]': skin.id,
      'work[comment_permissions]': 'enable_all',
      'work[moderated_commenting_enabled]': 1,
      'work[author_attributes][byline]': friend.account.username,
    }),
  ).toMatchObject([changed, changed]);
  expect((await friend.visit(friend.account.path)).textOf('#dashboard')).toContain('Invitations (2)');

  const plain = { language: 'de', skin: null };
  expect(await change({ 'work[work_skin_id]': 'none' })).toMatchObject([plain, plain]);
  for (const { path } of works) {
    const fields = { 'comment[comment_content]': 'Hello', 'comment[name]': 'Pat', 'comment[email]': 'pat@example.com' };
    await site.guest().post(`${path}/comments`, fields);
    expect((await author.visit(path)).text).toContain('Unreviewed comments (1)');
  }
});

it('takes a co-creator off the works that they share, and off none that they made alone', async () => {
  const [creator, friend] = [await given.user({ roles: ['archivist'] }), await given.user()];
  const shared = await given.work({ creator, links: { coCreators: friend.username } });
  const alone = await given.work({ creator: friend });
  const page = await (await tick(friend, [shared, alone], 'Edit')).submit('Change them all', { 'work[remove_me]': 1 });
  expect([page.textOf('.problem'), await workIdsOf(friend), await workIdsOf(creator)]).toEqual([
    expect.stringContaining('You are the only creator'),
    [alone.id],
    [shared.id],
  ]);
});

it('says that a ticked draft will not be orphaned', async () => {
  const creator = await given.user();
  const works = [await given.work({ creator }), await given.work({ creator, draft: true })];
  const { page } = await tick(creator, works, 'Orphan');
  expect([page.textsOf('.aside li'), page.text]).toEqual([
    [works[0].title],
    expect.stringContaining('Drafts stay yours'),
  ]);
});

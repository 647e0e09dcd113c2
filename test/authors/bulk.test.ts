import { expect, it } from 'vitest';
import { given, site } from '../support/index.js';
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

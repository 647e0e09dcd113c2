import { expect, it } from 'vitest';
import { answerTo, givenChallenge, givenEntrant, givenTags, reveal, subjectsTo } from '../support/collections.js';
import { REQUIRED_WORK_FIELDS, given, site, unique } from '../support/index.js';

it('keeps an anonymous prompt anonymous through claims, a fill and both reveals', async () => {
  const meme = await givenChallenge(
    'meme',
    { hidesPrompters: true, 'request.title': 'allowed' },
    { anonymous: true, unrevealed: true },
  );
  const [prompter, writer, rival, title] = [
    await given.reader(),
    await given.reader(),
    await given.reader(),
    unique('Idea'),
  ];
  await prompter.visit(`${meme.path}/signups/new`);
  const signUpPath = (await prompter.submit('Post the prompts', { 'signup[request][0][title]': title })).path;

  for (const claimer of [rival, writer]) {
    await claimer.visit(`${meme.path}/requests`);
    await claimer.submit('Claim Prompt by Anonymous');
  }
  const promptPath = writer.page.$('.prompt h3 a').attr('href');
  expect(
    (await meme.owner.visit(`${meme.path}/claims`)).textsOf('.entries .hint').map((hint) => hint.slice(0, 20)),
  ).toEqual(Array(2).fill('Claimed by Anonymous'));
  expect((await writer.visit(`${meme.path}/claims`)).path).toBe('/');

  // An edit keeps the prompt, and so its claims.
  await prompter.visit(`${signUpPath}/edit`);
  await prompter.submit('Save', { 'signup[request][0][description]': 'With owls' });
  await writer.visit(promptPath);
  await writer.click('Post a fill');
  expect(
    (
      await writer.submit('Post', {
        ...REQUIRED_WORK_FIELDS,
        'work[rating_string]': 'General Audiences',
        'work[recipients]': prompter.account.username,
      })
    ).textOf('#error'),
  ).toContain('does not take gifts');
  const fill = await writer.submit('Post', { 'work[recipients]': '' });
  await site.settle();
  expect([await subjectsTo(prompter.account), (await rival.visit(promptPath)).$('.mystery').length]).toEqual([[], 1]);

  await reveal(meme, 'unrevealed');
  await reveal(meme, 'anonymous');
  await site.settle();
  expect(await subjectsTo(prompter.account)).toEqual([`Your prompt in ${meme.title} has been filled`]);
  expect((await rival.visit(fill.path)).textOf('.associations')).toBe(
    `Fills the prompt ${title} by Anonymous, in ${meme.title}`,
  );
  for (const path of [
    fill.path,
    promptPath,
    `${meme.path}/requests?sort=prompter`,
    `${meme.path}/people`,
    `${writer.account.path}/claims`,
    signUpPath,
  ])
    expect((await writer.visit(path)).html, path).not.toContain(prompter.account.username);

  expect(await answerTo(writer, promptPath, { _method: 'delete' })).toContain('Only the owners and moderators');
  await prompter.post(promptPath, { _method: 'delete' });
  expect([
    (await rival.visit(fill.path)).$('.associations').length,
    (await rival.visit(`${rival.account.path}/claims`)).$('.entries li').length,
  ]).toEqual([0, 0]);
  expect((await rival.visit(`${meme.path}/works`)).listed.length).toBe(1);
});

it('lets one work fill several claims, hides a members-only fill from guests, and forgets who wrote an orphaned one', async () => {
  const [meme, tags, writer] = [await givenChallenge('meme'), await givenTags(3), await given.reader()];
  const prompter = await givenEntrant(meme, tags.toReversed());
  const sorted = await writer.visit(`${meme.path}/requests?sort=fandom`);
  expect(sorted.textsOf('.prompt .tag')).toEqual(tags);
  const promptPaths = [...sorted.$('.prompt h3 a')].map(({ attribs }) => attribs.href);
  for (const path of [...promptPaths, promptPaths[0]]) await writer.post(`${path}/claims`);
  const ids = (await site.query('SELECT id FROM claims WHERE userId = ? ORDER BY id', writer.account.id)).map(
    ({ id }) => id,
  );
  expect(ids.length).toBe(3);
  expect(await answerTo(prompter, `${meme.path}/claims/${ids[2]}`, { _method: 'delete' })).toContain(
    'Only the owners and moderators',
  );
  expect(await answerTo(meme.owner, `${meme.path}/claims/${ids[2]}`, { _method: 'delete' })).toContain('dropped');

  const work = await given.work({
    creator: writer.account,
    restricted: true,
    links: { claimIds: ids.slice(0, 2), recipients: prompter.name },
  });
  expect((await writer.visit(`${meme.path}/requests?state=unfilled`)).textsOf('.prompt .tag')).toEqual([tags[2]]);
  expect([(await prompter.visit(promptPaths[1])).listed, (await site.guest().visit(promptPaths[1])).listed]).toEqual([
    [work.id],
    [],
  ]);

  await writer.visit(`/orphans/new?work_id=${work.id}`);
  await writer.submit(writer.page.textOf('#main form button.danger'));
  await site.settle();
  expect(await site.query('SELECT userId FROM claims WHERE workId = ?', work.id)).toEqual([
    { userId: null },
    { userId: null },
  ]);
});

import { expect, it } from 'vitest';
import { given, site, unique } from '../support/index.js';
import { facetsOf, linksOf, logInToWrangle, tagPath, tagRow, worksUnder } from '../support/wrangling.js';

async function isCanonical(name) {
  await site.settle();
  return (await tagRow(name)).canonical;
}

it('makes a new fandom canonical at once, and another tag at its third counted work', async () => {
  const tags = { fandoms: unique('Fandom'), freeforms: unique('Trope') };
  await given.work(tags);
  expect([await isCanonical(tags.fandoms), await isCanonical(tags.freeforms)]).toEqual([true, false]);

  await given.work({ ...tags, restricted: true });
  await given.work({ ...tags, draft: true });
  const concealed = [await given.work({ ...tags, draft: true }), await given.work({ ...tags, draft: true })];
  for (const [place, state] of ['hidden', 'unrevealed'].entries())
    await given.states(concealed[place], { [state]: true, draft: false });
  expect(await isCanonical(tags.freeforms)).toBe(false);

  await given.states(concealed[1], { unrevealed: false });
  expect(await isCanonical(tags.freeforms)).toBe(true);
  await site.settle();
  expect(facetsOf(await site.guest().visit(tagPath(tags.fandoms, '/works')), 'freeform')).toEqual({
    [tags.freeforms]: 2,
  });
});

it('lets any wrangler rename, retype and merge such a tag, until one confirms it', async () => {
  const wrangler = await logInToWrangle();
  const [first, second, third] = [
    await given.work({ fandoms: unique() }),
    await given.work({ fandoms: unique() }),
    await given.work({ fandoms: unique() }),
  ];
  await site.settle();
  const name = unique('Proper');
  await wrangler.edit(first.fandoms, { name });
  await wrangler.edit(second.fandoms, { syn_string: name });
  expect(await worksUnder(name)).toEqual([first.id, second.id]);
  expect(await wrangler.refusal(name, { name: unique() })).toContain('case and accents');

  await wrangler.edit(third.fandoms, { type: 'freeform' });
  await site.settle();
  expect((await site.guest().visit(third.path)).textsOf('dd.freeform a')).toEqual([third.fandoms]);
});

it('leaves alone a tag whose status a wrangler has taken', async () => {
  const { fandoms } = await given.work({ fandoms: unique() });
  await site.settle();
  await (await logInToWrangle()).edit(fandoms, { canonical: '0' });
  await given.work({ fandoms });
  expect(await isCanonical(fandoms)).toBe(false);
});

it('takes the status back from a slip that its author has mended', async () => {
  const work = await given.work({ fandoms: unique() });
  await site.settle();
  await (await site.logInAs(work.creator)).post(work.path, { _method: 'put', 'work[fandom_string]': unique() });
  await site.settle();
  expect(await linksOf(work.fandoms)).toEqual({ canonical: false });
});

it('still promotes a tag that a wrangler has only put in a fandom, and refuses a form from before that', async () => {
  const [wrangler, characters] = [await logInToWrangle(), unique()];
  const { fandoms } = await given.work({ characters });
  await wrangler.edit(characters, { fandom_string: fandoms });
  await wrangler.visit(tagPath(characters, '/edit'));
  await given.work({ characters });
  await given.work({ characters });
  expect(await isCanonical(characters)).toBe(true);
  expect([(await wrangler.submit('Save changes')).status, await isCanonical(characters)]).toEqual([409, true]);
});

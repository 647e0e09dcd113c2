import { beforeEach, describe, expect, it } from 'vitest';
import { REQUIRED_WORK_FIELDS, given, searchPath, site, unique } from '../support/index.js';
import { linksOf, logInToWrangle, tagPath, tagRow, worksUnder } from '../support/wrangling.js';

let wrangler, admin;

beforeEach(async () => {
  [wrangler, admin] = [await logInToWrangle(), await logInToWrangle('admin')];
});

const plain = (type, fields = {}) => wrangler.tag(type, { canonical: '0', ...fields });

describe('a synonym', () => {
  it('files its works under the canonical and its metatags, and leaves what they display', async () => {
    const meta = await wrangler.tag('freeform');
    const canonical = await wrangler.tag('freeform', { meta_tag_string: meta });
    const work = await given.work({ freeforms: unique('typed') });
    await wrangler.edit(work.freeforms, { syn_string: canonical.toUpperCase() });

    expect([await worksUnder(canonical), await worksUnder(meta)]).toEqual([[work.id], [work.id]]);
    const page = await site.guest().visit(tagPath(work.freeforms, '/works?page=1'));
    expect([page.path, page.textsOf('li.freeforms')]).toEqual([tagPath(canonical, '/works?page=1'), [work.freeforms]]);
    expect((await site.guest().visit(searchPath(meta))).listed).toEqual([work.id]);

    await wrangler.edit(work.freeforms, { syn_string: '' });
    expect([await worksUnder(canonical), await worksUnder(meta)]).toEqual([[], []]);
  });

  it('makes an unknown canonical, and shares parents with it', async () => {
    const [one, other] = [await wrangler.tag('fandom'), await wrangler.tag('fandom')];
    const [first, second, canonical] = [
      await plain('character', { fandom_string: one }),
      await plain('character', { fandom_string: other }),
      unique('New'),
    ];
    await wrangler.edit(first, { syn_string: canonical });
    await wrangler.edit(canonical, { merger_string: second });
    expect(await linksOf(canonical)).toEqual({
      canonical: true,
      parent: [one, other].sort(),
      synonym: [first, second].sort(),
    });
    expect(await linksOf(second)).toEqual({ canonical: false, parent: [one, other].sort(), merger: [canonical] });
  });

  it('needs a canonical of its own type that is not itself', async () => {
    const tag = await plain('freeform');
    expect(await wrangler.refusal(tag, { syn_string: await wrangler.tag('character') })).toContain('different types');
    expect(await wrangler.refusal(tag, { syn_string: await plain('freeform') })).toContain('not canonical');
    expect(await wrangler.refusal(tag, { syn_string: tag })).toContain('of itself');
    expect(await wrangler.refusal(tag, { syn_string: unique(), canonical: '1' })).toContain('both');
    expect(await wrangler.refusal(tag, { syn_string: 'One, Two' })).toContain('one name');
  });

  it('stops being one when it is made canonical', async () => {
    const tag = await plain('freeform', { syn_string: unique() });
    await wrangler.edit(tag, { canonical: '1' });
    expect(await linksOf(tag)).toEqual({ canonical: true });
  });
});

describe('a canonical with everything attached', () => {
  let tag, attached, fan;
  const favourites = async () => (await fan.visit('/')).textsOf('#favourite-tags a.tag');
  const assigned = async () =>
    (await wrangler.visit(`/tag_wranglers?wrangler=${wrangler.account.username}`)).textsOf('.entries a');

  beforeEach(async () => {
    const [medium, meta] = [await admin.tag('media'), await wrangler.tag('fandom')];
    tag = await wrangler.tag('fandom', { media_string: medium, meta_tag_string: meta });
    attached = {
      canonical: true,
      parent: [medium],
      meta: [meta],
      sub: [await wrangler.tag('fandom', { meta_tag_string: tag })],
      synonym: [await plain('fandom', { syn_string: tag })],
      child: [await wrangler.tag('character', { fandom_string: tag })],
    };
    fan = await site.logInAs(await given.user());
    await fan.post(tagPath(tag, '/favourite'));
    await wrangler.post('/tag_wranglers', { 'assignment[fandoms]': tag });
  });

  it('is merged only by an admin, hands it all over, and gets it all back by an undo', async () => {
    const heir = await wrangler.tag('fandom');
    const work = await given.work({ fandoms: attached.synonym[0] });
    expect(await wrangler.refusal(tag, { syn_string: heir })).toContain('only an admin');
    await admin.edit(tag, { syn_string: heir });
    expect(await linksOf(heir)).toEqual({ ...attached, synonym: [...attached.synonym, tag].sort() });
    expect([await favourites(), await assigned(), await worksUnder(heir)]).toEqual([[heir], [heir], [work.id]]);

    const [entry] = (await wrangler.visit(`/tag_wranglings/log?tag=${tag}`)).$('.entries form');
    await wrangler.post(entry.attribs.action);
    expect((await wrangler.visit('/')).textOf('.flash.error')).toContain('took an admin');
    expect(await admin.undo()).toBe('Undone.');
    expect([await linksOf(tag), await favourites(), await assigned()]).toEqual([attached, [tag], [tag]]);
    expect([await worksUnder(heir), await worksUnder(tag)]).toEqual([[], [work.id]]);
  });

  it('loses all but its parents with its status, and gets it all back by an undo', async () => {
    await wrangler.edit(tag, { canonical: '0' });
    expect([await linksOf(tag), await favourites(), await assigned()]).toEqual([
      { canonical: false, parent: attached.parent },
      [],
      [],
    ]);
    expect((await linksOf(attached.synonym[0])).merger).toBeUndefined();
    await wrangler.undo();
    expect([await linksOf(tag), await favourites(), await assigned()]).toEqual([attached, [tag], [tag]]);
  });
});

it('keeps a metatag that is still reached by another path, and allows no loop', async () => {
  const top = await wrangler.tag('freeform');
  const middle = await wrangler.tag('freeform', { meta_tag_string: top });
  const bottom = await wrangler.tag('freeform', { meta_tag_string: `${top}，${middle}` });
  const [low, high] = [await given.work({ freeforms: bottom }), await given.work({ freeforms: top })];
  expect(await wrangler.refusal(bottom, { sub_tag_string: top })).toContain('loop');
  expect(await wrangler.refusal(bottom, { meta_tag_string: await plain('freeform') })).toContain('not canonical');

  await wrangler.unlink(bottom, 'metatags', top);
  expect([await worksUnder(top), await worksUnder(bottom)]).toEqual([[low.id, high.id], [low.id]]);
  await wrangler.unlink(top, 'subtags', middle);
  expect(await worksUnder(top)).toEqual([high.id]);
});

it('lets only one of two simultaneous metatags through, if together they would loop', async () => {
  const [one, other] = [await wrangler.tag('freeform'), await wrangler.tag('freeform')];
  const replies = await Promise.all([
    wrangler.attempt(one, { meta_tag_string: other }),
    admin.attempt(other, { meta_tag_string: one }),
  ]);
  expect(replies.map(({ status }) => status).sort((a, b) => a - b)).toEqual([302, 422]);
});

it('gives a relationship its character’s fandoms, and filters by no parent', async () => {
  const fandom = await wrangler.tag('fandom');
  const character = await wrangler.tag('character', { fandom_string: fandom });
  const relationship = await wrangler.tag('relationship', { character_string: character });
  await given.work({ relationships: relationship });
  expect((await linksOf(relationship)).parent).toEqual([character, fandom]);
  expect([await worksUnder(fandom), await worksUnder(character)]).toEqual([[], []]);
  expect(await wrangler.refusal(fandom, { character_string: character })).toContain('cannot belong');
});

it('lets a wrangler change only case and accents, and an admin the whole name, everywhere', async () => {
  const [stem, renamed] = [unique(), unique('Renamed')];
  const work = await given.work({ freeforms: `the cafe ${stem}` });
  await site.settle();
  const blurbTags = async () => (await wrangler.visit(`/users/${work.creator.username}/works`)).textsOf('li.freeforms');
  await blurbTags();
  expect(await wrangler.refusal(work.freeforms, { name: renamed })).toContain('case and accents');
  await wrangler.edit(work.freeforms, { name: `The Café ${stem}` });
  expect((await tagRow(`The Café ${stem}`)).sortName).toBe(`Café ${stem}`);

  expect(await admin.refusal(`The Café ${stem}`, { name: 'gen' })).toContain('already');
  await admin.edit(`The Café ${stem}`, { name: renamed });
  await site.settle();
  expect(await blurbTags()).toEqual([renamed]);
  expect([
    (await site.guest().visit(searchPath(renamed))).listed,
    (await site.guest().visit(searchPath(stem))).listed,
  ]).toEqual([[work.id], []]);
});

it('changes the type only of an unfilterable tag on no work, and to media only for an admin', async () => {
  const tag = await plain('character', { fandom_string: await wrangler.tag('fandom') });
  await wrangler.edit(tag, { type: 'Fandom' });
  expect(await linksOf(tag)).toEqual({ canonical: false });
  expect(await wrangler.refusal(tag, { type: 'media' })).toContain('Only an admin');
  await admin.edit(tag, { type: 'media' });

  const { characters } = await given.work({ characters: unique() });
  for (const name of [characters, await wrangler.tag('character')])
    expect(await wrangler.refusal(name, { type: 'freeform' })).toContain('on no work');
});

it('keeps an unwrangleable tag from being anything else, and the fixed tags as they are', async () => {
  const tag = await plain('freeform', { unwrangleable: '1' });
  for (const fields of [{ canonical: '1' }, { syn_string: unique() }])
    expect(await wrangler.refusal(tag, fields)).toContain('unwrangleable');
  expect(await wrangler.refusal(await wrangler.tag('freeform'), { unwrangleable: '1' })).toContain('unwrangleable');
  for (const name of ['Gen', 'No Fandom']) expect(await admin.refusal(name, { canonical: '0' })).toContain('own tags');
});

it('shows a banned tag’s page to admins alone', async () => {
  const tag = await admin.tag('banned', { canonical: '0' });
  expect([(await admin.visit(tagPath(tag))).status, (await wrangler.visit(tagPath(tag))).status]).toEqual([200, 404]);
});

it('refuses a banned tag on a work, and does not get round it by a suffix', async () => {
  const tag = await admin.tag('banned', { canonical: '0' });
  const page = await (await given.reader()).post('/works', { ...REQUIRED_WORK_FIELDS, 'work[freeform_string]': tag });
  expect([page.status, page.textOf('#error')]).toEqual([422, expect.stringContaining(`“${tag}” cannot be used`)]);
});

it('records who wrangled last, and refuses a form that was opened before', async () => {
  const tag = await plain('freeform');
  await wrangler.visit(tagPath(tag, '/edit'));
  await admin.edit(tag, { canonical: '1' });
  const page = await wrangler.submit('Save changes', { 'tag[sortable_name]': 'Mine' });
  expect([page.status, page.valueOf('tag[sortable_name]')]).toEqual([409, 'Mine']);
  expect(page.text).toContain(`Last wrangled by ${admin.account.name} (admin)`);
  expect((await tagRow(tag)).canonical).toBe(true);
});

describe('an undo', () => {
  it('waits for the later change that rests on it, works once, and can be undone', async () => {
    const canonical = await plain('freeform');
    await wrangler.edit(canonical, { canonical: '1' });
    const synonym = await plain('freeform', { syn_string: canonical });
    expect(await wrangler.undo(`Made “${canonical}” canonical`)).toContain('Undo the later change first');
    const again = wrangler.page.$('.entries form').attr('action');
    await wrangler.undo();
    await wrangler.post(again, { other: 'form' });
    expect((await wrangler.visit('/')).textOf('.flash.error')).toContain('undone that already');
    expect(await linksOf(synonym)).toEqual({ canonical: false });
    await wrangler.undo('Undid');
    expect((await linksOf(synonym)).merger).toEqual([canonical]);
  });

  it('passes over a released synonym that has been deleted, and assigns nobody to a tag that is not canonical', async () => {
    const [fandom, kept, deleted] = [unique(), unique(), unique()];
    await wrangler.tag('fandom', { name: fandom, merger_string: `${kept}, ${deleted}` });
    for (const _method of ['post', 'delete'])
      await wrangler.post('/tag_wranglers', { _method, 'assignment[fandoms]': fandom });
    await wrangler.edit(fandom, { canonical: '0' });
    await site.db.read.query('DELETE FROM tags WHERE name = ?', [deleted]);
    await wrangler.undo(`Took ${wrangler.account.username} off`);
    expect(
      await site.db.read.query('SELECT * FROM wrangling_assignments WHERE userId = ?', [wrangler.account.id]),
    ).toEqual([]);
    expect(await wrangler.undo('Took canonical status')).toBe('Undone.');
    expect((await linksOf(fandom)).synonym).toEqual([kept]);
  });

  it('of a rename does not lead to the name that is gone', async () => {
    const tag = await wrangler.tag('freeform');
    await admin.visit(tagPath(tag, '/edit'));
    await admin.submit('Save changes', { 'tag[name]': unique() });
    expect((await admin.submit('Undo')).status).toBe(200);
    expect(await tagRow(tag)).toBeDefined();
  });
});

it('lets no member, and no admin who may only look, change a tag', async () => {
  const tag = await plain('freeform');
  for (const visitor of [
    await site.logInAs(await given.user()),
    await site.logInAsAdmin(await given.admin(['policy_and_abuse'])),
  ]) {
    await visitor.post(tagPath(tag), { _method: 'put', 'tag[canonical]': '1' });
    await visitor.post('/tag_wranglings', { quick: `canonical ${(await tagRow(tag)).id}` });
    expect((await tagRow(tag)).canonical).toBe(false);
  }
});

it('gives No Fandom nothing when a tag is made its synonym', async () => {
  const tag = await plain('fandom', { media_string: await admin.tag('media') });
  await wrangler.edit(tag, { syn_string: 'No Fandom' });
  expect((await linksOf('No Fandom')).parent).toEqual(['Uncategorized Fandoms']);
  expect(await admin.refusal(await admin.tag('media'), { syn_string: 'Uncategorized Fandoms' })).toContain('own tags');
});

import { afterEach, expect, it } from 'vitest';
import { given, site, unique } from '../support/index.js';
import { linksOf, logInToWrangle, tagPath, tagRow, worksUnder } from '../support/wrangling.js';

afterEach(() => site.resetFace());

it('closes sign-ups at once, and records who did', async () => {
  const admin = await given.admin(['superadmin']);
  const visitor = await site.logInAsAdmin(admin);
  await visitor.visit('/admin/settings');
  expect((await visitor.submit('Save', { 'admin_setting[signUpsOpen]': '0' })).text).toContain(
    `Last changed by ${admin.name}`,
  );
  expect((await visitor.visit('/admin/activities')).textsOf('.entries li')[0]).toContain(
    `change setting: People can make accounts · true → false ${admin.name}`,
  );

  site.expireGuestPages();
  expect((await site.guest().visit('/signup')).textOf('.flash.error')).toContain('not taking new accounts');
  expect((await site.guest().post('/users', {})).headers.location).toBe('/');
  site.expireGuestPages();
});

it('refuses a number that is out of range, and leaves alone what another admin has changed meanwhile', async () => {
  const visitor = await site.logInAsAdmin(await given.admin(['superadmin']));
  await visitor.visit('/admin/settings');
  expect((await visitor.submit('Save', { 'admin_setting[weeksToActivate]': '0' })).textOf('#error')).toContain(
    'from 1 to 52',
  );
  await given.settings({ largeChangeWorks: '2,000' });
  const page = await visitor.submit('Save', { 'admin_setting[weeksToActivate]': ' 3' });
  expect(['weeksToActivate', 'largeChangeWorks'].map((name) => page.valueOf(`admin_setting[${name}]`))).toEqual([
    '3',
    '2000',
  ]);
});

it('lets a wrangling admin switch wrangling off for all but admins, and change nothing else', async () => {
  const [admin, wrangler] = [await logInToWrangle('admin'), await logInToWrangle()];
  const tag = await wrangler.tag('freeform');
  await admin.post('/admin/settings', { _method: 'put', 'admin_setting[signUpsOpen]': '0' });
  expect(await site.db.read.query("SELECT name FROM site_settings WHERE name <> 'edition'")).toEqual([]);

  await admin.visit('/admin/settings');
  await admin.submit('Save', { 'admin_setting[wranglingOff]': '1' });
  expect((await wrangler.visit(tagPath(tag, '/edit'))).text).toContain('switched off');
  await wrangler.attempt(tag, { canonical: '0' });
  expect((await tagRow(tag)).canonical).toBe(true);
  await admin.edit(tag, { canonical: '0' });
  expect((await tagRow(tag)).canonical).toBe(false);
});

it('makes nothing canonical while that is off, and catches up when it is on again', async () => {
  await given.settings({ autoCanonical: '0' });
  const work = await given.work({ fandoms: unique() });
  await site.settle();
  const page = await site.guest().visit(tagPath(work.fandoms, '/works'));
  expect([page.path, page.listed]).toEqual([tagPath(work.fandoms), [work.id]]);

  await given.settings({ autoCanonical: '1' });
  await site.settle();
  expect((await linksOf(work.fandoms)).canonical).toBe(true);
});

it('says how many works a large change will touch, and waits for a yes', async () => {
  await given.settings({ largeChangeWorks: '2' });
  const [wrangler, typed] = [await logInToWrangle(), unique('typed')];
  const canonical = await wrangler.tag('freeform');
  const works = [await given.work({ freeforms: typed }), await given.work({ freeforms: typed })];

  await wrangler.visit(tagPath(typed, '/edit'));
  const question = await wrangler.submit('Save changes', { 'tag[syn_string]': canonical });
  expect(question.textOf('h2')).toBe('This will touch 2 works');
  expect(question.text).toContain(`Made “${typed}” a synonym of “${canonical}”.`);
  expect(await worksUnder(canonical)).toEqual([]);
  await wrangler.submit('Go ahead');
  expect(await worksUnder(canonical)).toEqual(works.map(({ id }) => id));

  expect((await wrangler.submit('Undo')).textOf('h2')).toBe('This will touch 2 works');
  await wrangler.submit('Go ahead');
  expect(await worksUnder(canonical)).toEqual([]);
});

it('deletes a tag that nothing uses after a day, and no other', async () => {
  const wrangler = await logInToWrangle();
  const [unused, fresh, canonical] = [
    await wrangler.tag('freeform', { canonical: '0' }),
    await wrangler.tag('freeform', { canonical: '0' }),
    await wrangler.tag('freeform'),
  ];
  const synonym = await wrangler.tag('freeform', { canonical: '0', syn_string: canonical });
  const { freeforms: onDraft } = await given.work({ draft: true, freeforms: unique() });
  await site.db.read.query('UPDATE tags SET createdAt = NOW() - INTERVAL 2 DAY, wrangledAt = NULL WHERE name IN (?)', [
    [unused, canonical, synonym, onDraft],
  ]);
  // A change of this setting starts the daily round.
  await given.settings({ autoCanonicalUses: '4' });
  await site.settle();
  expect(
    await Promise.all([unused, fresh, canonical, synonym, onDraft].map(async (name) => Boolean(await tagRow(name)))),
  ).toEqual([false, true, true, true, true]);
  expect((await site.guest().visit(`/tags/search?tag_search[name]=${unused}`)).textOf('h3.heading')).toBe('0 Found');
});

it('refuses downloads while they are off, even one that has been made already', async () => {
  const [work, reader] = [await given.work(), await given.reader()];
  const path = `/downloads/${work.id}/a.html`;
  expect((await reader.visit(path)).html).toContain(work.chapters[0].content);
  await given.settings({ downloadsOn: '0' });
  const page = await reader.visit(path);
  expect([page.headers['content-disposition'], page.text]).toEqual([undefined, expect.stringMatching(/download/i)]);
  expect((await reader.visit(work.path)).$('li.download')).toHaveLength(0);
  await given.settings({ downloadsOn: '1' });
  expect((await reader.visit(work.path)).$('li.download')).toHaveLength(1);
  expect((await reader.visit(path)).headers['content-disposition']).toContain('attachment');
});

import sharp from 'sharp';
import { expect, it } from 'vitest';
import { REQUIRED_WORK_FIELDS, given, searchPath, site, unique } from '../support/index.js';

const picture = (width, height) => sharp({ create: { width, height, channels: 3, background: 'teal' } });

async function addPseud(user, values, icon?) {
  const visitor = await site.logInAs(user);
  await visitor.visit(`${user.path}/pseuds/new`);
  await visitor.upload('Save', icon ? [['pseud[icon]', 'icon.png', icon]] : [], values);
  return visitor;
}

it('adds a pseud with an icon, which loses its metadata, and posts under it', async () => {
  const user = await given.user();
  const photo = await picture(900, 450)
    .withExif({ IFD0: { Artist: 'A legal name' } })
    .jpeg()
    .toBuffer();
  const values = { 'pseud[name]': 'Ёлка 夜', 'pseud[is_default]': 1, 'pseud[icon_alt_text]': 'A "teal" <flag>' };
  const visitor = await addPseud(user, values, photo);
  await visitor.visit('/works/new');
  expect((await visitor.submit('Post', REQUIRED_WORK_FIELDS)).textOf('h3.byline')).toBe(`Ёлка 夜 (${user.username})`);

  const icon = (await site.guest().visit(`${user.path}/profile`)).$('img.icon');
  expect(icon.attr('alt')).toBe('A "teal" <flag>');
  const { bytes, headers } = await site.guest().visit(icon.attr('src'));
  expect(await sharp(bytes).metadata()).toMatchObject({ width: 200, height: 100 });
  expect([bytes.includes('A legal name'), headers['cache-control']]).toEqual([
    false,
    expect.stringContaining('immutable'),
  ]);

  await visitor.visit(`${user.path}/pseuds/${encodeURIComponent('Ёлка 夜')}/edit`);
  await visitor.upload('Save', [], { 'pseud[delete_icon]': 1 });
  expect((await visitor.visit(icon.attr('src'))).status).toBe(404);
});

it.each([
  ['a name with no letter', '- -', null, 'at least one letter'],
  ['a name with a slash', 'a/b', null, 'letters, digits'],
  [
    'a file that is no picture',
    'Pen',
    () => '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
    'not a GIF, JPEG or PNG',
  ],
  ['a picture cut short', 'Pen', async () => (await picture(300, 300).png().toBuffer()).subarray(0, 200), 'damaged'],
  ['a file over the limit', 'Pen', () => Buffer.alloc(501 * 1024), 'the limit is 500 KB'],
  ['a small file that unpacks large', 'Pen', () => picture(6000, 10).png().toBuffer(), '5,000 pixels a side'],
])('refuses %s, and keeps what was typed', async (_case, name, icon, cause) => {
  const { page } = await addPseud(
    await given.user(),
    { 'pseud[name]': name, 'pseud[description]': 'Kept.' },
    await icon?.(),
  );
  expect([page.status, page.textOf('#error'), page.valueOf('pseud[description]')]).toEqual([
    422,
    expect.stringContaining(cause),
    'Kept.',
  ]);
});

it('shows a renamed pseud at once, on a chapter, its series and its blurb, and soon in search', async () => {
  const creator = await given.user();
  const pseud = await given.pseud(creator);
  const work = await given.work({ creator, chapters: 2, links: { pseudIds: [pseud.id], seriesTitle: 'Tides' } });
  await given.coCreator(work);
  const [author, reader, name] = [
    await site.logInAs(creator),
    await site.logInAs(await given.user()),
    unique('Renamed'),
  ];
  const paths = [work.chapters[1].path, work.seriesPath, creator.path];
  for (const path of paths) expect((await reader.visit(path)).text).toContain(pseud.name);

  await author.post(pseud.path, { _method: 'put', 'pseud[name]': name });
  for (const path of paths)
    expect([(await reader.visit(path)).text.includes(name), reader.page.text.includes(pseud.name)], path).toEqual([
      true,
      false,
    ]);
  await site.settle();
  expect((await reader.visit(searchPath(name, 'creators'))).listed).toEqual([work.id]);
});

it('passes a deleted pseud’s works, series and gifts to the default, which cannot be deleted', async () => {
  const creator = await given.user({ preferences: { allowGifts: true } });
  const pseud = await given.pseud(creator);
  const work = await given.work({ creator, links: { pseudIds: [pseud.id], seriesTitle: 'Tides' } });
  const gift = await given.work({ links: { recipients: pseud.byline } });
  const author = await site.logInAs(creator);
  await author.visit(`${pseud.path}/confirm_delete`);
  expect((await author.submit('Yes, delete it')).textsOf('.pseud .name a')).toEqual([creator.username]);

  expect((await author.visit(work.path)).textOf('h3.byline')).toBe(creator.username);
  expect((await author.visit(work.seriesPath)).textOf('dl.series [rel=author]')).toBe(creator.username);
  expect((await author.visit(gift.path)).textOf('.associations')).toBe(`For ${creator.username}`);
  expect(
    (await author.visit(`${creator.path}/pseuds/${creator.username}/confirm_delete`)).textOf('.flash.error'),
  ).toContain('default pseud');
  await site.settle();
  expect((await author.visit(`/people/search?people_search[name]=${pseud.name.slice(4)}`)).text).not.toContain(
    creator.username,
  );
});

it('lets nobody else change a pseud or post under it', async () => {
  const pseud = await given.pseud(await given.user());
  const stranger = await site.logInAs(await given.user());
  for (const _method of ['put', 'delete'])
    expect((await stranger.post(pseud.path, { _method })).headers.location).toBe('/');
  const refused = await stranger.post('/works', {
    ...REQUIRED_WORK_FIELDS,
    'work[author_attributes][ids][]': pseud.id,
  });
  expect([refused.status, refused.textOf('#error')]).toEqual([422, expect.stringContaining('only under your own')]);
});

it('keeps the pages of an account with 20,000 pseuds short, and within their budget', async () => {
  const { creator } = await given.work();
  await site.db.read.query(
    "INSERT INTO pseuds (userId, name, isDefault) SELECT ?, CONCAT('p', seq), FALSE FROM seq_1_to_20000",
    [creator.id],
  );
  const reader = await site.logInAs(await given.user());
  for (const path of ['', '/profile', '/pseuds?page=300', '/works', '/pseuds/p777']) {
    const { status, html, cost } = await reader.visit(creator.path + path);
    expect([status, html.length < 40_000, cost.sql <= 7], path).toEqual([200, true, true]);
  }
  await site.db.read.query('DELETE FROM pseuds WHERE userId = ? AND NOT isDefault', [creator.id]);
});

it('keeps the pseud that bears the username, even when another is the default', async () => {
  const member = await given.reader();
  const { path, username } = member.account;
  await member.post(`${path}/pseuds`, { 'pseud[name]': 'Pen', 'pseud[is_default]': 1 });
  const own = `${path}/pseuds/${username}`;
  expect((await member.visit(`${own}/confirm_delete`)).textOf('.flash.error')).toContain('cannot be deleted');
  await member.post(own, { _method: 'delete' });
  expect((await member.post(own, { _method: 'put', 'pseud[name]': 'Other' })).textOf('#error')).toContain(
    'follows your username',
  );
  expect((await member.visit(`${path}/pseuds`)).textsOf('.pseud .name a')).toHaveLength(2);
});

import { describe, expect, it } from 'vitest';
import { REQUIRED_WORK_FIELDS, given, site, today, unique } from '../support/index.js';

const CONTENT = 'work[chapter_attributes][content]';
const dateFields = (day) =>
  Object.fromEntries(
    day.split('-').map((part, index) => [`work[chapter_attributes][published_at(${index + 1}i)]`, Number(part)]),
  );

async function send(button, fields = {}) {
  const user = await given.user();
  const author = await site.logInAs(user);
  await author.visit('/works/new');
  return { user, author, page: await author.submit(button, { ...REQUIRED_WORK_FIELDS, ...fields }) };
}

async function editing(work) {
  const author = await site.logInAs(work.creator);
  await author.visit(`${work.path}/edit`);
  return author;
}

describe('posting', () => {
  it('shows every field to a guest, and gives them all back for editing', async () => {
    const fields = {
      'work[title]': 'Tides & <Tables>',
      'work[rating_string]': 'Teen And Up Audiences',
      'work[archive_warning_strings][]': ['Choose Not To Use Archive Warnings', 'Major Character Death'],
      'work[category_strings][]': ['Gen', 'F/F'],
      'work[fandom_string]': 'Ferries, Lighthouses',
      'work[relationship_string]': 'Odile/Pia',
      'work[character_string]': 'Odile, Pia',
      'work[freeform_string]': 'Gulls',
      'work[summary]': 'A <em>short</em> wait.',
      'work[notes]': 'Before.',
      'work[endnotes]': 'After.',
      'work[language_id]': 'fr',
      'work[comment_permissions]': 'disable_all',
      'work[moderated_commenting_enabled]': ['0', '1'],
      [CONTENT]: 'The ferry was late.',
    };
    const { user, author, page: own } = await send('Post', fields);
    const page = await site.guest().visit(own.path);

    expect(page.textOf('#workskin h2.title.heading')).toBe('Tides & <Tables>');
    expect(page.$('h3.byline a[rel=author]').attr('href')).toBe(`/users/${user.username}/pseuds/${user.username}`);
    expect(page.textsOf('dl.work.meta dd.tags a.tag')).toEqual([
      'Teen And Up Audiences',
      'Creator Chose Not To Use Archive Warnings',
      'Major Character Death',
      'Gen',
      'F/F',
      'Ferries',
      'Lighthouses',
      'Odile/Pia',
      'Odile',
      'Pia',
      'Gulls',
    ]);
    expect(page.textsOf('blockquote.userstuff')).toEqual(['A short wait.', 'Before.', 'After.']);
    expect(page.textsOf('dd.language, dl.stats dd')).toEqual(['français', today(), '4', '1/1', '0', '1 min']);

    const form = (await author.click('Edit work')).formFor('Save changes').fields;
    for (const [name, value] of Object.entries(fields))
      expect(form.getAll(name).filter(Boolean), name).toEqual([value].flat());
  });

  it.each(['Preview', 'Save as draft'])('makes a draft on "%s", which is posted from its page', async (button) => {
    const { user, author, page } = await send(button, { 'work[rating_string]': 'General Audiences' });
    expect(page.text).toContain('This is a draft');
    expect((await site.guest().visit(page.path)).path).toMatch(/^\/users\/login/);
    expect((await author.visit(`/users/${user.username}/works/drafts`)).listed).toHaveLength(1);

    await author.visit(page.path);
    await author.submit('Post');
    expect((await site.guest().visit(page.path)).textsOf('dd.words, dd.chapters')).toEqual(['5', '1/1']);
  });

  it.each([
    ['3', '1/3'],
    [' ３ ', '1/3'],
    ['1,000', '1/1000'],
    ['0', '1/?'],
    ['lots', '1/?'],
    ['', '1/?'],
  ])('shows %j planned chapters as %s', async (typed, shown) => {
    expect((await send('Post', { 'work[wip_length]': typed })).page.textOf('dd.chapters')).toBe(shown);
  });

  it('refuses to post under someone else’s pseud', async () => {
    const [pseud] = await site.db.read.query('SELECT id FROM pseuds WHERE userId = ?', [(await given.user()).id]);
    const author = await site.logInAs(await given.user());
    for (const id of [pseud.id, '1e999', 'mine']) {
      const page = await author.post('/works', { ...REQUIRED_WORK_FIELDS, 'work[author_attributes][ids][]': id });
      expect(page.textOf('#error')).toContain('only under your own pseuds');
    }
  });
});

describe('tags', () => {
  const freeformsOf = async (typed) =>
    (await send('Post', { 'work[freeform_string]': typed })).page.textsOf('dd.freeform a');

  it('splits on any comma, and drops blanks and repeats', async () => {
    expect(await freeformsOf('甜文，日常、校园, ,  Slow   Tide,slow tide,\u200b')).toEqual([
      '甜文',
      '日常',
      '校园',
      'Slow Tide',
    ]);
  });

  it('uses the stored spelling, whatever the case or the encoding of accents', async () => {
    const name = unique('Café ');
    await given.work({ freeforms: name });
    expect(await freeformsOf(name.toUpperCase().normalize('NFD'))).toEqual([name]);
  });

  it('tells apart accents, kana marks and emoji', async () => {
    const word = unique();
    const names = ['ma', 'má', 'kır', 'kir', 'は', 'ば', '😀', '😢'].map((name) => `${word} ${name}`);
    expect(await freeformsOf(names.join(', '))).toEqual(names);
  });

  it('adds a suffix to a name that another type holds', async () => {
    const name = unique('Hero');
    const { page } = await send('Post', {
      'work[fandom_string]': name,
      'work[character_string]': name,
      'work[freeform_string]': 'explicit',
    });
    expect(page.textsOf('dd.fandom a, dd.character a, dd.freeform a')).toEqual([
      name,
      `${name} - Character`,
      'explicit - Freeform',
    ]);
  });

  it('keeps a suffixed name within the limit, so that the work can still be edited', async () => {
    const name = unique().padEnd(150, 'g');
    const work = await given.work({ fandoms: name, characters: name });
    expect((await (await editing(work)).submit('Save changes')).textOf('dd.character')).toBe(
      `${name.slice(0, 138)} - Character`,
    );
  });

  it('makes one tag when several works bring it at once', async () => {
    const fandoms = unique('Rush');
    const works = await Promise.all(Array.from({ length: 6 }, () => given.work({ fandoms })));
    await site.settle();
    expect((await site.guest().visit(`/tags/${fandoms}/works`)).listed).toHaveLength(works.length);
  });
});

describe('editing', () => {
  it('saves changes without moving the date of the last update', async () => {
    const work = await given.work({ backdated: true, publishedOn: ['2020', '3', '9'] });
    const page = await (
      await editing(work)
    ).submit('Save changes', { 'work[title]': 'Renamed', [CONTENT]: 'One two three four five six.' });
    expect(page.textsOf('h2.title, dd.published, dd.words')).toEqual(['2020-03-09', '6', 'Renamed']);
    expect((await site.guest().visit(`/users/${work.creator.username}/works`)).textOf('p.datetime')).toBe(
      '09 Mar 2020',
    );
  });

  it('saves nothing on a preview, and can be saved from there', async () => {
    const work = await given.work();
    const author = await editing(work);
    const preview = await author.submit('Preview', { [CONTENT]: 'Only <em>looking</em> so far.' });
    expect(preview.$('#preview div.userstuff').html()).toBe('<p>Only <em>looking</em> so far.</p>');
    expect((await site.guest().visit(work.path)).text).not.toContain('looking');
    expect((await author.submit('Save changes')).text).toContain('Only looking so far.');
  });

  it('shows plain text as it was typed, so that a new blank line starts a paragraph', async () => {
    const work = await given.work({ content: 'Salt & rope <3\nand tar.\n\nThen rain. Then none.' });
    const author = await editing(work);
    expect(author.page.valueOf(CONTENT)).toBe(work.content);
    const page = await author.submit('Save changes', { [CONTENT]: work.content.replace('rain. ', 'rain.\n\n') });
    expect(page.textsOf('#chapters p')).toEqual(['Salt & rope <3 and tar.', 'Then rain.', 'Then none.']);
  });

  it('changes nothing on saving twice', async () => {
    const work = await given.work({ content: '<em>a\n\nb</em> <3' });
    const before = (await site.guest().visit(work.path)).html;
    await (await editing(work)).submit('Save changes');
    expect((await site.guest().visit(work.path)).html).toBe(before);
  });

  it('leaves alone the fields that a script does not send', async () => {
    const work = await given.work({ summary: 'Still here.', restricted: true });
    const author = await site.logInAs(work.creator);
    await author.post(work.path, { _method: 'put', 'work[title]': 'By script' });
    const page = await author.visit(work.path);
    expect(page.textsOf('h2.title, .summary blockquote')).toEqual(['By script', 'Still here.']);
    expect(page.$('h2.title img[title=Restricted]')).toHaveLength(1);
  });

  it('backdates, and restores the day of creation when that is turned off', async () => {
    const work = await given.work();
    const author = await editing(work);
    expect(
      (await author.submit('Save changes', { 'work[backdate]': 1, ...dateFields('2019-12-31') })).textOf(
        'dd.published',
      ),
    ).toBe('2019-12-31');
    await author.click('Edit work');
    expect((await author.submit('Save changes', { 'work[backdate]': 0 })).textOf('dd.published')).toBe(today());
  });

  it('dates a work by its first posted chapter, even with a draft before it', async () => {
    const work = await given.work({
      backdated: true,
      publishedOn: ['2020', '3', '9'],
      chapters: [{}, { draft: true, position: '1' }],
    });
    const author = await editing(work);
    expect((await author.submit('Save changes')).textOf('dd.published')).toBe('2020-03-09');
    await author.click('Edit work');
    expect((await author.submit('Save changes', dateFields('2018-01-02'))).textOf('dd.published')).toBe('2018-01-02');
  });

  it('takes a draft dated today for one that is not backdated', async () => {
    const work = await given.work({ draft: true, backdated: true, publishedOn: today().split('-') });
    expect((await editing(work)).page.$('#work_backdate').attr('checked')).toBeUndefined();
  });

  it('dates a draft by the day on which it is posted', async () => {
    const work = await given.work({ draft: true });
    await site.db.read.query("UPDATE works SET createdAt = '2021-01-01' WHERE id = ?", [work.id]);
    expect((await (await editing(work)).submit('Post')).textOf('dd.published')).toBe(today());
  });
});

it('deletes a work at once, and then purges its rows', async () => {
  const work = await given.work({ chapters: 12 });
  const author = await site.logInAs(work.creator);
  await author.visit(work.path);
  await author.click('Delete work');
  expect((await author.submit('Yes, delete it')).text).toContain('has been deleted');
  expect((await author.visit(work.path)).status).toBe(404);

  await site.settle();
  expect(await site.db.read.query('SELECT id FROM works WHERE id = ?', [work.id])).toEqual([]);
  expect(
    await site.db.read.query('SELECT chapterId FROM chapter_texts WHERE chapterId IN (?)', [
      work.chapters.map(({ id }) => id),
    ]),
  ).toEqual([]);
});

it('lets no other member change a work, not even one who is invited', async () => {
  const work = await given.work({ chapters: [{}, {}, { draft: true }] });
  const invited = await given.user();
  await given.pass(work, invited, 'invited');
  const other = await site.logInAs(invited);
  const own = await given.work({ creator: invited });
  const state = () =>
    site.db.read.query('SELECT w.version, c.* FROM works w JOIN chapters c ON c.workId = w.id WHERE w.id = ?', [
      work.id,
    ]);
  const before = await state();

  const [, second, draft] = work.chapters;
  const text = { 'work[title]': 'Mine now', 'chapter[content]': 'Mine now, all mine.' };
  for (const [path, _method] of [
    [work.path, 'put'],
    [work.path, 'delete'],
    [`${work.path}/post_draft`, 'put'],
    [`${work.path}/chapters`, ''],
    [`${work.path}/chapters/update_positions`, ''],
    [second.path, 'put'],
    [second.path, 'delete'],
    [`${draft.path}/post`, ''],
    [`${own.path}/chapters/${second.id}`, 'put'],
    [`${own.path}/chapters/${second.id}`, 'delete'],
  ]) {
    expect([403, 404], `${_method} ${path}`).toContain((await other.post(path, { ...text, _method })).status);
  }
  expect(await state()).toEqual(before);
  expect((await other.visit(`${work.path}/edit`)).textOf('.flash.error')).toContain('Only its creators');
});

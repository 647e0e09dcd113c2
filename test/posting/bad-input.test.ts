import { describe, expect, it } from 'vitest';
import { REQUIRED_WORK_FIELDS, given, site } from '../support/index.js';

const CONTENT = 'work[chapter_attributes][content]';
const NOVEL = `\n${'夜の歌 & <em>more</em> "words".\n\n'.repeat(20_000)}`.slice(0, 350_000).padEnd(500_000, '語');
const backdated = (...parts) => ({
  'work[backdate]': 1,
  ...Object.fromEntries(parts.map((part, index) => [`work[chapter_attributes][published_at(${index + 1}i)]`, part])),
});
const worksOf = (user) => site.db.read.query('SELECT workId FROM creatorships WHERE userId = ?', [user.id]);

async function atNewWork() {
  const user = await given.user();
  const author = await site.logInAs(user);
  await author.visit('/works/new');
  return { user, author };
}

describe('a refused form', () => {
  it.each([
    ['a blank title', { 'work[title]': ' \u200b' }, 'Title: Give the work a title'],
    ['a long title', { 'work[title]': '😀'.repeat(256) }, 'Title: This is 256 characters long, and the limit is 255'],
    ['no warning', { 'work[archive_warning_strings][]': '' }, 'Archive Warnings: Choose at least one'],
    ['an unknown rating', { 'work[rating_string]': 'Spicy' }, 'Rating: Choose from'],
    ['an unknown language', { 'work[language_id]': 'zz' }, 'Language: Choose a language'],
    ['no fandom', { 'work[fandom_string]': ' , ' }, 'Fandoms: Name at least one fandom'],
    [
      'a forbidden character',
      { 'work[freeform_string]': 'fine, 100% true' },
      'Additional Tags: The tag “100% true” contains %',
    ],
    ['a long tag', { 'work[character_string]': 'a'.repeat(151) }, 'Characters: The tag that begins'],
    [
      '76 tags',
      { 'work[freeform_string]': Array.from({ length: 75 }, (_, n) => `tag ${n}`).join() },
      'There are 76 fandoms',
    ],
    ['a long summary', { 'work[summary]': 'a'.repeat(1244) }, 'Summary: This comes to 1,251 characters'],
    ['long notes', { 'work[endnotes]': 'a'.repeat(5000) }, 'Notes at the end: This comes to 5,007'],
    ['too little text', { [CONTENT]: 'Hi' }, 'Work text: Write at least 10'],
    ['only a script', { [CONTENT]: '<script>go("a long way")</script>' }, 'Work text: Write at least 10'],
    ['too much text', { [CONTENT]: 'a'.repeat(510_000) }, 'the limit is 500,000'],
    ['deep nesting', { [CONTENT]: '<div>'.repeat(100_000) }, 'Work text: The HTML is nested more than 256 deep'],
    ['a future date', backdated(2999, 1, 1), 'Publication date: The date cannot be in the future'],
    ['30 February', backdated(2020, 2, 30), 'Publication date: That is not a date'],
  ])('names the field and the cause for %s', async (_case, fields, message) => {
    const { user, author } = await atNewWork();
    const page = await author.submit('Post', { ...REQUIRED_WORK_FIELDS, ...fields });
    expect(page.status).toBe(422);
    expect(page.textOf('#error')).toContain(message);
    expect(await worksOf(user)).toEqual([]);
  });

  it('keeps everything typed, a 500,000-character chapter included', async () => {
    const { author } = await atNewWork();
    const typed = {
      ...REQUIRED_WORK_FIELDS,
      'work[title]': '',
      'work[notes]': '</textarea><b>',
      'work[category_strings][]': 'Multi',
      'work[language_id]': 'ja',
      [CONTENT]: NOVEL,
    };
    const page = await author.submit('Post', typed);

    const kept = page.formFor('Post').fields;
    for (const [name, value] of Object.entries(typed))
      expect(kept.getAll(name).at(-1).replaceAll('\r\n', '\n') === value, name).toBe(true);
  });

  it('does not refuse a chapter of the stated length, or the longest title', async () => {
    const { author } = await atNewWork();
    const page = await author.submit('Post', {
      ...REQUIRED_WORK_FIELDS,
      'work[title]': '😀'.repeat(255),
      [CONTENT]: '𠮷'.repeat(500_000),
    });
    expect(page.textOf('dd.words')).toBe('500,000');
  });
});

describe('a form sent after its login has ended', () => {
  it('is kept through logging in, a wrong password included, and then goes through', async () => {
    const work = await given.work();
    const author = await site.logInAs(work.creator);
    await author.visit(`${work.path}/edit`);
    await site.db.read.query('DELETE FROM sessions WHERE userId = ?', [work.creator.id]);

    const text = `Not lost.\n\n${'語'.repeat(499_000)}`;
    const page = await author.submit('Save changes', { 'work[title]': 'Kept "whole"', [CONTENT]: text });
    expect(page.status).toBe(401);
    expect(page.valueOf(CONTENT) === text).toBe(true);

    await author.submit('Log in', { 'user[login]': work.creator.username, 'user[password]': 'mistyped' });
    const again = await author.submit('Log in', { 'user[password]': work.creator.password });
    expect(again.html).not.toContain(work.creator.password);
    expect((await author.submit('Send it again')).textsOf('dd.words, h2.title')).toEqual(['499,002', 'Kept "whole"']);
  });

  it('is kept when the member has since logged in again in another tab', async () => {
    const { user, author } = await atNewWork();
    const openTab = author.page;
    await author.post('/users/login', { 'user[login]': user.username, 'user[password]': user.password });
    author.page = openTab;

    expect((await author.submit('Post', REQUIRED_WORK_FIELDS)).status).toBe(403);
    expect(await worksOf(user)).toEqual([]);
    expect((await author.submit('Send it again')).text).toContain('Your work is posted');
  });
});

it('gives the text back when its work has been deleted meanwhile', async () => {
  const work = await given.work();
  const author = await site.logInAs(work.creator);
  await author.visit(`${work.path}/chapters/new`);
  await author.post(work.path, { _method: 'delete' });
  const page = await author.submit('Post', { 'chapter[content]': 'An evening’s work.' });
  expect([page.status, page.valueOf('chapter[content]')]).toEqual([404, 'An evening’s work.']);
});

describe('a double click', () => {
  async function clickThrice(author, button, values) {
    const { action, fields } = author.page.formFor(button, values);
    const click = () => author.send('POST', action, { body: fields.toString() });
    const replies = [...(await Promise.all([click(), click()])), await click()];
    expect(replies.map((reply) => [reply.status, reply.headers.location])).toEqual(
      Array(3).fill([302, replies[0].headers.location]),
    );
  }

  it('posts one work', async () => {
    const { user, author } = await atNewWork();
    await clickThrice(author, 'Post', REQUIRED_WORK_FIELDS);
    expect(await worksOf(user)).toHaveLength(1);
  });

  it('posts one chapter, and is no conflict with itself on an edit', async () => {
    const work = await given.work();
    const author = await site.logInAs(work.creator);
    await author.visit(`${work.path}/chapters/new`);
    await clickThrice(author, 'Post', { 'chapter[content]': 'Just the once.' });
    await author.visit(`${work.chapters[0].path}/edit`);
    await clickThrice(author, 'Save changes', { 'chapter[title]': 'Once' });
    expect((await author.visit(`${work.path}/navigate`)).textsOf('ol.chapter li a')).toEqual([
      '1. Once',
      '2. Chapter 2',
    ]);
  });

  it('does not stop the same work being posted again from a new form', async () => {
    const { user, author } = await atNewWork();
    await author.submit('Post', REQUIRED_WORK_FIELDS);
    await author.visit('/works/new');
    await author.submit('Post', REQUIRED_WORK_FIELDS);
    expect(await worksOf(user)).toHaveLength(2);
  });
});

describe('saving over a newer edit', () => {
  const workForm = (work) => ({ path: `${work.path}/edit`, field: CONTENT });
  const chapterForm = (work) => ({ path: `${work.chapters[0].path}/edit`, field: 'chapter[content]' });

  it.each([
    ['the work’s form', workForm, workForm],
    ['the chapter’s form', chapterForm, chapterForm],
    ['one form each', chapterForm, workForm],
  ])('is refused with both texts shown, from %s', async (_case, theirForm, myForm) => {
    const work = await given.work();
    const [mine, theirs] = [await site.logInAs(work.creator), await site.logInAs(await given.coCreator(work))];
    await mine.visit(myForm(work).path);
    await theirs.visit(theirForm(work).path);
    await theirs.submit('Save changes', { [theirForm(work).field]: 'Their ending.' });

    const page = await mine.submit('Save changes', { [myForm(work).field]: 'My own ending.' });
    expect(page.status).toBe(409);
    expect(page.textsOf('#saved-version textarea')).toEqual(['Their ending.']);
    expect(page.valueOf(myForm(work).field)).toBe('My own ending.');
    expect((await site.guest().visit(work.path)).text).toContain('Their ending.');

    expect((await mine.submit('Save changes')).text).toContain('My own ending.');
  });

  it('still writes to its own chapter when another has been put first meanwhile', async () => {
    const work = await given.work();
    const author = await site.logInAs(work.creator);
    await author.visit(`${work.path}/edit`);
    await author.post(`${work.path}/chapters`, {
      'chapter[content]': 'A prologue.',
      'chapter[position]': '1',
      post_button: '1',
    });

    expect((await author.submit('Save changes', { [CONTENT]: 'The story, mended.' })).status).toBe(409);
    await author.submit('Save changes');
    expect((await author.visit(`${work.path}?view_full_work=true`)).textsOf('div.userstuff p')).toEqual([
      'A prologue.',
      'The story, mended.',
    ]);
  });

  it('is refused for the order of chapters and for a profile too', async () => {
    const work = await given.work({ chapters: 2 });
    const tabs = [await site.logInAs(work.creator), await site.logInAs(work.creator)];
    for (const tab of tabs) await tab.visit(`${work.path}/chapters/manage`);
    await tabs[0].submit('Save order', { [`positions[${work.chapters[1].id}]`]: '1' });
    expect((await tabs[1].submit('Save order')).textOf('.flash.error')).toContain('nothing was moved');

    for (const tab of tabs) await tab.visit(`/users/${work.creator.username}/profile/edit`);
    await tabs[0].submit('Save', { 'profile[about_me]': 'Newer' });
    const page = await tabs[1].submit('Save', { 'profile[about_me]': 'Older' });
    expect([page.status, page.textsOf('textarea')]).toEqual([409, ['Newer', 'Older']]);
  });

  it('lets one of two saves made at the same moment through', async () => {
    const work = await given.work();
    const tabs = [await site.logInAs(work.creator), await site.logInAs(work.creator)];
    for (const tab of tabs) await tab.visit(`${work.path}/edit`);
    const pages = await Promise.all(
      tabs.map((tab, index) => tab.submit('Save changes', { 'work[title]': `Tab ${index}` })),
    );
    expect(new Set(pages.map((page) => page.status))).toEqual(new Set([200, 409]));
  });

  it('does not mistake edits to different chapters for a conflict', async () => {
    const work = await given.work({ chapters: 2 });
    const tabs = [await site.logInAs(work.creator), await site.logInAs(work.creator)];
    for (const [index, tab] of tabs.entries()) await tab.visit(`${work.chapters[index].path}/edit`);
    await tabs[0].submit('Save changes', { 'chapter[wip_length]': '9' });
    expect((await tabs[1].submit('Save changes', { 'chapter[title]': 'Mine' })).textOf('dd.chapters')).toBe('2/9');
  });
});

describe('a request that makes no sense', () => {
  it.each([
    '/works/abc',
    '/works/0',
    '/works/-1',
    '/works/1.5',
    '/works/1e3',
    `/works/${'9'.repeat(30)}`,
    '/works/9007199254740991',
    "/works/1'%20OR%201=1",
    '/works/1/chapters/x',
    '/chapters/99999999999999',
    '/works/1/chapters?selected_id=x',
    '/users/%F0%9F%98%80',
    '/users/a/pseuds/b',
    '/tags/no%20such/works',
    '/nowhere',
  ])('gets the 404 page for %s', async (path) => {
    const page = await site.guest().visit(path);
    expect([page.status, page.textOf('div#main.error-404 h2.heading')]).toEqual([404, 'Error 404']);
  });

  it.each(['/works/%', '/tags/%E0%A4/works', '/works/%00', '/works/../users', '/a\\..\\works', '/works//1'])(
    'gets the 400 page for %s',
    async (path) => {
      const page = await site.guest().visit(path);
      expect([page.status, page.textOf('h2.heading')]).toEqual([400, 'Error 400']);
    },
  );

  it('gets a 413 that states the limit for an oversized body', async () => {
    const headers = { 'content-type': 'application/x-www-form-urlencoded', 'content-length': 17 * 2 ** 20 };
    const page = await site.guest().send('POST', '/works', { headers });
    expect(page.status).toBe(413);
    expect(page.text).toContain('16 MB');
    expect((await site.guest().send('POST', '/users', { body: 'a=1&'.repeat(30_000) })).status).toBe(413);
  });

  it.each([
    [415, { body: '{"work":{}}', headers: { 'content-type': 'application/json' } }],
    [422, { body: 'user_registration=x&user_registration[login][a]=%E0%A4&%=%' }],
    [422, {}],
  ])('gets a %i for the body %j', async (status, options) => {
    expect((await site.guest().send('POST', '/users', options)).status).toBe(status);
  });
});

it('holds the fields of a chapter, a series, a pseud and a profile to their lengths', async () => {
  const author = await given.reader();
  const { path, username } = author.account;
  const work = await given.work({ creator: author.account, chapters: 2, links: { seriesTitle: 'Tides' } });
  const inParagraph = (limit) => limit - '<p></p>'.length;
  for (const [place, field, length] of [
    [work.chapters[1].path, 'chapter[title]', 255],
    [work.chapters[1].path, 'chapter[summary]', inParagraph(1250)],
    [work.chapters[1].path, 'chapter[notes]', inParagraph(5000)],
    [work.seriesPath, 'series[title]', 255],
    [work.seriesPath, 'series[summary]', inParagraph(1250)],
    [work.seriesPath, 'series[series_notes]', inParagraph(5000)],
    [`${path}/pseuds/${username}`, 'pseud[description]', inParagraph(500)],
    [`${path}/profile`, 'profile[title]', 255],
    [`${path}/profile`, 'profile[about_me]', inParagraph(2000)],
  ]) {
    const save = async (count) => (await author.post(place, { _method: 'put', [field]: 'a'.repeat(count) })).status;
    expect([await save(length), await save(length + 1)], field).toEqual([302, 422]);
  }
});

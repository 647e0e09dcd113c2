import { describe, expect, it } from 'vitest';
import { given, site, today, unique } from '../support/index.js';

describe('a work', () => {
  it('that is a one-shot is just its text, with the full markup at its chapter’s address', async () => {
    const work = await given.work();
    const page = await site.guest().visit(work.path);
    expect(page.$('#main').attr('class')).toBe('works-show region');
    expect(page.textOf('#chapters > div.userstuff')).toBe(work.content);
    expect(page.textOf('title')).toBe(`${work.title} - ${work.creator.username} - ${work.fandoms} | Keepsake`);
    expect(page.$('dd.status')).toHaveLength(0);

    const chapter = await site.guest().visit(`/chapters/${work.chapters[0].id}`);
    expect(chapter.path).toBe(work.chapters[0].path);
    expect(chapter.textOf('#chapters > div.chapter#chapter-1 div.userstuff.module[role=article] p')).toBe(work.content);
  });

  it('with chapters opens on the first, and can be walked through', async () => {
    const work = await given.work({ chapters: 3, summary: 'At the start.', endNotes: 'At the end.' });
    const reader = site.guest();
    const first = await reader.visit(`${work.path}/`);
    expect(first.path).toBe(work.chapters[0].path);
    expect(first.textsOf('blockquote.userstuff')).toEqual(['At the start.']);
    expect(first.$('li.chapter.previous')).toHaveLength(0);

    expect((await reader.click('Next Chapter →')).textsOf('blockquote.userstuff')).toEqual([]);
    const last = await reader.submit('Go', { selected_id: work.chapters[2].id });
    expect(last.textOf('#work_endnotes blockquote')).toBe('At the end.');
    expect(last.$('li.chapter.next')).toHaveLength(0);

    const whole = await reader.click('Entire Work');
    expect(whole.textsOf('div.chapter div.userstuff p')).toEqual(work.chapters.map((chapter) => chapter.content));
    expect(whole.textsOf('blockquote.userstuff')).toEqual(['At the start.', 'At the end.']);
  });

  it('has a chapter index with dates, and no other work’s links', async () => {
    const work = await given.work({ chapters: [{ title: '<i>One' }, { publishedOn: ['2024', '03', '09'] }] });
    const page = await site.guest().visit(`${work.path}/navigate`);
    expect(page.textsOf('ol.chapter.index.group > li')).toEqual([
      `1. <i>One (${today()})`,
      '2. Chapter 2 (2024-03-09)',
    ]);
    // The last is where the form for choosing a language returns to.
    expect(page.html.match(/\/works\/\d+[^"]*/g)).toEqual([
      work.path,
      ...work.chapters.map((chapter) => chapter.path),
      page.path,
    ]);
  });

  it('that is too long for one page opens its chapter index instead', async () => {
    const work = await given.work({ chapters: 2 });
    await site.db.read.query('UPDATE chapters SET textLength = 15000001 WHERE workId = ?', [work.id]);
    const page = await site.guest().visit(`${work.path}?view_full_work=true`);
    expect([page.path, page.textOf('.flash')]).toEqual([
      `${work.path}/navigate`,
      'This work is too long to show on one page.',
    ]);
  });

  it('does not show a chapter of another work', async () => {
    const [open, secret] = [await given.work(), await given.work({ draft: true })];
    expect((await site.guest().visit(`${open.path}/chapters/${secret.chapters[0].id}`)).status).toBe(404);
  });

  it('keeps the lines of preformatted text as they were typed', async () => {
    const work = await given.work({ notes: '<pre>a\n  b</pre>', chapters: [{ content: '<pre>one\n  two</pre>' }, {}] });
    expect([...(await site.guest().visit(work.path)).$('pre')].map((pre) => pre.children[0].data)).toEqual([
      'a\n  b',
      'one\n  two',
    ]);
  });

  it('names its co-creators in order', async () => {
    const work = await given.work();
    const names = [work.creator.username, (await given.coCreator(work)).username].sort((a, b) => a.localeCompare(b));
    expect((await site.guest().visit(work.path)).textOf('h3.byline')).toBe(names.join(', '));
  });
});

describe('the adult gate', () => {
  it.each(['Not Rated', 'Mature', 'Explicit'])(
    'stands before a work that is %s, and is passed once',
    async (rating) => {
      const work = await given.work({ rating, chapters: 2 });
      const reader = site.guest();
      for (const path of [`${work.path}?view_full_work=true`, work.path, work.chapters[1].path]) {
        const gate = await reader.visit(path);
        expect(gate.$('div.works-show.region p.caution')).toHaveLength(1);
        expect(gate.html).not.toContain('Some words');
        expect(gate.headers['set-cookie']).toBeUndefined();
      }
      const passed = await reader.click('Yes, Continue');
      expect(passed.text).toContain(work.chapters[1].content);
      expect(passed.headers['set-cookie'][0]).toMatch(/^view_adult=true; (?!.*(Max-Age|Expires))/);
      expect((await reader.visit(work.path)).text).toContain(work.chapters[0].content);
    },
  );

  it('keeps consent through a redirect, even without cookies', async () => {
    const work = await given.work({ rating: 'Mature', chapters: 2 });
    expect((await site.guest().send('GET', `${work.path}?view_adult=true`)).headers.location).toBe(
      `${work.chapters[0].path}?view_adult=true`,
    );
  });

  it('is skipped for the creator, the chapter index and a teen work, but not for another member', async () => {
    const work = await given.work({ rating: 'Explicit' });
    const isGated = async (visitor, path) => (await visitor.visit(path)).$('p.caution').length > 0;
    expect(await isGated(await site.logInAs(work.creator), work.path)).toBe(false);
    expect(await isGated(site.guest(), `${work.path}/navigate`)).toBe(false);
    expect(await isGated(site.guest(), (await given.work({ rating: 'Teen And Up Audiences' })).path)).toBe(false);
    expect(await isGated(await site.logInAs(await given.user()), work.path)).toBe(true);
  });
});

it('takes a guest from a members-only work to log in, and back', async () => {
  const [work, user] = [await given.work({ restricted: true }), await given.user()];
  const reader = site.guest();
  const login = await reader.visit(work.path);
  expect(login.path).toBe(`/users/login?restricted=true&return_to=${encodeURIComponent(work.path)}`);
  expect(login.$('div#main.sessions-new #signin > .heading')).toHaveLength(1);

  const page = await reader.submit('Log in', { 'user[login]': user.username, 'user[password]': user.password });
  expect(page.path).toBe(work.path);
  expect(page.$('h2.title img[alt="(Restricted)"]')).toHaveLength(1);
});

describe('lists', () => {
  it('shows a blurb with the hooks that skins rely on, and no images', async () => {
    const work = await given.work({
      warnings: ['Major Character Death'],
      categories: ['F/F'],
      characters: unique('Who'),
      summary: 'See <img src="https://example.com/a.png"> this.',
      expectedChapters: '?',
    });
    const page = await site.guest().visit(`/users/${work.creator.username}/works`);
    const blurb = page.$(`ol.work.index.group > li#work_${work.id}[role=article]`);

    expect(page.textOf('h2.heading')).toBe(`1 Work by ${work.creator.username}`);
    expect(blurb.attr('class')).toBe(`work blurb group work-${work.id} user-${work.creator.id}`);
    expect(page.textOf('div.header.module > h4.heading')).toBe(`${work.title} by ${work.creator.username}`);
    expect([...blurb.find('ul.required-tags span[title]')].map((span) => span.attribs.class)).toEqual([
      'rating-general-audience rating',
      'warning-yes warnings',
      'category-femslash category',
      'complete-no iswip',
    ]);
    expect(page.textsOf('ul.tags.commas li.warnings, ul.tags.commas li.characters')).toEqual([
      'Major Character Death',
      work.characters,
    ]);
    expect(page.textsOf('.blurb dl.stats dd')).toEqual(['English', '3', '1/?', '0', '1 min']);
    expect(blurb.find('blockquote.userstuff.summary').html()).toBe('<p>See  this.</p>');
  });

  it('pages through a user’s and a tag’s works, newest first', async () => {
    const [creator, fandoms] = [await given.user(), unique('Big')];
    const ids = [];
    for (let count = 0; count < 23; count++) ids.unshift((await given.work({ creator, fandoms })).id);
    await site.settle();

    const name = creator.username;
    for (const [path, subject] of [
      [`/users/${name}/works`, `by ${name}`],
      [`/users/${name}/pseuds/${name}/works`, `by ${name}`],
      [`/tags/${fandoms}/works`, `in ${fandoms}`],
    ]) {
      const reader = site.guest();
      const first = await reader.visit(`${path}?page=nonsense`);
      expect([first.textOf('h2.heading'), first.listed]).toEqual([`1 - 20 of 23 Works ${subject}`, ids.slice(0, 20)]);
      const second = await reader.click('Next →');
      expect([second.textOf('h2.heading'), second.listed]).toEqual([`21 - 23 of 23 Works ${subject}`, ids.slice(20)]);
      expect((await reader.visit(`${path}?page=${'9'.repeat(400)}`)).listed).toEqual(ids.slice(20));
    }
  });

  it.each(['A. B. Cole/D. Eve & Co?', '#1 "fan" + ’s', '..', 'שלום (x)', '語'.repeat(150)])(
    'opens the tag %s from its link',
    async (name) => {
      const work = await given.work({ freeforms: name });
      await site.settle();
      const reader = site.guest();
      await reader.visit(work.path);
      expect((await reader.click(name)).listed).toContain(work.id);
    },
  );

  it('says what to do next when it is empty', async () => {
    const member = await site.logInAs(await given.user());
    expect(member.page.$('.empty a').attr('href')).toBe('/works/new');
  });
});

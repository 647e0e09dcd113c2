import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { act, discipline, logOf, newAddress, report } from '../support/console.js';
import { given, site, unique } from '../support/index.js';

let abuse;
beforeAll(async () => {
  abuse = await given.volunteer('policy_and_abuse');
});
afterAll(() => site.resetFace());

const copyLinks = (page) => [...page.$('.case-entries a')].map(({ attribs }) => attribs.href);

describe('reporting', () => {
  it('offers a Report link on each work, comment, bookmark, series and user, which fills in the form', async () => {
    const [work, reader] = [await given.work({ links: { seriesTitle: unique() } }), await given.reader()];
    const comment = await given.comment(reader.account, work);
    await reader.post(`${work.path}/bookmarks`, { 'bookmark[bookmarker_notes]': 'Mine' });
    const guest = site.guest();
    const places = [
      [work.path, 'ul.work', `work ${work.id}`],
      [comment.path, comment.selector, `comment ${comment.id}`],
      [`${work.path}/bookmarks`, '.bookmark.blurb', expect.stringMatching(/^bookmark \d+$/)],
      [work.seriesPath, 'ul.series.navigation', `series ${work.seriesId}`],
      [`${work.creator.path}/profile`, '.ties', `user ${work.creator.id}`],
    ];
    for (const [path, within, subject] of places) {
      await guest.visit(path);
      const { caseId } = await report((await guest.click('Report', within)).valueOf('abuse_report[url]'));
      expect(
        await site.query(
          'SELECT subject FROM cases c JOIN case_entries ON caseId = c.id WHERE c.id = ? AND copyId',
          caseId,
        ),
      ).toEqual([{ subject }]);
      await abuse.visit(path);
      expect((await abuse.click('Moderate', within)).text).toContain(`Case #${caseId}`);
    }
  });

  it('joins every spelling of one work’s address into one case, and refuses other sites', async () => {
    const work = await given.work({ chapters: 2 });
    const host = new URL(site.url).host;
    const spellings = [
      work.path,
      ` ${site.url}${work.chapters[1].path}?show_comments=true#comment_4 `,
      `${host}/chapters/${work.chapters[0].id}/`,
      `<HTTP://${host}/collections/x${work.path}>`,
    ];
    const ids = [];
    for (const url of spellings) ids.push((await report(url)).caseId);
    expect(new Set(ids).size).toBe(1);
    expect((await abuse.visit(`/admin/cases?q=${work.path}`)).textsOf('.entries li')).toEqual([
      expect.stringContaining('4 reports'),
    ]);

    for (const url of [`https://example.org${work.path}`, `//example.org${work.path}`, 'a work by somebody']) {
      const { page, text } = await report(url);
      expect([page.status, page.valueOf('abuse_report[comment]')]).toEqual([422, text]);
    }
  });

  it('keeps the work as it stood, loads nothing remote, and shows a stranger’s markup as text', async () => {
    const content =
      'First wording. <img src="https://example.org/a.png"><video src="https://example.org/b.mp4" poster="https://example.org/c.png"></video>';
    const work = await given.work({
      chapters: [{ content }, { content: 'Still a draft chapter.', draft: true }],
      summary: '<img src="https://example.org/d.png">',
    });
    const { casePath } = await report(work.path, { text: '<img src="https://example.org/e.png">\nA second line' });
    const author = await site.logInAs(work.creator);
    await author.post(work.chapters[0].path, {
      _method: 'put',
      'chapter[content]': 'Second wording, all innocent.',
      post_button: '1',
    });
    await report(work.path);
    await report(work.path);
    await author.post(work.path, { _method: 'delete' });
    await site.settle();

    const page = await abuse.visit(casePath);
    expect(page.text).toContain('<img src="https://example.org/e.png">');
    expect(page.text).toContain('has been deleted');
    const links = copyLinks(page);
    expect([links.length, new Set(links).size]).toEqual([3, 2]);
    const copy = await abuse.visit(links[0]);
    expect(copy.text).toContain('First wording.');
    expect(copy.text).toContain(work.creator.username);
    expect(copy.html).not.toContain('Still a draft');
    for (const shown of [page, copy]) {
      expect(shown.$('#main :is(img, video, audio, iframe, source)')).toHaveLength(0);
      expect(shown.headers['content-security-policy']).not.toMatch(/https?:/);
    }
    expect((await abuse.visit(links[1])).text).toContain('Second wording');
  });

  it('answers alike for a draft, a private bookmark and nothing at all, and copies none of them', async () => {
    const [draft, reader] = [await given.work({ draft: true }), await given.reader()];
    await reader.post(`${(await given.work()).path}/bookmarks`, {
      'bookmark[bookmarker_notes]': 'My secret',
      'bookmark[private]': '1',
    });
    const [{ id }] = await site.query('SELECT id FROM bookmarks WHERE userId = ?', reader.account.id);
    for (const path of [draft.path, `/bookmarks/${id}`, '/works/999999999999', '/tags']) {
      const { page, casePath, email } = await report(path);
      await site.settle();
      expect(page.textOf('.flash.notice')).toContain('Thank you');
      expect((await site.mailTo({ email }))[0].text).not.toContain(draft.title);
      const seen = await abuse.visit(casePath);
      expect([copyLinks(seen), seen.html.includes('My secret')]).toEqual([[], false]);
    }
  });

  it('takes five reports a day from one address, and five copies a month of one work', async () => {
    const [work, email] = [await given.work(), newAddress()];
    for (let count = 0; count < 6; count++) {
      await site.query('UPDATE works SET minorVersion = minorVersion + 1 WHERE id = ?', work.id);
      expect((await report(work.path, { email: count % 2 ? email.toUpperCase() : email })).page.status).toBe(
        count < 5 ? 200 : 422,
      );
    }
    const page = await abuse.visit((await report(work.path)).casePath);
    expect([page.$('.case-entries .report').length, copyLinks(page).length]).toEqual([6, 5]);
  });

  it('sets aside what looks like spam and mails no copy of it, unless a member uses their own address', async () => {
    const text = 'Buy now at https://example.org/deal';
    const [doubted, reader] = [await report((await given.work()).path, { text }), await given.reader()];
    const trusted = await report((await given.work()).path, { text, by: reader, email: reader.account.email });
    await site.settle();
    expect([(await site.mailTo(doubted)).length, (await site.mailTo(trusted)).length]).toEqual([0, 1]);
    const listed = (await abuse.visit('/admin/cases?view=spam')).html;
    expect([listed.includes(`${doubted.casePath}"`), listed.includes(`${trusted.casePath}"`)]).toEqual([true, false]);
  });
});

describe('working on a case', () => {
  it('keeps the writer of a deleted comment in its case, shows their standing, and can seal its copy', async () => {
    const writer = await given.user();
    const comment = await given.comment(writer, await given.work());
    const links = 'See https://a.example/1, https://a.example/2 and https://a.example/3.';
    const { casePath, caseId } = await report(comment.path, { text: links });
    expect((await abuse.visit(`/admin/cases?q=by:${writer.username}`)).textsOf('.entries li')).toEqual([
      expect.stringMatching(`#${caseId} .*Awaits an answer`),
    ]);
    await act(abuse, 'comment', comment.id, 'hide');
    await act(await given.volunteer('support'), 'comment', comment.id, 'delete');
    expect((await logOf(`comment ${comment.id}`)).at(-1).summary).toBe(`${writer.username} · ${comment.content}`);
    await discipline(abuse, writer, 'ban');

    const page = await abuse.visit(casePath);
    expect(page.textOf('.case p.links')).toMatch(new RegExp(`^${writer.username}: Banned Warn…Lift`));
    expect((await (await given.volunteer('legal')).visit(casePath)).text).not.toContain('What was done');
    await abuse.click('Seal its copies…');
    expect(copyLinks(await abuse.submit('Yes, seal them'))).toEqual([]);
    expect((await abuse.visit(copyLinks(page)[0])).text).toContain('That copy is under seal');
  });

  it('assigns, notes, answers and closes it, and shows the outside no volunteer and no note', async () => {
    const work = await given.work();
    const [first, second] = [await report(work.path), await report(work.path)];
    const page = await abuse.visit(first.casePath);
    await abuse.submit('Assign', {
      assignee: page
        .$('#assignee option')
        .filter((_, node) => page.textOf(node) === abuse.account.name)
        .val(),
    });
    expect((await abuse.visit('/admin/cases?view=mine')).text).toContain(work.title);
    await abuse.visit(first.casePath);
    await abuse.submit('Save as a note', { 'entry[text]': 'Between ourselves.' });
    expect(abuse.page.$('[name="entry[to][]"][checked]')).toHaveLength(2);
    const everyone = [...abuse.page.$('[name="entry[to][]"][type=checkbox]')].map(({ attribs }) => attribs.value);
    await abuse.submit('Send and close', { 'entry[text]': 'We have looked <into> it.', 'entry[to][]': everyone });
    await site.settle();

    for (const person of [first, second, work.creator]) {
      const mail = (await site.mailTo(person)).at(-1);
      const conversation = await site.guest().visit(/\/support\/conversation\S+/.exec(mail.text)[0]);
      for (const seen of [mail.text, conversation.text]) expect(seen).toContain('We have looked <into> it.');
      const others = [first, second].filter((one) => one !== person).flatMap(({ email, text }) => [email, text]);
      for (const secret of [abuse.account.name, abuse.account.email, 'Between ourselves', ...others])
        expect(JSON.stringify([mail.headerLines, mail.html, conversation.html])).not.toContain(secret);
    }
    expect((await abuse.visit(first.casePath)).textsOf('h2 + p .state')).toEqual(['Abuse', 'Closed']);

    const reporter = site.guest();
    await reporter.visit((await site.mailTo(first)).at(-1).link);
    await reporter.submit('Send', { 'reply[text]': 'It is still there.' });
    const reopened = await abuse.visit(first.casePath);
    expect([reopened.textsOf('h2 + p .state')[1], reopened.textOf('.case-entries .reply')]).toEqual([
      'Awaits an answer',
      expect.stringContaining('still there'),
    ]);
    expect((await site.guest().visit(`/support/conversation?token=1.${'0'.repeat(32)}`)).path).toBe('/');
  });

  it('is not closed over a report that came in meanwhile, and the answer is kept', async () => {
    const work = await given.work();
    const { casePath } = await report(work.path);
    await abuse.visit(casePath);
    const late = await report(work.path);
    const refused = await abuse.submit('Send and close', { 'entry[text]': 'My answer.' });
    expect([refused.status, refused.valueOf('entry[text]'), refused.$('.case-entries .answer').length]).toEqual([
      422,
      'My answer.',
      0,
    ]);
    expect(refused.text).toContain(late.text);
    expect((await abuse.submit('Send and close')).textsOf('h2 + p .state')[1]).toBe('Closed');
    await report(work.path);
    expect((await abuse.visit(casePath)).textsOf('h2 + p .state')[1]).toBe('Awaits an answer');
  });

  it('keeps each team to its own queue, and passes a case from one to the other', async () => {
    const [support, guest, email] = [await given.volunteer('support'), site.guest(), newAddress()];
    const form = await guest.send('GET', '/support', {
      headers: { 'user-agent': 'Lynx/2.9', referer: `${site.url}/tags?q=typed` },
    });
    expect([form.valueOf('feedback[user_agent]'), form.valueOf('feedback[referer]')]).toEqual(['Lynx/2.9', '/tags']);
    expect((await site.guest().visit('/support')).html).not.toContain('Lynx');
    guest.page = form;
    await guest.submit('Send', {
      'feedback[email]': email,
      'feedback[summary]': 'Help',
      'feedback[comment]': 'I am lost.',
      'feedback[referer]': '',
    });

    const path = (await support.visit(`/admin/cases?q=${email}`)).$('.entries a').attr('href');
    expect((await support.visit(path)).textsOf('.case-entries .hint').join()).toMatch(/^(?!.*Page).*Browser: Lynx/);
    expect((await abuse.visit(path)).path).toBe('/admin');
    expect((await abuse.visit(`/admin/cases?q=${email}`)).$('.entries li')).toHaveLength(0);
    await support.submit('Pass to Abuse');
    expect([(await abuse.visit(path)).path, (await support.visit(path)).path]).toEqual([path, '/admin']);
  });

  it('shows a notice above the support form, and another text when the form is off', async () => {
    const support = await given.volunteer('support');
    await support.post('/admin/notices', {
      'banner[content]': 'Mail is slow today.',
      'banner[banner_type]': 'caution',
    });
    await support.post('/admin/settings', {
      _method: 'put',
      'admin_setting[supportFormOff]': '1',
      'admin_setting[supportOffText]': 'Back on Monday.',
    });
    const page = await site.guest().visit('/support');
    expect([page.text, page.$('#main form').length]).toEqual([
      expect.stringMatching(/Mail is slow today. Back on Monday/),
      0,
    ]);
    expect((await site.guest().post('/support', { 'feedback[comment]': 'Hello?' })).status).toBe(403);
  });
});

it('seals every copy of what is removed under seal, mails none, and lets the legal team hold or purge it', async () => {
  const [secret, legal] = [unique('Where they live '), await given.volunteer('legal')];
  const work = await given.work({
    title: unique('Exposed'),
    chapters: [{ content: secret }],
    freeforms: unique('oldtag'),
  });
  const { casePath } = await report(work.path);
  await abuse.post(`/admin/items/work/${work.id}/edit`, { _method: 'put', 'work[freeform_string]': '' });
  await act(abuse, 'work', work.id, 'seal');
  await site.settle();

  expect(await site.query('SELECT id FROM works WHERE id = ?', work.id)).toEqual([]);
  const mails = await site.mailTo(work.creator);
  expect(mails.map(({ text, attachments }) => [text.includes('no copy can be sent'), attachments])).toEqual([
    [true, []],
  ]);
  const page = await abuse.visit(casePath);
  const [copy] = copyLinks(await legal.visit(casePath));
  const log = await abuse.visit(`/admin/activities?target=work+${work.id}`);
  for (const html of [mails[0].html, page.html, log.html, (await abuse.visit(copy)).html])
    for (const text of [secret, work.title, work.freeforms]) expect(html).not.toContain(text);
  expect((await legal.visit(copy)).text).toContain(secret);

  await legal.visit('/admin/seals');
  await legal.submit(`Hold Work ${work.id}`);
  const [seal] = await site.query('SELECT id FROM seals WHERE subject = ?', `work ${work.id}`);
  await legal.post(`/admin/seals/${seal.id}`, { _method: 'delete', submission_key: unique() });
  await site.query("UPDATE seals SET createdAt = '2001-01-01' WHERE subject = ?", `work ${work.id}`);
  await site.round('retention');
  expect((await legal.visit(copy)).text).toContain(secret);
  await legal.visit('/admin/seals');
  await legal.submit(`Release Work ${work.id}`);
  await site.query('UPDATE seals SET createdAt = NOW() WHERE subject = ?', `work ${work.id}`);
  await legal.click(`Purge… Work ${work.id}`);
  await legal.submit('Yes, purge them');
  expect(await site.query('SELECT 1 FROM copy_parts WHERE content LIKE ?', `%${secret}%`)).toEqual([]);
  expect((await logOf(`work ${work.id}`)).map(({ action }) => action)).toEqual([
    'edit tags',
    'remove work under seal',
    'hold sealed copies',
    'release sealed copies',
    'purge sealed copies',
  ]);
});

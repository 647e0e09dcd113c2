import { afterEach, beforeAll, describe, expect, it } from 'vitest';
import { act, newAddress } from '../support/console.js';
import { given, site, unique } from '../support/index.js';

let abuse;
beforeAll(async () => {
  abuse = await given.volunteer('policy_and_abuse');
});
afterEach(() => site.resetFace());

const set = (values) =>
  abuse.post('/admin/settings', {
    _method: 'put',
    ...Object.fromEntries(Object.entries(values).map(([name, value]) => [`admin_setting[${name}]`, value])),
  });
const openWork = () => given.work({ commenting: 'enable_all' });
const comment = (guest, work, text, email = newAddress()) =>
  guest.post(`${work.path}/comments`, {
    'comment[comment_content]': text,
    'comment[name]': 'Someone',
    'comment[email]': email,
  });
const reviewsOn = async (work) =>
  (await site.query('SELECT review FROM comments WHERE workId = ? ORDER BY id', work.id)).map(({ review }) => review);

describe('holding comments', () => {
  it('holds what has a listed word before any mail, and releases or marks several at once', async () => {
    const [work, word] = [await openWork(), unique('pill')];
    await set({ spamWords: `something else\r\n  ${word.toUpperCase()} \r\n` });
    for (const text of [
      `Try ${word}!`,
      `<a href="https://${word}.example/">Lovely</a>`,
      `${word}owcase is another word`,
    ])
      await comment(site.guest(), work, text);
    await site.settle();
    expect([await reviewsOn(work), (await site.mailTo(work.creator)).length]).toEqual([
      ['held', 'held', 'approved'],
      1,
    ]);

    const [first, second] = await site.query('SELECT id FROM comments WHERE workId = ? ORDER BY id', work.id);
    await abuse.visit('/admin/spam/comments');
    await abuse.submit('Not spam', { 'ids[]': [first.id] });
    expect((await abuse.submit('Mark as spam', { 'ids[]': [second.id, 0] })).textOf('.flash')).toContain('1 of 2 done');
    await site.settle();
    expect([await reviewsOn(work), (await site.mailTo(work.creator)).length]).toEqual([
      ['approved', 'spam', 'approved'],
      2,
    ]);
  });

  it('holds a guest’s comments from the eleventh in ten minutes', async () => {
    const [work, guest] = [await openWork(), site.guest()];
    for (let count = 0; count < 11; count++) await comment(guest, work, `Chapter ${count} was good`);
    await comment(site.guest(), work, 'And so say I');
    expect((await reviewsOn(work)).slice(9)).toEqual(['approved', 'held', 'approved']);
  });

  it('refuses every spelling of a blocked address, until it is unblocked', async () => {
    const [work, name] = [await openWork(), unique()];
    await abuse.visit('/admin/blocked_emails');
    await abuse.submit('Block it', { email: `${name}.X+one@GoogleMail.com` });
    const refused = await comment(site.guest(), work, 'My words', `${name}x+two@gmail.com`);
    expect([refused.status, refused.valueOf('comment[comment_content]')]).toEqual([422, 'My words']);
    await abuse.submit(`Unblock ${name}x@gmail.com`);
    expect((await comment(site.guest(), work, 'My words', `${name}x@gmail.com`)).status).toBe(302);
  });
});

describe('a wave', () => {
  it('is found by its text, removed in one action, and restored as it was, with no mail', async () => {
    const [open, moderated, phrase] = [
      await openWork(),
      await given.work({ commenting: 'enable_all', commentsModerated: true }),
      unique('100% <b & '),
    ];
    const typed = phrase.replace('<', '&lt;');
    const [kept] = [
      await given.comment(null, open, `Said first: ${typed}`),
      await given.comment(null, open, typed.toUpperCase().replace('&LT;', '&lt;')),
      await given.comment(null, moderated, typed),
    ];
    await given.comment(null, open, 'A real reader');
    await site.settle();
    const [mails, figure] = [
      (await site.mailTo(open.creator)).length,
      async () => (await abuse.visit(open.path)).textOf('dd.comments'),
    ];

    await abuse.visit('/admin/spam/waves');
    expect((await abuse.submit('Find', { text: '%' })).status).toBe(422);
    expect((await abuse.submit('Find', { text: phrase })).text).toContain('3 comments match');
    await given.comment(null, open, `Too late: ${typed}`);
    expect((await abuse.submit('Remove all 3')).textOf('.flash')).toContain('3 comments have been removed');
    expect([await reviewsOn(open), await reviewsOn(moderated), await figure()]).toEqual([
      ['spam', 'spam', 'approved', 'approved'],
      ['spam'],
      '2',
    ]);

    await act(abuse, 'comment', kept.id, 'delete');
    await abuse.visit('/admin/spam/waves');
    expect((await abuse.submit(`Restore “${phrase}”`)).textOf('.flash')).toContain('2 comments are back');
    await site.settle();
    expect([await reviewsOn(open), await reviewsOn(moderated), await figure()]).toEqual([
      ['approved', 'approved', 'approved'],
      ['unreviewed'],
      '3',
    ]);
    expect((await site.mailTo(open.creator)).length).toBeLessThanOrEqual(mails + 1);
  });

  it('is found by account, guest’s address or network, and can be larger than one batch', async () => {
    const [work, user, guest, email] = [await openWork(), await given.user(), site.guest(), newAddress()];
    const { id } = await given.comment(user, work);
    await site.query(
      'INSERT INTO comments (workId, chapterId, depth, userId, pseudId, content, cleanerVersion, review) SELECT workId, chapterId, 0, userId, pseudId, content, 1, "held" FROM comments, seq_1_to_1200 WHERE id = ?',
      id,
    );
    await comment(guest, work, 'One', email);
    await comment(guest, work, 'Two');
    const size = async (admin, sender) =>
      (await admin.visit(`/admin/spam/waves?sender=${sender}`)).textOf('h3:first-of-type');
    expect([await size(abuse, email), await size(abuse, guest.address), await size(abuse, user.username)]).toEqual([
      '1 comment matches',
      '2 comments match',
      '1,201 comments match',
    ]);
    await abuse.submit('Remove all 1,201');
    expect(new Set((await reviewsOn(work)).slice(0, 1201))).toEqual(new Set(['spam']));
    const board = await given.volunteer('board');
    for (const sender of [email, guest.address])
      expect((await board.visit(`/admin/spam/waves?sender=${sender}`)).path).toBe('/admin');
  });
});

it('finds a wave by its text as it looks, and spares a comment that is left out', async () => {
  const [work, word] = [await openWork(), unique()];
  await given.comment(null, work, `It’s   <b>cheap</b> (${word})`);
  await given.comment(null, work, `Beware of "it's cheap (${word})"`);
  await abuse.visit('/admin/spam/waves');
  expect((await abuse.submit('Find', { text: `it's cheap (${word})` })).text).toContain('2 comments match');
  await abuse.visit(abuse.page.$('.entries li:contains("Beware") a:contains("Leave out")').attr('href'));
  await abuse.submit('Remove it');
  expect(await reviewsOn(work)).toEqual(['spam', 'approved']);
});

describe('works that read like adverts', () => {
  const advert = (more = {}) => given.work({ summary: 'Online casino at https://example.org', ...more });

  it('wait for review, are listed in the daily alert, and are judged in bulk', async () => {
    const veteran = await given.user();
    await site.query("UPDATE users SET createdAt = '2020-01-01' WHERE id = ?", veteran.id);
    const [spam, fine, old, story] = [
      await advert(),
      await advert(),
      await advert({ creator: veteran }),
      await given.work(),
    ];
    await site.round('spamAlert');
    const { text } = await abuse.visit('/admin/spam/works');
    expect([spam, fine, old, story].map(({ title }) => text.includes(title))).toEqual([true, true, false, false]);
    expect((await site.mailTo(abuse.account)).at(-1).text).toContain(`${spam.creator.username}: 1 work`);

    await abuse.submit('Mark as spam', { 'ids[]': [spam.id] });
    await abuse.submit('Not spam', { 'ids[]': [fine.id] });
    await (await site.logInAs(fine.creator)).post(fine.path, { _method: 'put', 'work[notes]': 'Edited' });
    await site.settle();
    expect((await abuse.visit('/admin/spam/works')).text).not.toContain(fine.title);
    expect((await site.mailTo(spam.creator)).map(({ subject }) => subject)).toEqual([
      `“${spam.title}” has been hidden as spam`,
    ]);
    expect((await site.guest().visit(spam.path)).path).toContain('/users/login');
    await act(abuse, 'work', spam.id, 'not_spam');
    expect((await site.guest().visit(spam.path)).path).toBe(spam.path);
  });

  it('are hidden at once if the setting says so, and clearing one does not undo another hiding', async () => {
    await set({ hideSpamWorks: '1' });
    const [work, other] = [await advert(), await given.work()];
    await site.settle();
    for (const action of ['hide', 'spam', 'not_spam']) await act(abuse, 'work', other.id, action);
    const hidden = async ({ id }) => (await site.query('SELECT hidden FROM works WHERE id = ?', id))[0].hidden;
    expect([await hidden(work), await hidden(other)]).toEqual([true, true]);
    await act(abuse, 'work', work.id, 'not_spam');
    const twice = await advert();
    await site.settle();
    for (const action of ['unhide', 'hide', 'not_spam']) await act(abuse, 'work', twice.id, action);
    expect([await hidden(work), await hidden(twice)]).toEqual([false, true]);
  });
});

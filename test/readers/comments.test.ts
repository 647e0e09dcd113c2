import { describe, expect, it } from 'vitest';
import { given, site, unique } from '../support/index.js';
import { SiteSettings } from '#archive/settings';

const TEXT = 'comment[comment_content]';
const withComments = (place) => `${place.path}?show_comments=true`;
const shown = (page) => page.textsOf('li.comment > blockquote, li.comment > .placeholder');
const count = async (work) => (await (await given.reader()).visit(work.path)).textOf('dd.comments');
const inboxOf = (visitor) => visitor.visit(`${visitor.account.path}/inbox`);
const subjectsTo = async (who) => (await site.mailTo(who)).map(({ subject }) => subject);
const say = (visitor, on, words = unique('Words ')) => visitor.post(`${on.path}/comments`, { [TEXT]: words });
const asGuest = { 'comment[name]': 'A Guest', 'comment[email]': 'guest@example.com' };

async function hosted(fields = {}) {
  const creator = await given.reader();
  return { creator, work: await given.work({ creator: creator.account, ...fields }) };
}

it('takes a comment on the last posted chapter, threads its reply, and tells each person once', async () => {
  const { creator, work } = await hosted({ chapters: [{}, {}, { draft: true }] });
  const reader = await given.reader({ preferences: { ownCommentMail: true } });
  const pseud = await given.pseud(reader.account);
  await reader.visit(`${work.path}?view_full_work=true`);
  const words = 'That <b>ending</b>! <img src="https://example.org/a.png" alt="My art"><script>x</script>';
  const posted = await reader.submit('Comment', { [TEXT]: words, 'comment[pseud_id]': pseud.id });
  expect(posted.path).toBe(withComments(work.chapters[1]));
  expect(posted.$('li.comment blockquote').html().trim()).toBe(
    '<p>That <b>ending</b>! <a href="https://example.org/a.png" rel="nofollow">My art</a></p>',
  );
  expect([posted.textOf('li.comment h4.byline a'), posted.textOf('dd.comments')]).toEqual([pseud.byline, '1']);
  expect(shown(await reader.visit(withComments(work.chapters[0])))).toEqual([]);

  expect((await inboxOf(creator)).textOf('#dashboard')).toContain('Inbox (1)');
  await creator.click('Reply');
  const inbox = await creator.submit('Comment', { [TEXT]: 'Thank you.' });
  expect([inbox.textOf('#dashboard'), inbox.textOf('li.read.comment')]).toEqual([
    expect.stringContaining('Inbox (0)'),
    expect.stringContaining('Replied'),
  ]);
  expect((await reader.visit(posted.path)).textsOf('ol.thread > li + li > ol.thread > li.comment blockquote')).toEqual([
    'Thank you.',
  ]);
  expect(shown(await inboxOf(reader))).toEqual(['Thank you.']);

  await site.settle();
  expect(await subjectsTo(creator.account)).toEqual([`A comment on “${work.title}”`]);
  expect((await subjectsTo(reader.account)).sort()).toEqual([
    `A reply to your comment on “${work.title}”`,
    `Your comment on “${work.title}”`,
  ]);
});

it('gives a refused comment back, and makes one of twenty that are sent at once', async () => {
  const [work, reader] = [await given.work(), await given.reader()];
  for (const [words, cause] of [
    ['<p> </p>', 'Write a comment'],
    ['a'.repeat(10_001), 'the limit is 10,000'],
  ]) {
    const refused = await say(reader, work, words);
    expect([refused.status, refused.valueOf(TEXT), refused.textOf('#error')]).toEqual([
      422,
      words,
      expect.stringContaining(cause),
    ]);
  }
  const other = await given.pseud(await given.user());
  expect((await reader.post(`${work.path}/comments`, { [TEXT]: 'As you', 'comment[pseud_id]': other.id })).status).toBe(
    422,
  );
  const send = (key) => reader.post(`${work.path}/comments`, { [TEXT]: 'Again', submission_key: key });
  const replies = await Promise.all(Array.from({ length: 20 }, (_, key) => send(key)));
  expect(replies.map(({ status }) => status).sort((a, b) => a - b)).toEqual([
    302,
    ...Array.from({ length: 19 }, () => 422),
  ]);
  expect(await count(work)).toBe('1');
});

describe('a guest', () => {
  it('sees their comment at once, is mailed its reply until they say no, and shows their address only to some admins', async () => {
    const { creator, work } = await hosted({ commenting: 'enable_all' });
    const [guest, email] = [site.guest(), `${unique()}@example.com`];
    await guest.visit(withComments(work));
    expect(
      (await guest.submit('Comment', { [TEXT]: 'Hello', 'comment[name]': 'Pat', 'comment[email]': 'no' })).valueOf(
        TEXT,
      ),
    ).toBe('Hello');
    const page = await guest.submit('Comment', { 'comment[email]': email });
    expect([shown(page), page.textOf('li.comment bdi'), page.html.includes(email)]).toEqual([
      ['Hello'],
      'Pat (Guest)',
      false,
    ]);
    const comment = { path: `/comments/${page.$('li.comment').attr('id').slice(8)}` };
    const sees = async (visitor) => (await visitor.visit(comment.path)).html.includes(email);
    const admins = [
      await site.logInAsAdmin(await given.admin(['support'])),
      await site.logInAsAdmin(await given.admin(['docs'])),
    ];
    expect([await sees(creator), await sees(admins[0]), await sees(admins[1])]).toEqual([false, true, false]);

    await say(creator, comment, 'Welcome');
    await site.settle();
    const [mail] = await site.mailTo({ email });
    expect([mail.text, mail.link]).toEqual([
      expect.stringMatching(/Hello[^]*Welcome/),
      expect.stringMatching(/^\/comments\/\d+/),
    ]);
    await site.guest().send('POST', mail.unsubscribePath);
    await say(creator, comment);
    await site.settle();
    expect(await site.mailTo({ email })).toHaveLength(1);
  });

  it('is refused where the work, the site or the one answered says so', async () => {
    const isTaken = async (on) =>
      (await site.guest().post(`${on.path}/comments`, { [TEXT]: unique(), ...asGuest })).status === 302;
    const open = await given.work({
      commenting: 'enable_all',
      creator: await given.user({ preferences: { refuseGuestReplies: true } }),
    });
    const shy = await given.comment(await given.user({ preferences: { refuseGuestReplies: true } }), open);
    const closed = [await given.work(), await given.work({ commenting: 'enable_all', restricted: true }), shy];
    expect(await Promise.all([...closed, open, await given.comment(open.creator, open)].map(isTaken))).toEqual([
      false,
      false,
      false,
      true,
      true,
    ]);

    await given.settings({ guestCommentsOff: 1 });
    const isTakenWhileOff = await isTaken(open);
    await given.settings({ guestCommentsOff: 0 });
    expect(isTakenWhileOff).toBe(false);
  });
});

it('takes no comment from an admin, or on a closed, draft, hidden or unrevealed work, and keeps the text', async () => {
  const { creator, work } = await hosted({ chapters: [{}, { draft: true }] });
  const places = [
    work.chapters[1],
    await given.work({ creator: creator.account, commenting: 'disable_all' }),
    await given.work({ creator: creator.account, draft: true }),
  ];
  for (const state of ['hidden', 'unrevealed']) {
    places.push(await given.work({ creator: creator.account }));
    await given.states(places.at(-1), { [state]: true });
  }
  const refusals = [
    ...(await Promise.all(places.map((place) => say(creator, place, 'Kept')))),
    await say(await site.logInAsAdmin(await given.admin()), work, 'Kept'),
  ];
  for (const refusal of refusals) expect([refusal.status, refusal.valueOf(TEXT)]).toEqual([403, 'Kept']);
});

it('pages twenty threads, folds those past depth five, and leads each writer to their comment', async () => {
  const [work, reader] = [await given.work(), await given.reader()];
  const chain = [];
  for (let number = 0; number < 21; number++) chain[0] = await given.comment(reader.account, work);
  for (let depth = 1; depth <= 5; depth++) chain.push(await given.comment(reader.account, chain.at(-1)));
  expect((await say(reader, chain[1])).headers.location).toMatch(`${withComments(work)}&page=2#comment_`);
  expect((await say(reader, chain[5], 'Deep')).headers.location).toMatch(`${chain[5].path}#comment_`);

  expect(shown(await reader.visit(withComments(work)))).toHaveLength(20);
  expect(shown(await reader.click('Next →'))).toHaveLength(7);
  expect(reader.page.cost.sql).toBeLessThanOrEqual(7);
  expect(shown(await reader.click('More replies in this thread'))).toEqual([chain[5].content, 'Deep']);
});

it('lets a writer edit until there is a reply, and leaves a placeholder only while there is one', async () => {
  const { creator, work } = await hosted();
  const [reader, stranger] = [await given.reader(), await given.reader()];
  const comment = await given.comment(reader.account, work);
  await site.settle();
  await creator.post(`${creator.account.path}/inbox`, { _method: 'put', all_read: '1' });
  await reader.visit(`${comment.path}/edit`);
  expect((await reader.submit('Save', { [TEXT]: 'Second thoughts' })).textOf(comment.selector)).toMatch(
    /Second thoughts Last edited/,
  );
  expect(shown(await creator.visit(`${creator.account.path}/inbox?filters[read]=false`))).toEqual(['Second thoughts']);
  await site.settle();
  expect(await subjectsTo(creator.account)).toContain(`An edited comment on “${work.title}”`);

  const reply = await given.comment(stranger.account, comment);
  for (const visitor of [reader, stranger, creator])
    expect((await visitor.post(comment.path, { _method: 'put', [TEXT]: 'Third' })).status).toBe(403);
  await stranger.post(comment.path, { _method: 'delete' });
  expect(await count(work)).toBe('2');
  await reader.visit(`${comment.path}/confirm_delete`);
  const page = await reader.submit('Yes, delete it');
  expect([shown(page), page.textOf(comment.selector).includes(reader.account.username), await count(work)]).toEqual([
    ['This comment has been deleted.', reply.content],
    false,
    '1',
  ]);
  await creator.post(reply.path, { _method: 'delete' });
  expect(await site.db.read.query('SELECT id FROM comments WHERE workId = ?', [work.id])).toEqual([]);
});

it('holds comments on a moderated work until a creator approves, and again after a large edit', async () => {
  const { creator, work } = await hosted({ commentsModerated: true });
  const [first, second] = [await given.reader(), await given.reader()];
  const comment = await given.comment(first.account, work, 'I loved the lighthose.');
  expect([
    shown(await second.visit(withComments(work))),
    (await second.visit(comment.path)).path,
    await count(work),
  ]).toEqual([[], '/', '']);
  expect([(await first.visit(comment.path)).textOf('.state'), (await say(creator, comment)).status]).toEqual([
    'Unreviewed',
    403,
  ]);
  await first.post(`${comment.path}/approval`);
  await creator.visit(work.path);
  await creator.click('Unreviewed comments (1)');
  const late = await given.comment(second.account, work);
  expect(shown(await creator.submit('Approve all but suspected spam'))).toEqual([late.content]);

  await first.post(comment.path, { _method: 'put', [TEXT]: 'I loved the lighthouse!' });
  expect(await count(work)).toBe('1');
  await first.post(comment.path, { _method: 'put', [TEXT]: 'I loathed every word about the lighthouse!' });
  expect(await count(work)).toBe('');
  await creator.post(`${comment.path}/approval`);

  const reply = await given.comment(second.account, comment);
  await site.settle();
  expect([await subjectsTo(first.account), shown(await inboxOf(first))]).toEqual([[], []]);
  await creator.post(`${reply.path}/approval`);
  await site.settle();
  expect([await subjectsTo(first.account), shown(await inboxOf(first))]).toEqual([
    [`A reply to your comment on “${work.title}”`],
    [reply.content],
  ]);
});

it('freezes a thread and all below it, and lets only some admins hide a comment', async () => {
  const { creator, work } = await hosted();
  const reader = await given.reader();
  const top = await given.comment(reader.account, work);
  const leaf = await given.comment(reader.account, await given.comment(creator.account, top));
  await reader.post(`${top.path}/freeze`);
  await creator.visit(top.path);
  await creator.submit('Freeze thread', {}, top.selector);
  expect([
    (await say(reader, leaf)).status,
    (await reader.post(leaf.path, { _method: 'put', [TEXT]: 'x' })).status,
  ]).toEqual([403, 403]);
  await creator.submit('Unfreeze thread', {}, top.selector);
  expect((await say(reader, leaf)).status).toBe(302);

  const [legal, docs] = [
    await site.logInAsAdmin(await given.admin(['legal'])),
    await site.logInAsAdmin(await given.admin(['docs'])),
  ];
  for (const visitor of [creator, docs]) await visitor.post(`${top.path}/hiding`);
  expect(await count(work)).toBe('4');
  await legal.post(`${top.path}/hiding`);
  const sees = async (visitor) => (await visitor.visit(withComments(work))).html.includes(top.content);
  expect([await sees(reader), await sees(legal), await sees(creator), await sees(docs), await count(work)]).toEqual([
    true,
    true,
    false,
    false,
    '3',
  ]);
  expect([(await inboxOf(creator)).html.includes(top.content), (await say(creator, top)).status]).toEqual([false, 403]);
});

describe('spam', () => {
  it('is held before any mail goes out, and once marked leaves the inbox, its number and the review page', async () => {
    const { creator, work } = await hosted({ commenting: 'enable_all' });
    const spam = await given.comment(null, work, 'I am a professional artist. Add me on Discord to see my rates.');
    await site.settle();
    expect([
      await subjectsTo(creator.account),
      await count(work),
      (await inboxOf(creator)).textOf('li.comment'),
    ]).toEqual([[], '', expect.stringContaining('May be spam')]);
    const inbox = await creator.submit('Spam');
    expect([
      shown(inbox),
      inbox.textOf('#dashboard').includes('Inbox (0)'),
      shown(await creator.visit(`${work.path}/comments/unreviewed`)),
    ]).toEqual([[], true, []]);
    expect([
      (await creator.post(`${spam.path}/spam`, { _method: 'delete' })).status,
      (await creator.visit(spam.path)).status,
    ]).toEqual([404, 404]);

    const admin = await site.logInAsAdmin(await given.admin(['support']));
    await admin.visit(withComments(work));
    await admin.submit('Not spam');
    const byMember = await given.comment(await given.user(), work);
    await creator.post(`${byMember.path}/spam`);
    expect(await count(work)).toBe('2');
  });

  it('is suspected of a new account that repeats itself, which may write three comments in a while', async () => {
    await given.settings({ newAccountDays: 7 });
    try {
      const { creator: newcomer, work: own } = await hosted();
      const [works, words] = [
        [await given.work(), await given.work(), await given.work(), await given.work()],
        `${unique()} ${'So vivid. '.repeat(10)}`,
      ];
      const statuses = [];
      for (const work of [...works, own]) statuses.push((await say(newcomer, work, words)).status);
      expect([statuses, await Promise.all(works.map(count))]).toEqual([
        [302, 302, 302, 429, 302],
        ['1', '1', '', ''],
      ]);
    } finally {
      await given.settings({ newAccountDays: 0 });
    }
  });
});

it('filters, sorts and clears an inbox, keeps its comments, and follows the preferences', async () => {
  const { creator, work } = await hosted();
  const reader = await given.user();
  const [older, newer] = [await given.comment(reader, work), await given.comment(reader, work)];
  const path = `${creator.account.path}/inbox`;
  expect([shown(await inboxOf(creator)), shown(await creator.submit('Filter', { 'filters[date]': 'asc' }))]).toEqual([
    [newer.content, older.content],
    [older.content, newer.content],
  ]);
  await creator.post(path, { _method: 'put', 'inbox_comments[]': older.id, read: '1' });
  expect(shown(await creator.visit(`${path}?filters[read]=true&filters[replied_to]=false`))).toEqual([older.content]);
  await creator.post(path, { _method: 'put', 'inbox_comments[]': newer.id, delete: '1' });
  expect([shown(await inboxOf(creator)), await count(work)]).toEqual([[older.content], '2']);

  await site.settle();
  await creator.post(`${creator.account.path}/preferences`, {
    _method: 'put',
    'preference[comment_inbox]': '0',
    'preference[comment_mail]': '0',
  });
  await given.comment(reader, work);
  await site.settle();
  expect([shown(await inboxOf(creator)).length, (await subjectsTo(creator.account)).length]).toEqual([1, 2]);
});

it('names no anonymous creator in a page, an inbox or a mail that was waiting', async () => {
  const { creator, work } = await hosted();
  const reader = await given.reader();
  await reader.visit(`${reader.account.path}/muted/users`);
  await reader.submit('Mute', { name: creator.account.username });
  const comment = await given.comment(reader.account, work);
  await site.whileMailWaits(
    () => given.comment(creator.account, comment, 'Guess who.'),
    () => given.states(work, { anonymous: true }),
  );
  const [mail] = await site.mailTo(reader.account);
  for (const text of [(await reader.visit(withComments(work))).html, (await inboxOf(reader)).html, mail.html]) {
    expect(text).toMatch(/Anonymous Creator[^]*Guess who/);
    expect(text).not.toContain(creator.account.username);
  }
});

it('follows a deleted chapter, an orphaning, a deleted pseud and a deleted account', async () => {
  const { creator, work } = await hosted({ chapters: 2 });
  const reader = await given.reader();
  const pseud = await given.pseud(reader.account);
  await given.comment(reader.account, work.chapters[1]);
  await reader.post(`/chapters/${work.chapters[0].id}/comments`, { [TEXT]: 'Stays', 'comment[pseud_id]': pseud.id });
  await reader.post('/kudos', { 'kudo[commentable_id]': work.id });
  await say(creator, work.chapters[0]);
  await creator.post(work.chapters[1].path, { _method: 'delete' });
  await creator.visit(`/orphans/new?work_id=${work.id}`);
  await creator.submit(creator.page.textOf('#main button.danger'));
  await reader.post(pseud.path, { _method: 'delete' });
  await site.settle();
  const names = async () => (await site.guest().visit(`${work.path}/comments`)).textsOf('li.comment h4 > :is(a, bdi)');
  expect([await names(), await count(work)]).toEqual([[reader.account.username, 'orphan_account'], '2']);
  expect(shown(await inboxOf(creator))).toEqual([]);

  await reader.visit(`${reader.account.path}/confirm_delete`);
  await reader.submit(reader.page.textOf('#main button.danger'), {
    [reader.page.$('[type=password]').attr('name')]: reader.account.password,
  });
  await site.settle();
  expect([await names(), (await site.guest().visit(work.path)).textOf('p.kudos')]).toEqual([
    ['Account Deleted', 'orphan_account'],
    'Kudos from 1 guest',
  ]);
});

it('labels the comments of an official account', async () => {
  const [work, reader] = [await given.work(), await given.reader()];
  const [official, plain] = [
    await given.comment(await given.user({ roles: ['official'] }), work),
    await given.comment(reader.account, work),
  ];
  const page = await reader.visit(`${work.path}/comments`);
  expect([official, plain].map(({ selector }) => page.textOf(`${selector} h4`).includes('Official'))).toEqual([
    true,
    false,
  ]);
});

it('allows three comments or edits in a while to an account with few comments, however old it is', async () => {
  const [newcomer, regular, work] = [await given.reader(), await given.reader(), await given.work()];
  const own = await given.work({ creator: newcomer.account });
  await site.query('UPDATE users SET createdAt = NOW() - INTERVAL 1 YEAR WHERE id = ?', newcomer.account.id);
  const first = await given.comment(newcomer.account, work);
  for (let count = 0; count < 5; count++) await given.comment(regular.account, work);
  const send = async (visitor, path, more = {}) =>
    (await visitor.post(path, { 'comment[comment_content]': unique('Words '), ...more })).status;
  const say = (visitor, on) => send(visitor, `${on.path}/comments`);

  const { newAccountComments } = await site.app.get(SiteSettings).read();
  await given.settings({ newAccountComments: 5 });
  try {
    expect([
      await say(newcomer, work),
      await send(newcomer, first.path, { _method: 'put' }),
      await say(newcomer, work),
      await say(newcomer, work),
      await say(newcomer, own),
    ]).toEqual([302, 302, 302, 429, 302]);
    for (let count = 0; count < 4; count++) expect(await say(regular, work)).toBe(302);
  } finally {
    await given.settings({ newAccountComments });
  }
});

it('mails the one answered again when the reply is edited', async () => {
  const [creator, reader] = [await given.reader(), await given.user()];
  const work = await given.work({ creator: creator.account });
  const reply = await given.comment(creator.account, await given.comment(reader, work));
  await site.settle();
  await creator.post(reply.path, { _method: 'put', 'comment[comment_content]': 'Second thoughts' });
  await site.settle();
  expect((await site.mailTo(reader)).map(({ subject }) => subject)).toEqual([
    `A reply to your comment on “${work.title}”`,
    expect.stringContaining('edited'),
  ]);
});

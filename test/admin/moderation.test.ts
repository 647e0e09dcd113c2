import { beforeAll, describe, expect, it } from 'vitest';
import { Scheduling } from '#archive/posting';
import { givenCollection } from '../support/collections.js';
import { act, discipline, logOf, newAddress, report } from '../support/console.js';
import { REQUIRED_WORK_FIELDS, given, searchPath, site, unique } from '../support/index.js';
import { routes } from '../support/routes.js';

let abuse;
beforeAll(async () => {
  abuse = await given.volunteer('policy_and_abuse');
});

const subjectsTo = async (user) => (await site.mailTo(user)).map(({ subject }) => subject);
const bookmarkIdOf = async (user) =>
  (await site.query('SELECT id, externalId FROM bookmarks WHERE userId = ?', user.id))[0];

it('looks a member up by name or email address', async () => {
  const user = await given.user();
  for (const typed of [` ${user.username.toUpperCase()}`, user.email])
    expect((await abuse.visit(`/admin/look_up?url=${encodeURIComponent(typed)}`)).textOf('.entries')).toContain(
      user.email,
    );
});

describe('works', () => {
  it('tells the creators of a hiding, and nobody of an unhiding', async () => {
    const work = await given.work();
    const colleague = await given.coCreator(work);
    await act(abuse, 'work', work.id, 'hide');
    expect(await act(abuse, 'work', work.id, 'hide')).toContain('Someone may have done it already');
    await site.settle();
    expect((await abuse.visit(`/admin/hidden_works?q=${work.title}`)).text).toContain(work.creator.username);
    await act(abuse, 'work', work.id, 'unhide');
    await site.settle();
    for (const creator of [work.creator, colleague])
      expect(await subjectsTo(creator)).toEqual([`“${work.title}” has been hidden`]);
    expect((await site.guest().visit(searchPath(work.title))).listed).toEqual([work.id]);
  });

  it('asks before deleting, mails a copy, even of a draft, and logs what it was', async () => {
    const [work, support] = [
      await given.work({ draft: true, summary: 'Its summary' }),
      await given.volunteer('support'),
    ];
    const page = await support.visit(`/admin/items/work/${work.id}`);
    expect(page.textsOf('.item-tools > *')).toEqual(['Edit tags', 'Delete…']);
    expect(await act(support, 'work', work.id, 'hide')).toContain('needs one of these roles');
    expect((await support.visit(`/admin/items/work/${work.id}/actions/delete`)).text).toMatch(
      new RegExp(`${work.title}.*emailed a copy`),
    );
    await support.submit('Delete');
    await site.settle();
    const [mail] = await site.mailTo(work.creator);
    expect([mail.text, String(mail.attachments[1].content)]).toEqual([
      expect.stringContaining('deleted by the volunteers'),
      expect.stringContaining(work.chapters[0].content),
    ]);
    expect(await logOf(`work ${work.id}`)).toEqual([
      {
        action: 'delete work',
        summary: expect.stringMatching(`${work.title} · ${work.creator.username} .* Its summary`),
      },
    ]);
  });

  it('changes tags and language, never the text, and logs the old ones', async () => {
    const work = await given.work({ freeforms: unique('Old') });
    await abuse.visit(`/admin/items/work/${work.id}/edit`);
    await abuse.submit('Save', {
      'work[rating_string]': 'Teen And Up Audiences',
      'work[freeform_string]': '',
      'work[language_id]': 'fr',
    });
    await abuse.post(`/admin/items/work/${work.id}/edit`, { _method: 'put', 'work[title]': 'Mine now' });
    const page = await site.guest().visit(work.path);
    expect(['dd.rating', 'dd.freeform', 'dd.language', 'h2.title'].map((part) => page.textOf(part))).toEqual([
      'Teen And Up Audiences',
      '',
      'français',
      work.title,
    ]);
    expect((await logOf(`work ${work.id}`))[0].summary).toMatch(
      new RegExp(`General Audiences.*${work.freeforms} \\(en\\)`),
    );
  });

  it('takes a kept pseud off an orphaned work, whose address is by then forgotten', async () => {
    const author = await given.reader();
    const id = Number(
      /\d+/.exec((await author.post('/works', { ...REQUIRED_WORK_FIELDS, post_button: '1' })).headers.location)[0],
    );
    expect((await abuse.visit(`/admin/items/work/${id}`)).text).toContain(author.address);
    expect((await (await given.volunteer('support')).visit(`/admin/items/work/${id}`)).text).not.toContain(
      author.address,
    );
    await author.post('/orphans', { work_id: id, use_default: 'false' });
    await site.settle();
    const page = await abuse.visit(`/admin/items/work/${id}`);
    expect([
      page.text.includes(author.address),
      page.text.includes(`${author.account.username} (orphan_account)`),
    ]).toEqual([false, true]);
    await act(abuse, 'work', id, 'strip_pseud');
    expect((await site.guest().visit(`/works/${id}?view_adult=true`)).textOf('h3.byline')).toBe('orphan_account');
  });
});

it('hides a series from every page and search, and leaves its works', async () => {
  const [title, reader] = [unique('Series'), await given.reader()];
  const work = await given.work({ links: { seriesTitle: title } });
  await reader.post(`${work.seriesPath}/bookmarks`, {});
  await reader.post(`${reader.account.path}/subscriptions`, {
    'subscription[subscribable_type]': 'Series',
    'subscription[subscribable_id]': work.seriesId,
  });
  const pages = [
    work.seriesPath,
    work.path,
    `${work.creator.path}/series`,
    work.creator.path,
    `${reader.account.path}/bookmarks`,
    `${reader.account.path}/subscriptions`,
  ];
  const naming = async () => {
    await site.settle();
    const found = [searchPath(title), `/bookmarks/search?bookmark_search[bookmarkable_query]=${title}`].map(
      async (path) => (await reader.send('GET', path)).$('.blurb').length > 0,
    );
    return Promise.all([...pages.map(async (path) => (await reader.send('GET', path)).text.includes(title)), ...found]);
  };
  expect(await naming()).not.toContain(false);
  await act(abuse, 'series', work.seriesId, 'hide');
  expect(await naming()).not.toContain(true);
  expect((await reader.visit(`${reader.account.path}/updates`)).listed).toEqual([]);
  expect((await reader.visit(work.path)).text).toContain(work.title);
  expect((await (await site.logInAs(work.creator)).visit(work.seriesPath)).text).toContain('has hidden this series');
  await act(abuse, 'series', work.seriesId, 'unhide');
  expect(await naming()).not.toContain(false);

  await act(abuse, 'series', work.seriesId, 'delete');
  await site.settle();
  expect([(await reader.visit(work.seriesPath)).status, (await site.mailTo(work.creator))[0].text]).toEqual([
    404,
    expect.stringContaining(title),
  ]);
});

it('edits, hides and deletes an external work, and its bookmark keeps its notes', async () => {
  const [reader, title] = [await given.reader(), unique('Elsewhere')];
  const described = {
    url: `https://example.org/${unique()}`,
    title: unique(),
    author: 'Someone',
    fandom_string: 'Original Work',
  };
  await reader.post('/external_works', {
    ...Object.fromEntries(Object.entries(described).map(([name, value]) => [`external_work[${name}]`, value])),
    'bookmark[bookmarker_notes]': 'My notes',
  });
  const { id, externalId } = await bookmarkIdOf(reader.account);
  const seen = async () => {
    await site.settle();
    const found = await site.guest().visit(`/bookmarks/search?bookmark_search[bookmarkable_query]=${title}`);
    return [found.$('.blurb').length, (await site.guest().visit(`${reader.account.path}/bookmarks`)).textOf('.blurb')];
  };
  await abuse.visit(`/admin/items/external/${externalId}/edit`);
  await abuse.submit('Save', { 'external_work[title]': title });
  expect(await seen()).toEqual([1, expect.stringContaining(title)]);
  await act(abuse, 'external', externalId, 'hide');
  expect(await seen()).toEqual([0, '']);
  await act(abuse, 'external', externalId, 'delete');
  expect(await seen()).toEqual([0, expect.stringMatching(/has been deleted.*My notes/)]);

  await act(abuse, 'bookmark', id, 'delete');
  expect([await seen(), (await site.mailTo(reader.account))[0].text]).toEqual([
    [0, ''],
    expect.stringContaining('My notes'),
  ]);
});

it('shows a hidden comment’s text only to admins who may hide it', async () => {
  const comment = await given.comment(null, await given.work({ commenting: 'enable_all' }));
  await act(abuse, 'comment', comment.id, 'hide');
  for (const [admin, sees] of [
    [abuse, true],
    [await given.volunteer('docs'), false],
    [await given.volunteer('board'), false],
  ])
    for (const page of ['', '/actions/delete'])
      expect((await admin.visit(`/admin/items/comment/${comment.id}${page}`)).html.includes(comment.content)).toBe(
        sees,
      );
});

describe('suspending and banning', () => {
  it('needs a note, tells the member without naming the admin, and enters the history', async () => {
    const user = await given.user();
    expect((await discipline(abuse, user, 'warn', { 'measure[note]': ' ' })).status).toBe(422);
    await discipline(abuse, user, 'note', { 'measure[note]': 'Only for us.' });
    await discipline(abuse, user, 'warn');
    await discipline(abuse, user, 'suspend', { 'measure[days]': '3' });
    const page = await discipline(abuse, user, 'lift');
    await site.settle();
    expect(page.textsOf('.entries b')).toEqual(['Suspension or ban ended', 'Suspended for 3 days', 'Warned', 'Note']);
    const mails = await site.mailTo(user);
    expect(mails.map(({ text }) => text.includes('the reason that we gave'))).toEqual([true, true, true]);
    expect(JSON.stringify(mails)).not.toMatch(new RegExp(`Only for us|${abuse.account.name}`));
    expect(
      (await (await given.volunteer('support')).post(`/admin/users/${user.id}/measures/ban`, { 'measure[note]': 'x' }))
        .status,
    ).toBe(403);

    const [orphans] = await site.query("SELECT id FROM users WHERE username = 'orphan_account'");
    expect((await discipline(abuse, orphans, 'ban')).text).toContain('Nothing can be done to the orphan account');
  });

  it('lets a suspended member read and keep private things, and refuses all else with the end date', async () => {
    const [member, other] = [await given.reader({ preferences: { allowCoCreation: true } }), await given.work()];
    const work = await given.work({ creator: member.account, chapters: [{}, { draft: true }] });
    const shared = await given.work({ creator: member.account, chapters: [{}, { draft: true }] });
    const scheduled = [work.chapters[1].id, shared.chapters[1].id];
    await given.coCreator(shared);
    await site.query(
      'INSERT INTO chapter_creatorships (chapterId, pseudId, workId) SELECT ?, pseudId, workId FROM creatorships WHERE workId = ? AND userId = ?',
      scheduled[1],
      shared.id,
      member.account.id,
    );
    await discipline(abuse, member.account, 'suspend', { 'measure[days]': '10' });
    const until = new Date(Date.now() + 10 * 86_400_000).toISOString().slice(0, 10);
    await site.query('UPDATE chapters SET postAt = NOW() WHERE id IN (?)', scheduled);

    const refused = await member.post('/works', { ...REQUIRED_WORK_FIELDS, post_button: '1' });
    expect([refused.status, refused.text]).toEqual([403, expect.stringMatching(`${until}.*The ferry was late`)]);
    const attempts = [
      [`${other.path}/comments`, { 'comment[comment_content]': 'Hello' }],
      ['/kudos', { 'kudo[commentable_id]': other.id, 'kudo[commentable_type]': 'Work' }],
      [`${other.path}/bookmarks`, {}],
      [`${work.path}/comments/approvals`, {}],
      [work.path, { _method: 'delete' }],
      ['/orphans', { work_id: work.id, use_default: 'true' }],
      [`${member.account.path}/profile`, { _method: 'put', 'profile[title]': 'New' }],
    ];
    for (const [path, fields] of attempts) {
      const reply = await member.post(path, fields);
      expect(
        decodeURIComponent(String(reply.headers['set-cookie'])) + reply.textOf('#error, .message'),
        path,
      ).toContain(until);
    }
    await member.post(`${other.path}/bookmarks`, { 'bookmark[private]': '1' });
    expect(await bookmarkIdOf(member.account)).toBeDefined();
    expect((await site.guest().visit(work.path)).text).toContain(work.title);
    await member.visit(work.path);
    await member.submit('Make it members only');
    expect((await site.guest().visit(work.path)).path).toContain('restricted=true');

    const inviting = await (
      await site.logInAs(other.creator)
    ).post(other.path, { _method: 'put', 'work[author_attributes][byline]': member.account.username });
    expect(inviting.textOf('#error')).toContain('cannot be added as a co-creator');
    const asGuest = {
      'comment[comment_content]': 'Hello',
      'comment[name]': 'Me',
      'comment[email]': member.account.email.replace('@', '+x@'),
    };
    expect(
      (await site.guest().post(`${(await given.work({ commenting: 'enable_all' })).path}/comments`, asGuest)).textOf(
        '#error',
      ),
    ).toContain('cannot be used');

    const posted = () => site.query('SELECT id FROM chapters WHERE id IN (?) AND NOT draft', scheduled);
    await site.app.get(Scheduling).postDue();
    expect(await posted()).toEqual([]);
    await site.query('UPDATE users SET suspendedUntil = NOW() - INTERVAL 1 SECOND WHERE id = ?', member.account.id);
    expect((await member.post(`${other.path}/comments`, { 'comment[comment_content]': 'Back again' })).status).toBe(
      302,
    );
    await expect.poll(posted).toHaveLength(2);
  });

  it('lets a suspended member write only by these controllers', () => {
    const excepted = (kind) =>
      [
        ...new Set(
          routes
            .filter(({ method, whenSuspended }) => method !== 'GET' && whenSuspended === kind)
            .map(({ controller }) => controller.name.replace('Controller', '')),
        ),
      ]
        .sort()
        .join(' ');
    expect(excepted('if banned')).toBe('ApiPosting Bulk Creatorships Deletions Departures Orphans SeriesEditing');
    expect(excepted('allowed')).toBe(
      'AccountChanges ApiBookmarks Avoidances Blocklist Bookmarks ChallengeSignUps CommentModeration ExchangeAssignments Face Favourites FeedFollows Gifts HistoryErasing Imports Inbox Language Logins Marks MemberTwoSteps Participants Preferences Prompts Reports Restrictions SavedSearches Schedules Sessions SitePages Skins Subscriptions Tokens Updates',
    );
  });

  it('lets a banned member delete their works and account, and keeps their address out afterwards', async () => {
    const member = await given.reader();
    const work = await given.work({ creator: member.account });
    await discipline(abuse, member.account, 'ban');
    expect((await member.post('/works', REQUIRED_WORK_FIELDS)).text).toContain('banned');
    await member.post(work.path, { _method: 'delete' });
    await member.visit(`${member.account.path}/confirm_delete`);
    await member.submit(member.page.textOf('#main button'), {
      [member.page.$('#main [type=password]').attr('name')]: member.account.password,
    });
    await site.settle();
    const fields = {
      login: unique('back'),
      email: member.account.email.replace('@', '+again@'),
      password: 'long enough',
      password_confirmation: 'long enough',
      age_over_13: 1,
      terms_of_service: 1,
      data_processing: 1,
    };
    const reply = await site
      .guest()
      .post(
        '/users',
        Object.fromEntries(Object.entries(fields).map(([name, value]) => [`user_registration[${name}]`, value])),
      );
    expect([
      reply.headers.location,
      await site.query('SELECT id FROM users WHERE username = ? OR id = ?', fields.login, member.account.id),
    ]).toEqual(['/signup/sent', []]);
  });

  it('offers after a spam ban to delete all that they posted, says how much, and spares shared works', async () => {
    const [spammer, host] = [await given.reader(), await given.work()];
    const [own, shared] = [
      await given.work({ creator: spammer.account }),
      await given.work({ creator: spammer.account }),
    ];
    await given.coCreator(shared);
    const [theirs, another] = [await givenCollection({ owner: spammer }), await givenCollection()];
    const comment = await given.comment(spammer.account, host);
    const reply = await given.comment(host.creator, comment);
    await spammer.post(`${host.path}/bookmarks`, {});
    await spammer.post(`${spammer.account.path}/profile`, { _method: 'put', 'profile[about_me]': 'Cheap watches' });
    expect((await abuse.visit(`/admin/users/${spammer.account.id}/purge`)).textOf('.flash')).toContain(
      'Only a banned account',
    );

    expect((await discipline(abuse, spammer.account, 'spam_ban', { 'measure[note]': '' })).text).toContain(
      '1 work, 1 bookmark and 1 comment',
    );
    expect((await site.guest().visit(own.path)).status).toBe(200);
    await abuse.submit('Yes, delete it all');
    await site.settle();
    const guest = site.guest();
    expect([
      (await guest.visit(own.path)).status,
      (await guest.visit(shared.path)).status,
      await bookmarkIdOf(spammer.account),
    ]).toEqual([404, 200, undefined]);
    expect([(await guest.visit(theirs.path)).status, (await guest.visit(another.path)).status]).toEqual([404, 200]);
    const { text } = await guest.visit(`${host.path}/comments`);
    expect([text.includes(comment.content), text.includes(reply.content)]).toEqual([false, true]);
    expect((await guest.visit(`${spammer.account.path}/profile`)).text).not.toContain('watches');
  });
});

it('lets an admin, and no creator, leave a work with over 75 tags', async () => {
  const work = await given.work();
  const fields = { _method: 'put', 'work[freeform_string]': Array.from({ length: 76 }, () => unique()).join() };
  const author = await site.logInAs(work.creator);
  expect((await author.post(work.path, { ...fields, 'work[takesAnyNumberOfTags]': 1 })).status).toBe(422);
  await abuse.post(`/admin/items/work/${work.id}/edit`, fields);
  expect((await author.visit(work.path)).$('dd.freeform a').length).toBe(76);
});

describe('looking after accounts', () => {
  it('finds an account by its present or past name and address, as far as the role allows', async () => {
    const [member, email, legal] = [await given.reader(), newAddress(), await given.volunteer('legal')];
    const { id, username, path } = member.account;
    await member.post(`${(await given.work()).path}/comments`, { 'comment[comment_content]': 'Hello' });
    await abuse.post(`/admin/users/${id}/email`, { email });
    const finds = async (admin, typed) =>
      (await admin.visit(`/admin/users?q=${encodeURIComponent(typed)}`)).html.includes(`/admin/users/${id}"`);
    for (const typed of [
      username.slice(0, -2).toUpperCase(),
      ` ${email} `,
      member.account.email,
      String(id),
      `${site.url}${path}/works`,
      member.address,
    ])
      expect(await finds(abuse, typed), typed).toBe(true);
    expect([
      await finds(abuse, '%'),
      await finds(legal, member.account.email),
      await finds(await given.volunteer('support'), member.address),
    ]).toEqual([false, false, false]);
    expect((await legal.visit(`/admin/users/${id}`)).html).not.toContain(member.account.email);
    await site.settle();
    expect([(await site.mailTo(member.account)).length, (await site.mailTo({ email })).length]).toEqual([1, 1]);
  });

  it('renames and edits a profile or pseud only for an open case', async () => {
    const [user, wranglers] = [
      await given.user({ roles: ['tag_wrangler'] }),
      await given.admin(['tag_wrangling'] as never),
    ];
    const [pseud, at] = [await given.pseud(user, `user${user.id}`), `/admin/users/${user.id}`];
    const { caseId, casePath } = await report(user.path);
    await abuse.post(casePath, { _method: 'put', state: 'closed' });
    for (const number of ['', '999999999', caseId])
      expect((await abuse.post(`${at}/name`, { case_number: number })).status).toBe(422);
    await abuse.post(casePath, { _method: 'put', state: 'open' });

    await abuse.post(`${at}/profile`, { case_number: caseId, 'profile[title]': 'Tidied' });
    await abuse.post(`${at}/pseuds/${pseud.id}`, { case_number: `#${caseId}`, 'pseud[description]': 'Tidied too' });
    await abuse.visit(`${at}/name?case=${caseId}`);
    expect((await abuse.submit('Yes, rename it')).textsOf('.case-side .entries p:first-child')).toEqual(
      ['rename', 'edit pseud', 'edit profile'].map((action) => expect.stringContaining(action)),
    );
    await site.settle();
    expect((await site.guest().visit(`/users/user${user.id}/profile`)).text).toContain('Tidied');
    expect((await site.guest().visit(`/users/user${user.id}/pseuds`)).text).toContain('Tidied too');
    expect(await subjectsTo(wranglers)).toEqual([`The wrangler ${user.username} is now called user${user.id}`]);
  });

  it('gives each member role only by the admins who may', async () => {
    const [user, doors] = [await given.user({ roles: ['official'] }), await given.volunteer('open_doors')];
    const roles = async () =>
      (await site.query('SELECT role FROM user_roles WHERE userId = ? ORDER BY role', user.id)).map(({ role }) => role);
    await doors.visit(`/admin/users/${user.id}/roles`);
    await doors.submit('Save', { 'roles[archivist]': '1', 'roles[no_resets]': '1' });
    for (const fields of [{ 'roles[official]': '0' }, { 'roles[protected_user]': '1', 'roles[archivist]': '0' }])
      await doors.post(`/admin/users/${user.id}/roles`, fields);
    expect(await roles()).toEqual(['archivist', 'no_resets', 'official']);
    expect((await doors.visit(`/admin/users/${user.id}`)).text).not.toContain('Send a password reset link');
  });

  it('activates, resets, logs out, names next of kin, and shows what the member has', async () => {
    const [member, kin] = [await given.reader({ preferences: { timeZone: 'Asia/Tokyo' } }), await given.user()];
    const [at, draft] = [
      `/admin/users/${member.account.id}`,
      await given.work({ creator: member.account, draft: true }),
    ];
    const comment = await given.comment(kin, await given.work({ creator: member.account }));
    await member.post(`${member.account.path}/blocked/users`, { name: kin.username });
    for (const [page, text] of [
      ['creations', draft.title],
      ['inbox', comment.content],
      ['preferences', 'Asia/Tokyo'],
      ['preferences', kin.username],
    ])
      expect((await abuse.visit(`${at}/${page}`)).text).toContain(text);

    await site.query('UPDATE users SET activatedAt = NULL WHERE id = ?', member.account.id);
    await abuse.visit(`${at}/next_of_kin`);
    await abuse.submit('Save', { kin: kin.username, email: kin.email });
    for (const button of ['Activate', 'Send a password reset link', 'End their logins']) await abuse.submit(button);
    expect(abuse.page.textsOf('.entries b')).toEqual(['Activated', `Next of kin set to ${kin.username}`]);
    await site.settle();
    expect([(await subjectsTo(member.account)).at(-1), (await member.visit('/')).$('body').attr('class')]).toEqual([
      expect.stringContaining('Reset your password'),
      'logged-out',
    ]);
  });
});

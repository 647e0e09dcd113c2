import { load } from 'cheerio';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { TABLE_RULES } from '#archive/leaving';
import { Skins } from '#archive/skins';
import { Zip } from '#text/zip';
import { archivedHtml } from '../support/documents.js';
import { given, searchPath, site, unique } from '../support/index.js';
import { importedBy, storedWork, upload, workIdsOf } from '../support/stored.js';

const query = (text, ...values) => site.db.read.query(text, values);

/** Each column that refers to an account, a pseud, a work or a part of one, by a foreign key or by its name. */
async function references() {
  const columns = await query(`
    SELECT c.TABLE_NAME AS tableName, c.COLUMN_NAME AS name, k.REFERENCED_TABLE_NAME AS target FROM information_schema.COLUMNS c
    LEFT JOIN information_schema.KEY_COLUMN_USAGE k ON (k.TABLE_SCHEMA, k.TABLE_NAME, k.COLUMN_NAME) = (c.TABLE_SCHEMA, c.TABLE_NAME, c.COLUMN_NAME)
      AND k.REFERENCED_TABLE_NAME IS NOT NULL AND k.TABLE_SCHEMA = DATABASE()
    WHERE c.TABLE_SCHEMA = DATABASE()`);
  const kinds = { user: 'account', pseud: 'pseud', work: 'work', chapter: 'work' };
  return columns.flatMap(({ tableName, name, target }) => {
    const noun =
      /^(user|pseud|work|chapter)s$/.exec(target ?? (name === 'id' ? tableName : ''))?.[1] ??
      /(user|pseud|work|chapter)Id$/i.exec(name)?.[1].toLowerCase();
    return noun ? [{ tableName, name, noun, kind: kinds[noun] }] : [];
  });
}

async function tablesHolding(noun, id) {
  const holding = [];
  for (const { tableName, name } of (await references()).filter((column) => column.noun === noun))
    if ((await query(`SELECT 1 FROM ${tableName} WHERE ${name} = ? LIMIT 1`, id)).length > 0)
      holding.push(`${tableName}.${name}`);
  return holding.sort();
}

/** Someone with a row in nearly every table. */
async function busyMember() {
  const creator = await given.user({
    roles: ['tag_wrangler'],
    preferences: { allowGifts: true, allowCoCreation: true },
  });
  const pseud = await given.pseud(creator);
  const skinId = await site.app
    .get(Skins)
    .create(creator, 'work', { title: `By ${creator.username}`, source: `/* ${creator.username} */ p { color: red }` });
  const friend = await given.user({ preferences: { allowCoCreation: true } });
  const links = {
    skinId,
    seriesTitle: unique('Cycle'),
    recipients: 'An aunt',
    coCreators: friend.username,
    pseudIds: [pseud.id],
  };
  const work = await given.work({
    creator,
    chapters: [{ content: 'The first wording.' }, { draft: true, content: 'A chapter in draft.' }],
    links,
  });
  const [draft, shared] = [await given.work({ creator, draft: true }), await given.work()];
  const cites = await given.work({
    links: { citedUrl: work.path, recipients: pseud.byline, coCreators: creator.username },
  });
  await query('INSERT INTO creatorships VALUES (?)', [shared.id, pseud.id, creator.id]);

  const visitor = await site.logInAs(creator);
  await visitor.post(work.chapters[0].path, { _method: 'put', 'chapter[content]': 'The second wording.' });
  await visitor.post(`${work.chapters[1].path}/schedule`, { _method: 'put', 'schedule[time]': '2098-01-01 10:00' });
  await visitor.post(`${creator.path}/profile`, { _method: 'put', 'profile[about_me]': 'I keep bees.' });
  await visitor.post(`/tags/${work.fandoms}/favourite`);
  await visitor.post(`/tags/${work.fandoms}/comments`, { 'comment[comment_content]': 'A word on this tag.' });
  await visitor.visit(`${pseud.path}/edit`);
  await visitor.upload('Save', [
    [
      'pseud[icon]',
      'a.png',
      await sharp({ create: { width: 9, height: 9, channels: 3, background: 'red' } })
        .png()
        .toBuffer(),
    ],
  ]);
  await site.settle();
  return { creator, pseud, friend, work, draft, shared, cites, visitor };
}

it('has a rule for deletion, orphaning and export for every table that refers to an account, a pseud or a work', async () => {
  const columns = await references();
  expect(columns.length).toBeGreaterThan(40);
  const lacking = columns.filter(({ tableName, kind }) => {
    const rule = TABLE_RULES[tableName];
    return !(rule?.deletion[kind] && rule.orphaning && rule.export);
  });
  expect(lacking).toEqual([]);
});

describe('deleting a work', () => {
  it('mails each creator a copy that imports back whole, and then leaves only the citation of it', async () => {
    const { work, visitor, creator } = await busyMember();
    const colleague = await given.coCreator(work);
    const before = await storedWork(work.id);
    await visitor.visit(`${work.path}/confirm_delete`);
    await visitor.submit('Yes, delete it');
    await site.settle();
    expect(await tablesHolding('work', work.id)).toEqual(['citations.citedWorkId']);

    for (const user of [creator, colleague]) {
      const copies = (await site.mailTo(user)).filter(({ subject }) => subject.includes('has been deleted'));
      expect(copies.map(({ attachments }) => attachments.map(({ filename }) => filename))).toEqual([
        [`${work.title}.html`, `${work.title}.txt`],
      ]);
      expect(String(copies[0].attachments[1].content)).toMatch(/The second wording\.[^<]*A chapter in draft\./);
    }
    const [
      {
        attachments: [html],
      },
    ] = await site.mailTo(colleague);
    expect((await importedBy(await given.user(), [[html.filename, html.content]])).works).toEqual([before]);
  });

  it('mails a long work in parts, which import back as one with its draft still a draft', async () => {
    const long = { content: '語'.repeat(400_000) };
    const work = await given.work({ summary: 'Said once.', chapters: [{}, long, long, long, { draft: true }] });
    const author = await site.logInAs(work.creator);
    await author.post(`${work.path}/chapters/update_positions`, { [`positions[${work.chapters[4].id}]`]: 1 });
    const before = await storedWork(work.id);
    await author.post(work.path, { _method: 'delete' });
    await site.settle();
    const files = (await site.mailTo(work.creator)).map(({ attachments: [html] }) => [html.filename, html.content]);
    await upload(author, files, { as_chapters: 1 });
    await author.submit('Import and post');
    const after = await storedWork((await workIdsOf(work.creator))[0]);
    const outline = ({ summary, chapters }) => [
      summary,
      ...chapters.map((chapter) => [chapter.draft, chapter.summary, chapter.content.length]),
    ];
    expect([files.length, outline(after)]).toEqual([2, outline(before)]);
  });

  it('mails nothing for a draft', async () => {
    const draft = await given.work({ draft: true });
    await (await site.logInAs(draft.creator)).post(draft.path, { _method: 'delete' });
    await site.settle();
    expect([await site.mailTo(draft.creator), await tablesHolding('work', draft.id)]).toEqual([[], []]);
  });
});

describe('orphaning', () => {
  async function orphan(visitor, scope, values = {}) {
    await visitor.visit(`/orphans/new?${scope}`);
    await visitor.submit('Yes, orphan for good', values);
    await site.settle();
  }

  it('leaves the work, its series and its look, with no trace of its creator but for abuse staff', async () => {
    const { work, visitor, creator, pseud, friend } = await busyMember();
    await site.guest().visit(work.path);
    await orphan(visitor, `work_id=${work.id}`);

    for (const path of [
      work.chapters[0].path,
      work.seriesPath,
      `/downloads/${work.id}/a.html`,
      searchPath(work.title),
    ]) {
      const { html } = await site.guest().visit(path);
      expect(
        [html.includes('orphan_account'), html.includes(creator.username), html.includes(pseud.name)],
        path,
      ).toEqual([true, false, false]);
    }
    expect((await storedWork(work.id)).skin).toBe('#workskin p{color:red}');
    expect((await visitor.visit(searchPath(`${work.title} ${creator.username}`))).listed).toEqual([]);
    expect((await visitor.visit(`${work.path}/edit`)).path).toBe('/');
    expect((await (await site.logInAs(friend)).visit(`${friend.path}/creatorships`)).text).toContain(
      'No invitation is waiting',
    );
    expect(
      await query(
        'SELECT id FROM chapter_revisions WHERE workId = ? UNION SELECT id FROM chapters WHERE workId = ? AND postAt IS NOT NULL',
        work.id,
        work.id,
      ),
    ).toEqual([]);

    const [abuse, support] = [
      await site.logInAsAdmin(await given.admin(['policy_and_abuse'])),
      await site.logInAsAdmin(await given.admin(['support'])),
    ];
    expect([
      (await abuse.visit(work.path)).text.includes(creator.username),
      (await support.visit(work.path)).text.includes(creator.username),
    ]).toEqual([true, false]);
    await query('UPDATE orphanings SET createdAt = NOW() - INTERVAL 73 HOUR WHERE workId = ?', work.id);
    expect((await abuse.visit(work.path)).text).not.toContain(creator.username);
  });

  it('takes the comments that its creator left on it under any of their pseuds', async () => {
    const work = await given.work();
    const [visitor, pseud] = [await site.logInAs(work.creator), await given.pseud(work.creator)];
    await visitor.post(`${work.path}/comments`, {
      'comment[comment_content]': 'Thank you all.',
      'comment[pseud_id]': pseud.id,
    });
    expect((await visitor.visit(`${work.path}/comments`)).text).toContain(pseud.name);
    await orphan(visitor, `work_id=${work.id}`);
    const { html } = await site.guest().visit(`${work.path}/comments`);
    expect(['Thank you all.', pseud.name, work.creator.username].map((text) => html.includes(text))).toEqual([
      true,
      false,
      false,
    ]);
  });

  it('of a pseud can keep its name, and leaves the account’s other works and its share of the series', async () => {
    const creator = await given.user();
    const pseud = await given.pseud(creator);
    const gone = await given.work({ creator, links: { pseudIds: [pseud.id], seriesTitle: 'Tides' } });
    const kept = await given.work({ creator, links: { seriesTitle: 'Tides' } });
    await orphan(await site.logInAs(creator), `pseud_id=${pseud.id}`, { use_default: false });
    expect((await site.guest().visit(gone.seriesPath)).textsOf('dl.series [rel=author]')).toEqual([
      `${pseud.name} (orphan_account)`,
      creator.username,
    ]);
    expect([await workIdsOf(creator), (await site.guest().visit(searchPath(pseud.name, 'creators'))).listed]).toEqual([
      [kept.id],
      [gone.id],
    ]);
  });

  it.each(['series', 'user'])(
    'of a %s takes its posted works and not its drafts, and erases where they were imported from',
    async (kind) => {
      const creator = await given.user();
      const { visitor } = await importedBy(creator, [['a.html', archivedHtml({ title: 'Moved', series: 'Tides' })]]);
      const draft = await given.work({ creator, draft: true, links: { seriesTitle: 'Tides' } });
      expect(await tablesHolding('user', creator.id)).toContain('import_sources.userId');
      await orphan(visitor, kind === 'series' ? `series_id=${draft.seriesId}` : `user_id=${creator.id}`);
      expect([
        await workIdsOf(creator),
        (await site.guest().visit(draft.seriesPath)).textOf('dl.series [rel=author]'),
      ]).toEqual([[draft.id], 'orphan_account']);
      expect(await tablesHolding('user', creator.id)).not.toContain('import_sources.userId');
    },
  );

  it('is refused for what is someone else’s, and nobody can get into the orphan account', async () => {
    const work = await given.work({ links: { seriesTitle: 'Tides' } });
    const stranger = await site.logInAs((await given.work()).creator);
    for (const scope of [{ work_id: work.id }, { series_id: work.seriesId }, { user_id: work.creator.id }, {}])
      expect((await stranger.post('/orphans', scope)).headers.location).toBe('/');
    await orphan(await site.logInAs(work.creator), `work_id=${work.id}`);
    expect(
      (await site.guest().post('/users/login', { 'user[login]': 'orphan_account', 'user[password]': '' })).status,
    ).toBe(422);
  });
});

it.each([
  ['delete', 'leave', 404, []],
  ['orphan', 'orphan', 200, ['orphan_account']],
])('deletes an account, told to %s its own works and %s the shared', async (sole, coauthor, status, heirs) => {
  const { creator, pseud, work, draft, shared, visitor } = await busyMember();
  await upload(visitor, [['waiting.txt', 'This has not been confirmed.']]);
  await visitor.visit(`${creator.path}/confirm_delete`);
  expect(
    (await visitor.submit('Delete my account for good', { password_check: creator.password })).textOf('#error'),
  ).toContain('Choose what is to become');
  expect(
    (
      await visitor.submit('Delete my account for good', {
        sole_author: sole,
        coauthor,
        password_check: 'a wrong guess',
      })
    ).status,
  ).toBe(422);
  expect(
    (await visitor.submit('Delete my account for good', { password_check: creator.password })).$('body').attr('class'),
  ).toBe('logged-out');
  expect([(await visitor.visit(work.path)).status, (await visitor.visit(creator.path)).status]).toEqual([status, 404]);

  await site.settle();
  expect(await tablesHolding('user', creator.id)).toEqual(sole === 'orphan' ? ['orphanings.userId'] : []);
  expect([await tablesHolding('pseud', pseud.id), await tablesHolding('work', draft.id)]).toEqual([[], []]);
  expect((await visitor.visit(shared.path)).textsOf('h3.byline a')).toEqual([...heirs, shared.creator.username]);
  expect((await site.mailTo(creator)).filter(({ attachments }) => attachments.length > 0)).toHaveLength(
    sole === 'delete' ? 1 : 0,
  );
  const wrangler = await site.logInAs(await given.user({ roles: ['tag_wrangler'] }));
  if (sole === 'orphan')
    expect((await wrangler.visit(`/tags/${work.fandoms}/comments`)).text).toMatch(
      /Account Deleted.*A word on this tag/,
    );
});

it('deletes an account, leaving a shared draft to its co-creator and an orphaned work under its pseud’s name', async () => {
  const visitor = await given.reader();
  const { account: creator } = visitor;
  const [work, draft] = [await given.work({ creator }), await given.work({ creator, draft: true })];
  const colleague = await given.coCreator(draft);
  await visitor.visit(`${creator.path}/confirm_delete`);
  await visitor.submit('Delete my account for good', {
    sole_author: 'orphan_keeping_pseud',
    password_check: creator.password,
  });
  await site.settle();
  expect((await visitor.visit(work.path)).textOf('h3.byline')).toBe(`${creator.username} (orphan_account)`);
  expect((await (await site.logInAs(colleague)).visit(draft.path)).textOf('h3.byline')).toBe(colleague.username);
});

it('deletes a pseud with its own bookmarks, and none of the account’s others', async () => {
  const [visitor, gone, kept] = [await given.reader(), await given.work(), await given.work()];
  const pseud = await given.pseud(visitor.account);
  await visitor.post(`${gone.path}/bookmarks`, { 'bookmark[pseud_id]': pseud.id });
  await visitor.post(`${kept.path}/bookmarks`);
  const bookmarked = async () =>
    (await query('SELECT workId FROM bookmarks WHERE userId = ?', visitor.account.id)).map(({ workId }) => workId);
  expect(await bookmarked()).toHaveLength(2);
  await visitor.post(pseud.path, { _method: 'delete', bookmarks_action: 'delete_bookmarks' });
  await site.settle();
  expect(await bookmarked()).toEqual([kept.id]);
});

it('exports all that a member has made and none of their secrets, in a ZIP that a browser can read and that imports back', async () => {
  const { creator, work, draft, shared, visitor } = await busyMember();
  expect((await (await site.logInAs(shared.creator)).visit(`${creator.path}/export.zip`)).path).toBe('/');
  await visitor.visit(`${creator.path}/export`);
  const { bytes } = await visitor.click('Download everything');
  const zip = await Zip.open(bytes);
  const files = Object.fromEntries(
    await Promise.all(zip.names.map(async (name) => [name, String(await zip.read(name))])),
  );

  const $ = load(files['index.html']);
  const linked = [...$('a, img')].map(({ attribs }) => attribs.href ?? attribs.src);
  expect([...new Set([...linked, 'index.html'])].sort()).toEqual(zip.names.sort());
  const all = Object.values(files).join();
  for (const text of [
    'The first wording.',
    'A chapter in draft.',
    draft.content,
    'I keep bees.',
    'A word on this tag.',
    'color: red',
    creator.email,
  ])
    expect(all).toContain(text);
  for (const secret of ['$argon2', 'tokenHash', shared.creator.email]) expect(all).not.toContain(secret);

  const { works } = await importedBy(await given.user(), [['everything.zip', bytes]]);
  expect(works).toEqual(await Promise.all([work, draft, shared].map(({ id }) => storedWork(id))));
});

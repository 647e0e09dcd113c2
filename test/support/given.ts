import { randomBytes } from 'node:crypto';
import { AdminAccounts } from '#archive/admins';
import { Comments } from '#archive/comments';
import { ChapterPosting, PostingFields, WorkPosting } from '#archive/posting';
import { Preferences, Pseud, Pseuds, Registration } from '#archive/users';
import { Works } from '#archive/works';
import { TagTallies } from '#archive/wrangling';
import { site } from './site.js';

/** A word that no other test uses. */
export function unique(prefix = 'x') {
  return prefix + randomBytes(6).toString('hex');
}

/** As the worker would leave it a moment after the posting, so that pages do not change under a test that has not settled. */
async function newFandom() {
  const name = unique('Fandom');
  const row = [name, name, name.toLowerCase(), 'fandom', true, true];
  await site.db.read.query('INSERT INTO tags (name, sortName, nameKey, type, canonical, provisional) VALUES (?)', [
    row,
  ]);
  return name;
}

/** Records for a test to start from, made through the same verbs as the forms use. */
export const given = {
  async user({ roles = [] as never[], preferences = null } = {}) {
    const username = unique('user');
    const account = { username, email: `${username}@example.com`, password: unique('password') };
    const member = await site.app.get(Registration).createActivated(account, roles);
    if (preferences) await site.app.get(Preferences).update(member, preferences);
    return { ...account, ...member, path: `/users/${username}` };
  },

  async pseud(user, name = unique('Pen ')) {
    await site.app
      .get(Pseuds)
      .save(user, { name, description: '', isDefault: false, iconAlt: '', iconComment: '', removeIcon: false });
    const { id } = await site.db.read.findOneByOrFail(Pseud, { userId: user.id, name });
    return {
      id,
      name,
      byline: `${name} (${user.username})`,
      path: `/users/${user.username}/pseuds/${encodeURIComponent(name)}`,
    };
  },

  async admin(roles = []) {
    const name = unique('admin');
    const account = { name, email: `${name}@example.com`, password: unique('password') };
    await site.app.get(AdminAccounts).create(account, roles);
    return account;
  },

  /** A new admin, logged in, with their account as `account`. */
  async volunteer(...roles) {
    const account = await given.admin(roles as never[]);
    return Object.assign(await site.logInAsAdmin(account), { account });
  },

  /** They hold for the whole site, so a test puts them back when it is done. */
  async settings(values) {
    const fields = Object.entries(values).map(([name, value]) => [`admin_setting[${name}]`, value]);
    const admin = await site.logInAsAdmin(await given.admin(['superadmin']));
    await admin.post('/admin/settings', { _method: 'put', ...Object.fromEntries(fields) });
  },

  /** A posted, one-chapter, general work, unless told otherwise. `chapters` is a number, or a list of their fields. */
  async work({ creator = null, draft = false, chapters = 1, links = {}, ...input } = {}) {
    const member = creator ?? (await given.user());
    const [first, ...rest] = (Array.isArray(chapters) ? chapters : Array.from({ length: chapters }, () => ({}))).map(
      (chapter) => ({
        content: `Some words: ${unique('text')}`,
        ...chapter,
      }),
    );
    const details = {
      title: unique('Title'),
      language: 'en',
      rating: 'General Audiences',
      warnings: ['No Archive Warnings Apply'],
      fandoms: input.fandoms ?? (await newFandom()),
      expectedChapters: String(rest.length + 1),
      chapterTitle: first.title,
      content: first.content,
      ...input,
    };

    const fields = site.app.get(PostingFields);
    const id = await site.app.get(WorkPosting).create(member, fields.work(details), { post: !draft, links });
    for (const chapter of rest)
      await site.app.get(ChapterPosting).add(member, id, fields.chapter(chapter), { post: !draft && !chapter.draft });
    const rows = await site.db.read.query('SELECT id FROM chapters WHERE workId = ? ORDER BY position', [id]);
    const [part] = await site.db.read.query('SELECT seriesId FROM series_works WHERE workId = ?', [id]);
    const path = `/works/${id}`;
    return {
      ...details,
      id,
      path,
      seriesId: part?.seriesId,
      seriesPath: `/series/${part?.seriesId}`,
      creator: member,
      chapters: [first, ...rest].map((chapter, index) => ({
        ...chapter,
        id: rows[index].id,
        path: `${path}/chapters/${rows[index].id}`,
      })),
    };
  },

  /** Many works with one work's tags and creators, for lists. They have no chapters. */
  async copiesOf({ id }, count) {
    const columns = `title, summary, notes, endNotes, cleanerVersion, language, commenting, commentsModerated, backdated, draft`;
    await site.db.transaction(async (tx) => {
      const rows = await tx.query(
        `INSERT INTO works (${columns}, revisedAt) SELECT ${columns}, '2001-01-01' FROM works, seq_1_to_${count} WHERE id = ? RETURNING id`,
        [id],
      );
      const ids = rows.map((row) => row.id);
      await tx.query(
        'INSERT INTO taggings SELECT w.id, tagId, position FROM works w, taggings WHERE w.id IN (?) AND workId = ?',
        [ids, id],
      );
      await tx.query(
        'INSERT INTO creatorships SELECT w.id, pseudId, userId FROM works w, creatorships WHERE w.id IN (?) AND workId = ?',
        [ids, id],
      );
      await site.app.get(TagTallies).update(tx, ids);
      await site.app.get(Works).refresh(tx, ids);
    });
  },

  /** By a member, or with null by a guest. `on` is a work, a chapter or another comment. */
  async comment(writer, on, content = unique('Words ')) {
    const [, workId, chapterId] = /^\/works\/(\d+)(?:\/chapters\/(\d+))?/.exec(on.path)?.map(Number) ?? [];
    const guest = { guestName: unique('Guest'), guestEmail: `${unique()}@example.com` };
    const { id } = await site.app
      .get(Comments)
      .post(writer, workId ? { workId, chapterId } : { parentId: on.id }, { content, ...guest });
    return { id, content, path: `/comments/${id}`, selector: `#comment_${id}`, email: guest.guestEmail };
  },

  /** The ids of many bare accounts, with no pseuds. */
  async accounts(count) {
    const rows = await site.db.read.query(
      `INSERT INTO users (username, email, passwordHash, activatedAt)
      SELECT CONCAT(name, seq), CONCAT(name, seq, '@example.com'), '', NOW() FROM (SELECT ? AS name) given, seq_1_to_${count} RETURNING id`,
      [unique('many')],
    );
    return rows.map(({ id }) => id);
  },

  /** A new member, logged in, with their account as `account`. */
  async reader(options = {}) {
    const account = await given.user(options);
    return Object.assign(await site.logInAs(account), { account });
  },

  /** Hidden, anonymous or unrevealed. */
  states: (work, states) => site.db.transaction((tx) => site.app.get(Works).setStates(tx, work.id, states)),

  pass: (work, user, reason) =>
    site.db.transaction((tx) => site.app.get(Works).grantPass(tx, work.id, user.id, reason)),

  async coCreator(work) {
    const user = await given.user();
    const works = site.app.get(Works);
    await site.db.transaction((tx) =>
      works.change(tx, work.id, async (locked) =>
        works.credit(tx, locked, await tx.findBy(Pseud, { userId: user.id })),
      ),
    );
    return user;
  },
};

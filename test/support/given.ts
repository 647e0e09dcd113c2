import { randomBytes } from 'node:crypto';
import { ChapterPosting, PostingFields, WorkPosting } from '#archive/posting';
import { Pseud, Registration } from '#archive/users';
import { Works } from '#archive/works';
import { site } from './site.js';

/** A word that no other test uses. */
export function unique(prefix = 'x') {
  return prefix + randomBytes(6).toString('hex');
}

/** Records for a test to start from, made through the same verbs as the forms use. */
export const given = {
  async user({ roles = [] as never[] } = {}) {
    const username = unique('user');
    const account = { username, email: `${username}@example.com`, password: unique('password') };
    return { ...account, ...(await site.app.get(Registration).createActivated(account, roles)) };
  },

  /** A posted, one-chapter, general work, unless told otherwise. `chapters` is a number, or a list of their fields. */
  async work({ creator = null, draft = false, chapters = 1, ...input } = {}) {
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
      fandoms: unique('Fandom'),
      expectedChapters: String(rest.length + 1),
      chapterTitle: first.title,
      content: first.content,
      ...input,
    };

    const fields = site.app.get(PostingFields);
    const id = await site.app.get(WorkPosting).create(member, fields.work(details), { post: !draft });
    for (const chapter of rest)
      await site.app.get(ChapterPosting).add(member, id, fields.chapter(chapter), { post: !draft && !chapter.draft });
    const rows = await site.db.read.query('SELECT id FROM chapters WHERE workId = ? ORDER BY position', [id]);
    const path = `/works/${id}`;
    return {
      ...details,
      id,
      path,
      creator: member,
      chapters: [first, ...rest].map((chapter, index) => ({
        ...chapter,
        id: rows[index].id,
        path: `${path}/chapters/${rows[index].id}`,
      })),
    };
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

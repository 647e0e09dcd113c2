import { site } from './site.js';

const rows = (query, ...values) => site.db.read.query(query, values);

/** All that an author wrote or chose for a work, with no ids, so that two can be compared. */
export async function storedWork(id) {
  const [work] = await rows(
    `SELECT w.title, summary, notes, endNotes, language, restricted, draft, expectedChapters, wordCount, css AS skin
     FROM works w LEFT JOIN skins s ON s.id = w.skinId WHERE w.id = ?`,
    id,
  );
  const tags = await rows('SELECT type, name FROM taggings JOIN tags t ON t.id = tagId WHERE workId = ?', id);
  const chapters = await rows(
    `SELECT title, draft, DATE_FORMAT(publishedAt, '%Y-%m-%d') AS day, content, summary, notes, endNotes
     FROM chapters c JOIN chapter_texts ON chapterId = c.id WHERE workId = ? ORDER BY position`,
    id,
  );
  return {
    ...work,
    tags: tags.map(({ type, name }) => `${type}: ${name}`).sort(),
    chapters: chapters.map((row) => ({ ...row })),
  };
}

export async function workIdsOf(user) {
  const found = await rows(
    'SELECT DISTINCT w.id FROM creatorships JOIN works w ON w.id = workId WHERE userId = ? AND NOT deleted ORDER BY w.id',
    user.id,
  );
  return found.map(({ id }) => id);
}

/** Uploads files, each `[name, content]`, and stops at the preview. */
export async function upload(visitor, files, values = {}) {
  await visitor.visit('/works/import');
  return visitor.upload(
    'Upload and preview',
    files.map((file) => ['files[]', ...file]),
    values,
  );
}

/** Has a new member import the files and post them. */
export async function importedBy(user, files, values = {}) {
  const visitor = await site.logInAs(user);
  const preview = await upload(visitor, files);
  if (preview.status !== 200) throw new Error(preview.textOf('.flash.error'));
  await visitor.submit('Import and post', values);
  return { visitor, preview, works: await Promise.all((await workIdsOf(user)).map(storedWork)) };
}

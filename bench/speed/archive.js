import { createHash, randomUUID } from 'node:crypto';
import { escapeTagName } from '#text';
import { SITE } from '../support.js';

export const GUEST = { cookie: 'view_adult=true' };
const MEMBERS = 500;

/** What the requests are drawn from. Works and tags are in order of popularity. */
export async function surveyArchive(db) {
  const works = await db.query(`SET STATEMENT max_statement_time = 600 FOR
    SELECT w.id, w.restricted, w.expectedChapters <=> 1 AS isOneShot, u.username,
      (SELECT GROUP_CONCAT(id) FROM chapters WHERE workId = w.id AND NOT draft) AS chapterIds
    FROM works w JOIN work_counters n ON n.workId = w.id JOIN creatorships cr ON cr.workId = w.id JOIN users u ON u.id = cr.userId
    WHERE u.username LIKE 'seed%' ORDER BY n.hits DIV 1000 DESC, w.id`);
  const tags = await db.query(`SET STATEMENT max_statement_time = 600 FOR
    SELECT t.name, t.type, n.works FROM tags t JOIN tag_counts n ON n.tagId = t.id
    WHERE t.canonical AND t.type <> 'media' AND n.works > 0 ORDER BY n.works DESC, t.id`);
  const [chapter] = await db.query(`
    SELECT c.id, c.workId FROM chapters c JOIN works w ON w.id = c.workId
    WHERE c.wordCount BETWEEN 3950 AND 4050 AND c.position = 2 AND w.postedChapters BETWEEN 3 AND 10 AND w.language = 'en' AND NOT w.restricted
    ORDER BY c.id LIMIT 1`);
  return {
    works,
    tags: tags.map((tag) => ({ ...tag, path: `/tags/${encodeURIComponent(escapeTagName(tag.name))}/works` })),
    chapter: {
      workId: chapter.workId,
      path: `/works/${chapter.workId}/chapters/${chapter.id}`,
      text: `data-chapter="${chapter.id}"`,
    },
    members: await loggedInMembers(db),
  };
}

/** Seeded authors have no password that anyone knows, so their logins are written straight into the table. */
async function loggedInMembers(db) {
  const authors = await db.query(`
    SELECT u.id, u.username, (SELECT MAX(workId) FROM creatorships WHERE userId = u.id) AS workId
    FROM users u WHERE u.username LIKE 'seed%' HAVING workId IS NOT NULL ORDER BY u.id LIMIT ${MEMBERS}`);
  const members = [];
  for (const author of authors) {
    const secret = randomUUID();
    await db.query('INSERT INTO sessions (tokenHash, userId, expiresAt) VALUES (?, ?, NOW() + INTERVAL 1 DAY)', [
      createHash('sha256').update(secret).digest(),
      author.id,
    ]);
    const cookie = `${GUEST.cookie}; keepsake_session=${secret}`;
    const { token } = await (await fetch(`${SITE}/token_dispenser.json`, { headers: { cookie } })).json();
    members.push({ ...author, cookie, token });
  }
  return members;
}

import { seriesIsListedFor } from '#archive/series';
import { LISTED_FOR_MEMBERS } from '#archive/works';
import { Sql, sql } from '#platform/database';
import { BOOKMARKS_GO, FOR_THE_WORKER, STAYS, type TableRule, byUser, byWork, ownRows, toHeir } from './table-rule.js';

/** A work's title, if the member could see it in a list. */
const titleOf = (workId: Sql): Sql =>
  sql`(SELECT w.title FROM works w WHERE w.id = ${workId} AND ${LISTED_FOR_MEMBERS})`;

/** What readers leave. */
export const FEEDBACK_RULES: Record<string, TableRule> = {
  comments: {
    deletion: {
      work: byWork(sql`comments`),
      pseud: toHeir(sql`comments`),
      account: (userId) => [
        sql`UPDATE comments SET userId = NULL, pseudId = NULL, fingerprint = NULL WHERE userId = ${userId}`,
      ],
    },
    orphaning: 'Orphaning moves the creator’s own, with their credit.',
    export: (userId) => sql`
      SELECT id, workId, ${titleOf(sql`workId`)} AS work, chapterId, (SELECT name FROM tags WHERE id = tagId) AS tag, parentId, pseudId, content, createdAt, editedAt
      FROM comments WHERE userId = ${userId}`,
  },
  inbox_entries: {
    deletion: { account: byUser(sql`inbox_entries`) },
    // They would tie the work to its former creator. Replies to comments that are still someone's own stay.
    orphaning: (workId) => [
      sql`DELETE FROM inbox_entries WHERE userId NOT IN (SELECT userId FROM creatorships WHERE workId = ${workId}) AND commentId IN (
        SELECT c.id FROM comments c LEFT JOIN comments parent ON parent.id = c.parentId
        WHERE c.workId = ${workId} AND NOT parent.userId <=> inbox_entries.userId)
        AND userId IN (SELECT userId FROM orphanings WHERE workId = ${workId})`,
    ],
    export: ownRows(sql`inbox_entries`),
  },
  kudos: {
    deletion: { work: byWork(sql`kudos`), account: 'Kudos makes them guests’.' },
    orphaning: STAYS,
    export: (userId) =>
      sql`SELECT workId, ${titleOf(sql`workId`)} AS work, createdAt FROM kudos WHERE userId = ${userId}`,
  },
  bookmarks: {
    deletion: { work: 'They stay, and say that it has gone.', pseud: BOOKMARKS_GO, account: BOOKMARKS_GO },
    orphaning: STAYS,
    export: (userId) => sql`
      SELECT b.id, b.pseudId, b.workId, b.seriesId, x.url, x.author, x.summary, COALESCE(${titleOf(sql`b.workId`)}, x.title,
          (SELECT s.title FROM series s WHERE s.id = b.seriesId AND ${seriesIsListedFor({ id: userId, username: '' })})) AS title,
        b.notes, b.isPrivate, b.isRec, b.createdAt,
        (SELECT GROUP_CONCAT(t.name ORDER BY bt.position SEPARATOR ', ') FROM bookmark_taggings bt JOIN tags t ON t.id = bt.tagId WHERE bt.bookmarkId = b.id) AS tags
      FROM bookmarks b LEFT JOIN external_works x ON x.id = b.externalId WHERE b.userId = ${userId}`,
  },
  readings: {
    deletion: { work: 'They stay, and say that it has gone.', account: byUser(sql`readings`) },
    orphaning: STAYS,
    export: (userId) => sql`SELECT r.*, ${titleOf(sql`r.workId`)} AS work FROM readings r WHERE r.userId = ${userId}`,
  },
  subscriptions: {
    deletion: {
      work: byWork(sql`subscriptions`),
      account: (userId) => [sql`DELETE FROM subscriptions WHERE creatorUserId = ${userId}`],
    },
    orphaning: STAYS,
    export: (userId) => sql`
      SELECT workId, ${titleOf(sql`workId`)} AS work, seriesId, (SELECT username FROM users WHERE id = creatorUserId) AS creator, createdAt
      FROM subscriptions WHERE userId = ${userId}`,
  },
  releases: { deletion: { work: byWork(sql`releases`) }, orphaning: 'Orphaning drops them.', export: FOR_THE_WORKER },
  figure_changes: { deletion: { work: byWork(sql`figure_changes`) }, orphaning: STAYS, export: FOR_THE_WORKER },
  saved_searches: {
    deletion: { account: byUser(sql`saved_searches`) },
    orphaning: STAYS,
    export: (userId) =>
      sql`SELECT name, (SELECT t.name FROM tags t WHERE t.id = tagId) AS tag, criteria FROM saved_searches WHERE userId = ${userId}`,
  },
  blocklist_entries: {
    deletion: { work: byWork(sql`blocklist_entries`), account: byUser(sql`blocklist_entries`) },
    orphaning: STAYS,
    export: (userId) =>
      sql`SELECT (SELECT name FROM tags WHERE id = tagId) AS tag, language, workId FROM blocklist_entries WHERE userId = ${userId}`,
  },
  avoidances: {
    deletion: {
      account: (userId) => [
        ...byUser(sql`avoidances`)(userId),
        sql`DELETE FROM avoidances WHERE otherUserId = ${userId}`,
      ],
    },
    orphaning: STAYS,
    export: (userId) =>
      sql`SELECT av.kind, u.username FROM avoidances av JOIN users u ON u.id = av.otherUserId WHERE av.userId = ${userId}`,
  },
};

import { ORPHAN_ACCOUNT } from '#archive/users';
import { sql } from '#platform/database';
import { COLLECTION_RULES } from './collection-rules.js';
import { FEED_RULES } from './feed-rules.js';
import { FEEDBACK_RULES } from './feedback-rules.js';
import { MODERATION_RULES } from './moderation-rules.js';
import {
  byUser,
  byWork,
  CASCADES,
  CREDITS_MOVE,
  FOR_THE_WORKER,
  IN_THE_WORKS,
  ownRows,
  rowsOfWorks,
  SECRET,
  seriesOf,
  STAYS,
  type TableRule,
  tagsOfAccount,
  toHeir,
  worksOf,
} from './table-rule.js';

export const TABLE_RULES: Record<string, TableRule> = {
  ...FEEDBACK_RULES,
  ...MODERATION_RULES,
  ...COLLECTION_RULES,
  ...FEED_RULES,
  chapter_revisions: {
    deletion: { work: byWork(sql`chapter_revisions`) },
    orphaning: byWork(sql`chapter_revisions`),
    export: 'They are in the pages under earlier-versions/.',
    batchSize: 10,
  },
  creator_invitations: {
    deletion: {
      work: byWork(sql`creator_invitations`),
      pseud: toHeir(sql`creator_invitations`),
      account: byUser(sql`creator_invitations`),
    },
    orphaning: 'Orphaning withdraws them, unless the work has another creator.',
    export: ownRows(sql`creator_invitations`),
  },
  chapter_creatorships: {
    deletion: { work: CASCADES, pseud: CREDITS_MOVE },
    orphaning: CREDITS_MOVE,
    export: rowsOfWorks(sql`chapter_creatorships`),
  },
  chapter_texts: { deletion: { work: CASCADES }, orphaning: STAYS, export: IN_THE_WORKS },
  chapters: {
    deletion: { work: byWork(sql`chapters`) },
    orphaning: 'Orphaning cancels their schedules, unless the work has another creator.',
    export: rowsOfWorks(sql`chapters`),
    batchSize: 10,
  },
  taggings: {
    deletion: { work: byWork(sql`taggings`) },
    orphaning: STAYS,
    export: (userId) =>
      sql`SELECT tg.workId, t.type, t.name FROM taggings tg JOIN tags t ON t.id = tg.tagId WHERE tg.workId IN ${worksOf(userId)} ORDER BY tg.workId, tg.position`,
  },
  gifts: {
    deletion: { work: byWork(sql`gifts`), pseud: toHeir(sql`gifts`), account: byUser(sql`gifts`) },
    orphaning: STAYS,
    // A gift that has not been announced is still a surprise.
    export: (userId) => sql`
      SELECT * FROM gifts WHERE workId IN ${worksOf(userId)}
      UNION SELECT g.* FROM gifts g JOIN works w ON w.id = g.workId WHERE g.userId = ${userId} AND NOT (w.draft OR w.hidden OR w.unrevealed OR w.deleted)`,
  },
  citations: { deletion: { work: byWork(sql`citations`) }, orphaning: STAYS, export: rowsOfWorks(sql`citations`) },
  import_sources: {
    deletion: {
      work: byWork(sql`import_sources`),
      account: (userId) => [
        sql`UPDATE import_sources SET userId = (SELECT id FROM users WHERE username = ${ORPHAN_ACCOUNT}) WHERE userId = ${userId} AND isPublic`,
        ...byUser(sql`import_sources`)(userId),
      ],
    },
    orphaning: (workId) => [sql`DELETE FROM import_sources WHERE workId = ${workId} AND NOT isPublic`],
    export: (userId) => sql`SELECT workId, url, isPublic FROM import_sources WHERE userId = ${userId}`,
  },
  staged_works: {
    deletion: { work: 'StagedWorks removes the row first.', account: 'StagedWorks discards them.' },
    orphaning: 'They have no creators yet.',
    export: 'They are uploads that have not been imported, and that last a day.',
  },
  work_passes: {
    deletion: { work: byWork(sql`work_passes`), account: byUser(sql`work_passes`) },
    orphaning: 'They go with their invitations.',
    export: 'They follow from the invitations.',
  },
  work_counters: { deletion: { work: CASCADES }, orphaning: STAYS, export: rowsOfWorks(sql`work_counters`) },
  work_daily_counts: {
    deletion: { work: byWork(sql`work_daily_counts`) },
    orphaning: STAYS,
    export: rowsOfWorks(sql`work_daily_counts`),
  },
  work_tallies: {
    deletion: { work: 'TagTallies removes the row when it has taken the work out of its tags’ counts.' },
    orphaning: STAYS,
    export: 'They follow from the tags.',
  },
  stale_figures: {
    deletion: { work: byWork(sql`stale_figures`) },
    orphaning: STAYS,
    export: FOR_THE_WORKER,
  },
  orphanings: {
    deletion: { work: 'They expire after 72 hours.', account: 'They expire after 72 hours.' },
    orphaning: 'Orphaning adds one.',
    export: 'They are for abuse staff alone.',
  },
  series_works: {
    deletion: { work: 'SeriesWorks removes them, and a series that is left empty.' },
    orphaning: STAYS,
    export: (userId) =>
      sql`SELECT seriesId, workId, position FROM series_works WHERE seriesId IN ${seriesOf(userId)} AND workId IN ${worksOf(userId)}`,
  },
  series_creatorships: {
    deletion: {
      pseud: (pseudId, heirId) => [
        sql`UPDATE IGNORE series_creatorships SET pseudId = ${heirId} WHERE pseudId = ${pseudId}
          AND seriesId NOT IN (SELECT seriesId FROM (SELECT seriesId FROM series_creatorships WHERE pseudId = ${heirId}) held)`,
        sql`DELETE FROM series_creatorships WHERE pseudId = ${pseudId}`,
      ],
      account: 'AccountDeletion passes each series to those whose works are in it.',
    },
    orphaning: CREDITS_MOVE,
    export: ownRows(sql`series_creatorships`),
  },
  series: {
    deletion: { work: 'It goes with its last work.' },
    orphaning: STAYS,
    export: (userId) => sql`SELECT id, title, summary, notes, complete FROM series WHERE id IN ${seriesOf(userId)}`,
  },
  creatorships: {
    deletion: { work: 'WorkPurge removes them together with the work.', pseud: CREDITS_MOVE, account: CREDITS_MOVE },
    orphaning: CREDITS_MOVE,
    export: ownRows(sql`creatorships`),
  },
  works: {
    deletion: { work: 'WorkPurge removes the row last.' },
    orphaning: STAYS,
    export: (userId) => sql`SELECT * FROM works WHERE id IN ${worksOf(userId)}`,
  },
  skins: {
    deletion: {
      account: (userId) => [
        sql`UPDATE skins SET userId = NULL WHERE userId = ${userId} AND sharing = 'approved'`,
        ...byUser(sql`skins`)(userId),
      ],
    },
    orphaning: 'WorkSkins gives the work a copy.',
    export: (userId) => sql`SELECT id, kind, title, sharing FROM skins WHERE userId = ${userId}`,
    batchSize: 20,
  },
  favourite_tags: tagsOfAccount(sql`favourite_tags`),
  wrangling_assignments: tagsOfAccount(sql`wrangling_assignments`),
  wrangling_snoozes: tagsOfAccount(sql`wrangling_snoozes`),
  wrangling_changes: {
    // The log keeps the name that each change was made under.
    deletion: { account: (userId) => [sql`UPDATE wrangling_changes SET userId = NULL WHERE userId = ${userId}`] },
    orphaning: STAYS,
    export: (userId) => sql`SELECT id, summary, works, createdAt FROM wrangling_changes WHERE userId = ${userId}`,
  },
  sessions: { deletion: { account: byUser(sql`sessions`) }, orphaning: STAYS, export: SECRET },
  backup_codes: { deletion: { account: CASCADES }, orphaning: STAYS, export: SECRET },
  account_tokens: { deletion: { account: CASCADES }, orphaning: STAYS, export: SECRET },
  account_mail_requests: {
    deletion: { account: CASCADES },
    orphaning: STAYS,
    export: 'They only count the mails of the last few hours.',
  },
  user_roles: { deletion: { account: CASCADES }, orphaning: STAYS, export: ownRows(sql`user_roles`) },
  profiles: { deletion: { account: CASCADES }, orphaning: STAYS, export: ownRows(sql`profiles`) },
  pseud_icons: { deletion: { pseud: CASCADES }, orphaning: STAYS, export: 'They are the pictures under icons/.' },
  pseuds: {
    deletion: { pseud: 'PseudDeletion removes the row last.', account: 'AccountDeletion removes them.' },
    orphaning: STAYS,
    export: ownRows(sql`pseuds`),
  },
  users: {
    deletion: { account: 'AccountDeletion removes the row last.' },
    orphaning: STAYS,
    export: (userId) =>
      sql`SELECT id, username, email, preferences, banned, suspendedUntil, termsAcceptedAt, createdAt FROM users WHERE id = ${userId}`,
  },
};

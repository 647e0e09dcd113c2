import { sql } from '#platform/database';
import { CASCADES, STAYS, type TableRule, byUser, byWork, ownRows } from './table-rule.js';

const FOR_STAFF = 'They are for abuse staff alone.';

/** What volunteers keep about people and their works. */
export const MODERATION_RULES: Record<string, TableRule> = {
  account_history: {
    deletion: { account: CASCADES },
    orphaning: STAYS,
    export: (userId) =>
      sql`SELECT action, detail, note, createdAt FROM account_history WHERE userId = ${userId} AND action <> 'note'`,
  },
  next_of_kin: {
    deletion: { account: CASCADES },
    orphaning: STAYS,
    export: (userId) =>
      sql`SELECT u.username, k.email FROM next_of_kin k JOIN users u ON u.id = k.kinUserId WHERE k.userId = ${userId}`,
  },
  barred_mailboxes: { deletion: { account: 'A ban outlasts its account.' }, orphaning: STAYS, export: FOR_STAFF },
  traces: {
    deletion: { work: byWork(sql`traces`), account: byUser(sql`traces`) },
    orphaning: (workId) => [
      sql`DELETE FROM traces WHERE workId = ${workId} AND userId IN (SELECT userId FROM orphanings WHERE workId = ${workId})`,
    ],
    export: (userId) => sql`SELECT workId, commentId, address, createdAt FROM traces WHERE userId = ${userId}`,
  },
  work_spam: { deletion: { work: CASCADES }, orphaning: STAYS, export: FOR_STAFF },
  case_entries: {
    deletion: { account: (userId) => [sql`UPDATE case_entries SET userId = NULL WHERE userId = ${userId}`] },
    orphaning: STAYS,
    export: (userId) => sql`SELECT caseId, kind, summary, text, createdAt FROM case_entries WHERE userId = ${userId}`,
  },
  invitations: {
    deletion: {
      account: (userId) => [
        sql`DELETE FROM invitations WHERE userId = ${userId} AND redeemedAt IS NULL`,
        sql`UPDATE invitations SET userId = NULL WHERE userId = ${userId}`,
        sql`UPDATE invitations SET inviteeUserId = NULL, email = NULL WHERE inviteeUserId = ${userId}`,
      ],
    },
    orphaning: STAYS,
    export: (userId) => sql`SELECT email, sentAt, redeemedAt, createdAt FROM invitations WHERE userId = ${userId}`,
  },
  invitation_requests: { deletion: { account: CASCADES }, orphaning: STAYS, export: ownRows(sql`invitation_requests`) },
};

import { sql } from '#platform/database';
import { byUser, byWork, SECRET, STAYS, type TableRule } from './table-rule.js';

export const FEED_RULES: Record<string, TableRule> = {
  outside_follows: {
    deletion: { account: byUser(sql`outside_follows`) },
    batchSize: 10,
    orphaning: STAYS,
    export: (userId) =>
      sql`SELECT f.url, f.title, o.keywords, o.createdAt FROM outside_follows o JOIN outside_feeds f ON f.id = o.feedId WHERE o.userId = ${userId}`,
  },
  access_tokens: { deletion: { account: byUser(sql`access_tokens`) }, orphaning: STAYS, export: SECRET },
  original_credits: {
    deletion: {
      work: byWork(sql`original_credits`),
      account: (userId) => [sql`UPDATE original_credits SET archivistUserId = NULL WHERE archivistUserId = ${userId}`],
    },
    orphaning: 'They stay, so that the work’s author can still claim it.',
    export: (userId) => sql`SELECT workId, name, notifiedAt FROM original_credits WHERE archivistUserId = ${userId}`,
  },
};

import { PROMPT_TAGS } from '#archive/challenges';
import { isItemOf } from '#archive/collections';
import { sql, Sql } from '#platform/database';
import { byUser, byWork, ownRows, STAYS, type TableRule, toHeir } from './table-rule.js';

const HANDED_ON = 'AccountDeletion deletes or orphans what it alone owns.';

/** An assignment or a claim would tell who wrote an orphaned work. */
const forgetFormerCreators = (table: Sql, columns: Sql) => (workId: number) => [
  sql`UPDATE ${table} a SET ${columns} WHERE a.workId = ${workId} AND a.userId NOT IN (SELECT userId FROM creatorships WHERE workId = ${workId})`,
];
const reopen = (table: Sql) => (workId: number) => [sql`UPDATE ${table} SET workId = NULL WHERE workId = ${workId}`];
const NO_GIVER = sql`userId = NULL, pseudId = NULL`;

export const COLLECTION_RULES: Record<string, TableRule> = {
  collections: {
    deletion: { account: HANDED_ON },
    orphaning: STAYS,
    export: (userId) => sql`
      SELECT co.*, pf.intro, pf.faq, pf.rules FROM collection_participants cp JOIN collections co ON co.id = cp.collectionId
        JOIN collection_profiles pf ON pf.collectionId = co.id
      WHERE cp.userId = ${userId} AND cp.role = 'owner' AND co.name IS NOT NULL`,
  },
  collection_participants: {
    deletion: { pseud: toHeir(sql`collection_participants`), account: byUser(sql`collection_participants`) },
    orphaning: STAYS,
    export: (userId) =>
      sql`SELECT co.name, cp.* FROM collection_participants cp JOIN collections co ON co.id = cp.collectionId WHERE cp.userId = ${userId}`,
  },
  collection_items: {
    deletion: { work: byWork(sql`collection_items`) },
    orphaning: STAYS,
    export: (userId) =>
      sql`SELECT co.name, ci.* FROM collection_items ci JOIN collections co ON co.id = ci.collectionId WHERE ${isItemOf(userId)}`,
  },
  tag_set_keepers: {
    deletion: { pseud: toHeir(sql`tag_set_keepers`), account: byUser(sql`tag_set_keepers`) },
    orphaning: STAYS,
    export: (userId) =>
      sql`SELECT ts.title, ts.description, k.* FROM tag_set_keepers k JOIN tag_sets ts ON ts.id = k.tagSetId WHERE k.userId = ${userId}`,
  },
  nominations: { deletion: { account: byUser(sql`nominations`) }, orphaning: STAYS, export: ownRows(sql`nominations`) },
  assignments: {
    deletion: {
      work: reopen(sql`assignments`),
      pseud: toHeir(sql`assignments`),
      account: (userId) => [sql`UPDATE assignments SET ${NO_GIVER} WHERE userId = ${userId}`],
    },
    orphaning: forgetFormerCreators(sql`assignments`, NO_GIVER),
    // Only what they have been told to give, and never who gives to them.
    export: (userId) => sql`SELECT * FROM assignments WHERE userId = ${userId} AND sentAt IS NOT NULL`,
  },
  claims: {
    deletion: {
      work: reopen(sql`claims`),
      account: (userId) => [
        sql`DELETE FROM claims WHERE userId = ${userId} AND workId IS NULL`,
        sql`UPDATE claims SET userId = NULL WHERE userId = ${userId}`,
      ],
    },
    orphaning: forgetFormerCreators(sql`claims`, sql`userId = NULL`),
    export: ownRows(sql`claims`),
  },
  sign_ups: {
    deletion: { pseud: toHeir(sql`sign_ups`), account: byUser(sql`sign_ups`) },
    orphaning: STAYS,
    export: (userId) => sql`
      SELECT co.name AS collection, su.pseudId, pr.*, ${PROMPT_TAGS} AS tags FROM sign_ups su JOIN collections co ON co.id = su.collectionId
        JOIN prompts pr ON pr.signUpId = su.id WHERE su.userId = ${userId}`,
    batchSize: 10,
  },
};

import { OPEN_TYPES } from '#archive/tags';
import { sql, type Transaction } from '#platform/database';

export const NOMINATION_STATUSES = ['unreviewed', 'approved', 'rejected'] as const;
export type NominationStatus = (typeof NOMINATION_STATUSES)[number];
export type NominatedType = (typeof OPEN_TYPES)[number];

export interface Nomination {
  type: NominatedType;
  name: string;
  nameKey: string;
  /** Blank unless it is a character or a relationship under a fandom. */
  fandomKey: string;
  status: NominationStatus;
}

/**
 * Brings every nomination of these names into line: one that is in the set is approved, one that was rejected for
 * anyone is rejected for all, and one that is approved along with its fandom is tied to it.
 */
export async function settleNominations(tx: Transaction, tagSetId: number, keys: string[]): Promise<void> {
  const these = sql`n.tagSetId = ${tagSetId} AND n.nameKey IN (${keys})`;
  await sql`
    UPDATE nominations n JOIN tags t ON t.nameKey = n.nameKey JOIN tag_set_tags st ON st.tagSetId = n.tagSetId AND st.tagId = t.id
    SET n.status = 'approved' WHERE ${these}`.run(tx);
  const rejected =
    await sql`SELECT DISTINCT n.nameKey FROM nominations n WHERE ${these} AND n.status = 'rejected'`.rows<Nomination>(
      tx,
    );
  await sql`UPDATE nominations SET status = 'rejected' WHERE tagSetId = ${tagSetId} AND nameKey IN (${rejected.map(({ nameKey }) => nameKey)})`.run(
    tx,
  );
  await sql`
    INSERT IGNORE INTO tag_set_associations (tagSetId, tagId, fandomId)
    SELECT DISTINCT n.tagSetId, t.id, f.id FROM nominations n JOIN tags t ON t.nameKey = n.nameKey JOIN tags f ON f.nameKey = n.fandomKey
      JOIN tag_set_tags own ON own.tagSetId = n.tagSetId AND own.tagId = t.id
      JOIN tag_set_tags above ON above.tagSetId = n.tagSetId AND above.tagId = f.id
    WHERE n.tagSetId = ${tagSetId} AND (n.nameKey IN (${keys}) OR n.fandomKey IN (${keys}))`.run(tx);
}

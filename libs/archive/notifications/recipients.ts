import { ORPHAN_ACCOUNT, type PreferenceValues, preferencesFrom } from '#archive/users';
import { type Reader, type Sql, sql } from '#platform/database';

export interface Recipient {
  id: number;
  username: string;
  email: string;
  newEmail: string | null;
  preferences: PreferenceValues;
}

/** With the users table as `u`. The orphan account is never one. */
export async function recipientsWhere(reader: Reader, condition: Sql): Promise<Recipient[]> {
  const rows = await sql`
    SELECT u.id, u.username, u.email, u.newEmail, u.preferences FROM users u WHERE ${condition} AND u.username <> ${ORPHAN_ACCOUNT}
  `.rows<Omit<Recipient, 'preferences'> & { preferences: string }>(reader);
  return rows.map((row) => ({ ...row, preferences: preferencesFrom(row.preferences) }));
}

export async function recipientOf(reader: Reader, userId: number): Promise<Recipient | undefined> {
  return (await recipientsWhere(reader, sql`u.id = ${userId}`))[0];
}

export function isCreatorOf(workId: number): Sql {
  return sql`u.id IN (SELECT userId FROM creatorships WHERE workId = ${workId})`;
}

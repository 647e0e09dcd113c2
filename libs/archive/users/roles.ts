import { type Reader, sql } from '#platform/database';

export const ROLES = ['archivist', 'no_resets', 'official', 'opendoors', 'protected_user', 'tag_wrangler'] as const;
export type Role = (typeof ROLES)[number];

/** The account that orphaned works pass to. Nobody can log in to it, and it gets no mail. */
export const ORPHAN_ACCOUNT = 'orphan_account';

export async function hasRole(reader: Reader, userId: number, role: Role): Promise<boolean> {
  return Boolean(await sql`SELECT 1 FROM user_roles WHERE userId = ${userId} AND role = ${role}`.row(reader));
}

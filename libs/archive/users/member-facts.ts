import { type Reader, Sql, type Transaction, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import type { Member } from './member.js';
import { preferencesFrom } from './preference-definitions.js';
import { Pseud } from './pseud.entity.js';

/** All that a request needs to know of its member, with the users table as `u`. */
export const MEMBER_FACTS = sql`u.id, u.username, u.preferences AS stored, u.banned, u.suspendedUntil,
  COALESCE(u.termsAcceptedAt, u.createdAt) AS termsAcceptedAt,
  EXISTS (SELECT 1 FROM user_roles WHERE userId = u.id AND role = 'tag_wrangler') AS isWrangler,
  EXISTS (SELECT 1 FROM avoidances WHERE userId = u.id AND kind = 'mute') AS hasMutes,
  EXISTS (SELECT 1 FROM blocklist_entries WHERE userId = u.id) AS hasBlocklist`;

export type MemberRow = Pick<Member, 'id' | 'username' | 'banned' | 'suspendedUntil' | 'termsAcceptedAt'> & {
  stored: string;
} & Record<'isWrangler' | 'hasMutes' | 'hasBlocklist', number>;

export function memberFrom(row: MemberRow): Member {
  return {
    id: row.id,
    username: row.username,
    isWrangler: Boolean(row.isWrangler),
    hasMutes: Boolean(row.hasMutes),
    blocklist: row.hasBlocklist ? 'applied' : 'empty',
    preferences: preferencesFrom(row.stored),
    banned: row.banned,
    suspendedUntil: row.suspendedUntil,
    termsAcceptedAt: row.termsAcceptedAt,
  };
}

/** For doing something on a member's behalf, outside a request. */
export async function memberWithId(reader: Reader, id: number): Promise<Member | undefined> {
  const row = await sql`SELECT ${MEMBER_FACTS} FROM users u WHERE u.id = ${id} AND u.departure IS NULL`.row<MemberRow>(
    reader,
  );
  return row && memberFrom(row);
}

/** A column for the menus in which a member chooses a pseud. The default comes first. */
export function pseudChoicesOf(member: Member): Sql {
  return sql`(SELECT CONCAT('[', GROUP_CONCAT(JSON_OBJECT('id', id, 'name', name) ORDER BY isDefault DESC, name LIMIT 1000), ']')
    FROM pseuds WHERE userId = ${member.id})`;
}

export type PseudChoice = Pick<Pseud, 'id' | 'name'>;

/** Makes one member's simultaneous requests take turns, so that a limit or a rule of one holds. */
export async function lockAccount(tx: Transaction, member: Member): Promise<void> {
  await sql`SELECT id FROM users WHERE id = ${member.id} FOR UPDATE`.row(tx);
}

/** With no id, the default pseud's. */
export async function ownPseudId(tx: Transaction, member: Member, id: number | null): Promise<number> {
  const [own] =
    await sql`SELECT id FROM pseuds WHERE userId = ${member.id} AND ${id ? sql`id = ${id}` : sql`isDefault`}`.ids(tx);
  if (!own) throw new Invalid({ pseudId: t('Choose one of your own pseuds.') });
  return own;
}

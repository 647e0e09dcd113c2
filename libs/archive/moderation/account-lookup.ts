import { isIP } from 'node:net';
import { Injectable } from '@nestjs/common';
import { type Admin, demand, may } from '#archive/admins';
import { type HistoryAction, IS_RESTRICTED, type Member, ORPHAN_ACCOUNT, usernameIn } from '#archive/users';
import { Database, type Reader, Sql, type Stretch, literally, sql, stretchOfRows } from '#platform/database';
import { t } from '#platform/i18n';
import { Denied, NotFound } from '#platform/rules';
import { visitorNetworkOf } from '#platform/traffic';
import type { ItemKind } from './item.js';

const PAGE_SIZE = 50;
const MAX_MATCHES = 1000;

export interface Account extends Member {
  email: string;
  activatedAt: Date | null;
  createdAt: Date;
  hasTotp: boolean;
  banned: boolean;
  /** Null unless it is still to come. */
  suspendedUntil: Date | null;
  /** With spaces between. */
  roles: string | null;
}

export interface AccountDetails extends Account {
  kin: string | null;
  kinEmail: string | null;
  invitedBy: string | null;
  /** With spaces between. */
  addresses: string | null;
}

export interface HistoryEntry {
  action: HistoryAction;
  detail: string;
  note: string;
  admin: string | null;
  caseId: number | null;
  createdAt: Date;
}

const ACCOUNT = sql`u.id, u.username, u.email, u.activatedAt, u.createdAt, u.hasTotp, u.banned, IF(u.suspendedUntil > NOW(), u.suspendedUntil, NULL) AS suspendedUntil,
  (SELECT GROUP_CONCAT(role ORDER BY role SEPARATOR ' ') FROM user_roles WHERE userId = u.id) AS roles`;

/** Members as admins see them. */
@Injectable()
export class AccountLookup {
  constructor(private readonly db: Database) {}

  /** By id, by the start of a name or an address, now or in the past, or by network address. `among` is a role or a standing. */
  search(admin: Admin, typed: string, among: string, page: number): Promise<Stretch<Account>> {
    demand(admin, 'find and troubleshoot members');
    const groups: Record<string, Sql> = {
      '': sql`TRUE`,
      banned: sql`u.banned = TRUE`,
      suspended: sql`u.suspendedUntil > NOW()`,
      unactivated: sql`u.activatedAt IS NULL`,
    };
    const inGroup = Object.hasOwn(groups, among)
      ? groups[among]!
      : sql`u.id IN (SELECT userId FROM user_roles WHERE role = CONVERT(${among} USING ascii))`;
    const found = typed
      ? sql`(${matching(admin, typed)}) found STRAIGHT_JOIN users u ON u.id = found.id`
      : sql`users u`;
    const exactFirst = typed ? sql`${typed} IN (u.username, u.email) DESC,` : sql``;
    return stretchOfRows(page, PAGE_SIZE, (limit) =>
      sql`SELECT ${ACCOUNT} FROM ${found} WHERE ${inGroup} AND u.departure IS NULL ORDER BY ${exactFirst} u.id DESC ${limit}`.rows(
        this.db.read,
      ),
    );
  }

  async find(admin: Admin, id: number): Promise<AccountDetails> {
    demand(admin, 'find and troubleshoot members');
    const account = await sql`
      SELECT ${ACCOUNT}, (SELECT username FROM users WHERE id = k.kinUserId) AS kin, k.email AS kinEmail,
        (SELECT giver.username FROM invitations i JOIN users giver ON giver.id = i.userId WHERE i.inviteeUserId = u.id LIMIT 1) AS invitedBy,
        (SELECT GROUP_CONCAT(DISTINCT address SEPARATOR ' ' LIMIT 20) FROM traces WHERE userId = u.id AND ${may(admin, 'see network addresses')}) AS addresses
      FROM users u LEFT JOIN next_of_kin k ON k.userId = u.id WHERE u.id = ${id} AND u.departure IS NULL`.row<AccountDetails>(
      this.db.read,
    );
    if (!account) throw new NotFound();
    return account;
  }

  /** Newest first. */
  historyOf(admin: Admin, userId: number, page: number): Promise<Stretch<HistoryEntry>> {
    const isWithheld = sql`h.action IN ('rename', 'change email') AND ${!may(admin, 'see past names and addresses')}`;
    return stretchOfRows(page, PAGE_SIZE, (limit) =>
      sql`
        SELECT h.action, IF(${isWithheld}, '', h.detail) AS detail, h.note, a.name AS admin, h.caseId, h.createdAt
        FROM account_history h LEFT JOIN admins a ON a.id = h.adminId
        WHERE h.userId = ${userId} AND (h.action <> 'set next of kin' OR ${may(admin, 'look after accounts')}) ORDER BY h.id DESC ${limit}`.rows(
        this.db.read,
      ),
    );
  }

  /** Whatever their state, but for private bookmarks. Newest first. */
  creationsOf(admin: Admin, userId: number, kind: ItemKind, page: number): Promise<Stretch<number>> {
    demand(admin, 'see inboxes and all creations');
    const lists: Partial<Record<ItemKind, Sql>> = {
      series: sql`SELECT DISTINCT seriesId AS id FROM series_creatorships WHERE userId = ${userId}`,
      bookmark: sql`SELECT id FROM bookmarks WHERE userId = ${userId} AND NOT isPrivate`,
      comment: sql`SELECT id FROM comments WHERE userId = ${userId}`,
    };
    const list = lists[kind] ?? sql`SELECT DISTINCT workId AS id FROM creatorships WHERE userId = ${userId}`;
    return stretchOfRows(page, 20, (limit) => sql`${list} ORDER BY id DESC ${limit}`.ids(this.db.read));
  }
}

/** The orphan account is nobody's, so nothing is done to it. */
export async function memberToActOn(reader: Reader, id: number): Promise<Account & { isRestricted: number }> {
  const member =
    await sql`SELECT ${ACCOUNT}, ${IS_RESTRICTED} AS isRestricted FROM users u WHERE u.id = ${id} AND u.departure IS NULL`.row<
      Account & { isRestricted: number }
    >(reader);
  if (!member) throw new NotFound();
  if (member.username === ORPHAN_ACCOUNT) throw new Denied(t('Nothing can be done to the orphan account.'));
  return member;
}

function matching(admin: Admin, typed: string): Sql {
  if (isIP(typed)) {
    demand(admin, 'see network addresses');
    return sql`SELECT DISTINCT userId AS id FROM traces WHERE network = ${visitorNetworkOf(typed)}`;
  }
  const start = `${literally(/\S@/.test(typed) ? typed : usernameIn(typed) || typed)}%`;
  return sql`(SELECT id FROM users WHERE username LIKE ${start} ORDER BY username LIMIT ${MAX_MATCHES})
    UNION (SELECT id FROM users WHERE email LIKE ${start} ORDER BY email LIMIT ${MAX_MATCHES})
    UNION (SELECT ${Number(/^#?(\d{1,15})$/.exec(typed)?.[1] ?? 0)})
    UNION (SELECT userId FROM account_history WHERE detail LIKE ${start} AND action IN ('rename', 'change email')
      AND ${may(admin, 'see past names and addresses')} LIMIT ${MAX_MATCHES})`;
}

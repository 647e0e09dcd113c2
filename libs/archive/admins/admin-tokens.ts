import { Injectable } from '@nestjs/common';
import { isSwitchedOn } from '#archive/settings';
import { hashOf, newToken } from '#platform/credentials';
import { Database, type Transaction, deleteInBatches, sql } from '#platform/database';
import type { BackgroundWork } from '#platform/events';
import { type Admin, rolesFrom } from './permissions.js';

/** `code` carries a login from the password to the second step. */
const DAYS_VALID = { session: 1, password: 5, code: 10 / 1440 };
type Purpose = keyof typeof DAYS_VALID;

/** Admins and members share one cookie, so a browser is never both. This tells whose it is. */
export const TOKEN_PREFIX = 'admin-';

/** The secrets of admins' logins, and of their links for setting a password. */
@Injectable()
export class AdminTokens implements BackgroundWork {
  readonly schedules = [
    {
      name: 'expire admin tokens',
      everyMilliseconds: 3_600_000,
      run: () => deleteInBatches(this.db, sql`DELETE FROM admin_tokens WHERE expiresAt < NOW()`),
    },
  ];

  constructor(private readonly db: Database) {}

  async issue(tx: Transaction, adminId: number, purpose: Purpose): Promise<{ token: string; days: number }> {
    const [token, days] = [TOKEN_PREFIX + newToken(), DAYS_VALID[purpose]];
    await sql`
      INSERT INTO admin_tokens (tokenHash, adminId, purpose, expiresAt)
      VALUES (${[hashOf(token), adminId, purpose]}, NOW() + INTERVAL ${Math.round(days * 1440)} MINUTE)`.run(tx);
    return { token, days };
  }

  async holderOf(token: string, purpose: Purpose): Promise<Admin | undefined> {
    const row = await sql`
      SELECT a.id AS adminId, a.name, a.roles, NOT a.hasTotp AND ${isSwitchedOn('totpRequired')} AS mustEnrol
      FROM admin_tokens k JOIN admins a ON a.id = k.adminId
      WHERE k.tokenHash = ${hashOf(token)} AND k.purpose = ${purpose} AND k.expiresAt > NOW() AND NOT a.locked
    `.row<Omit<Admin, 'roles'> & { roles: string }>(this.db.read);
    return row && { ...row, roles: rolesFrom(row.roles), mustEnrol: Boolean(Number(row.mustEnrol)) };
  }

  /** False if it was gone already. */
  async revoke(tx: Transaction, token: string): Promise<boolean> {
    return (await sql`DELETE FROM admin_tokens WHERE tokenHash = ${hashOf(token)}`.run(tx)) > 0;
  }

  async revokeAll(tx: Transaction, adminId: number): Promise<void> {
    await sql`DELETE FROM admin_tokens WHERE adminId = ${adminId}`.run(tx);
  }
}

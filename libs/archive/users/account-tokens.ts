import { Injectable } from '@nestjs/common';
import { hashOf, newToken } from '#platform/credentials';
import { Database, type Transaction, sql } from '#platform/database';

const DAYS_VALID = { activation: 14, reset: 7, email: 7 };
export type TokenPurpose = keyof typeof DAYS_VALID;

/** The secrets in mailed links. */
@Injectable()
export class AccountTokens {
  constructor(private readonly db: Database) {}

  async issue(
    tx: Transaction,
    userId: number,
    purpose: TokenPurpose,
    days = DAYS_VALID[purpose],
  ): Promise<{ token: string; days: number }> {
    const token = newToken();
    await sql`
      INSERT INTO account_tokens (tokenHash, userId, purpose, expiresAt)
      VALUES (${hashOf(token)}, ${userId}, ${purpose}, NOW() + INTERVAL ${days} DAY)`.run(tx);
    return { token, days };
  }

  async ownerOf(token: string, purpose: TokenPurpose): Promise<number | undefined> {
    const row = await sql`
      SELECT userId FROM account_tokens WHERE tokenHash = ${hashOf(token)} AND purpose = ${purpose} AND expiresAt > NOW()
    `.row<{ userId: number }>(this.db.read);
    return row?.userId;
  }

  /** Uses the token up, with the account's others for the same purpose. False if another request got there first. */
  async redeem(tx: Transaction, token: string, userId: number, purpose: TokenPurpose): Promise<boolean> {
    const redeemed = await sql`DELETE FROM account_tokens WHERE tokenHash = ${hashOf(token)}`.run(tx);
    if (redeemed) await this.revokeAll(tx, userId, purpose);
    return redeemed > 0;
  }

  async revokeAll(tx: Transaction, userId: number, purpose: TokenPurpose): Promise<void> {
    await sql`DELETE FROM account_tokens WHERE userId = ${userId} AND purpose = ${purpose}`.run(tx);
  }
}

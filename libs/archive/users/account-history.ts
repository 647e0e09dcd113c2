import type { Admin, TwoStepAction } from '#archive/admins';
import { type Transaction, sql } from '#platform/database';

/** The names are stored. */
export type HistoryAction =
  | 'activate'
  | 'give role'
  | 'take role'
  | 'note'
  | 'warn'
  | 'suspend'
  | 'ban'
  | 'spam ban'
  | 'lift'
  | 'rename'
  | 'change email'
  | 'change password'
  | 'reset password'
  | TwoStepAction
  | 'set next of kin';

/** Adds to what admins can see of an account's past. For a change of name or address, `detail` is the old one. */
export async function noteInHistory(
  tx: Transaction,
  userId: number,
  action: HistoryAction,
  { admin, detail = '', note = '' }: { admin?: Admin; detail?: string; note?: string } = {},
): Promise<number> {
  const row = [userId, admin?.adminId ?? null, admin?.caseId ?? null, action, detail, note];
  const [id] =
    await sql`INSERT INTO account_history (userId, adminId, caseId, action, detail, note) VALUES (${row}) RETURNING id`.ids(
      tx,
    );
  return id!;
}

/** False if it was active already. */
export async function activateAccount(tx: Transaction, userId: number, admin?: Admin): Promise<boolean> {
  if (!(await sql`UPDATE users SET activatedAt = NOW() WHERE id = ${userId} AND activatedAt IS NULL`.run(tx)))
    return false;
  await noteInHistory(tx, userId, 'activate', { admin });
  return true;
}

import { hashOf } from '#platform/credentials';
import { type Reader, type Transaction, sql } from '#platform/database';
import { minuteIn, t } from '#platform/i18n';
import { type Verdict, allow, deny } from '#platform/rules';
import { mailboxOf } from '#text';
import { type Viewer, asMember } from './member.js';

/** Suspended or banned, with the users table as `u`. A suspension ends on time, whenever the job comes to tidy it away. */
export const IS_RESTRICTED = sql`(u.banned OR COALESCE(u.suspendedUntil > NOW(), FALSE))`;

/** Whether their standing lets them write anything that others can see. */
export function canPublish(viewer: Viewer): Verdict {
  const { banned, suspendedUntil, preferences } = asMember(viewer) ?? {};
  if (banned)
    return deny(
      t('Your account is banned. You can read, and delete or orphan your works, but not post, edit or comment.'),
    );
  if (!suspendedUntil || suspendedUntil <= new Date()) return allow;
  const zone = preferences?.timeZone ?? 'UTC';
  return deny(
    t('Your account is suspended until {time} ({zone}). You can read, but not post, edit, delete works or comment.', {
      time: minuteIn(suspendedUntil, zone),
      zone,
    }),
  );
}

export async function isRestricted(reader: Reader, userId: number): Promise<boolean> {
  return Boolean(await sql`SELECT 1 FROM users u WHERE u.id = ${userId} AND ${IS_RESTRICTED}`.row(reader));
}

export async function isBlockedEmail(reader: Reader, email: string): Promise<boolean> {
  return Boolean(await sql`SELECT 1 FROM blocked_emails WHERE mailbox = ${mailboxOf(email)}`.row(reader));
}

/** The standing of the account, if any, that has or had a spelling of this address. */
export async function barOn(reader: Reader, email: string): Promise<'banned' | 'suspended' | null> {
  const bar = await sql`
    SELECT barredUntil FROM barred_mailboxes WHERE mark = ${hashOf(mailboxOf(email))} AND COALESCE(barredUntil > NOW(), TRUE)
    ORDER BY barredUntil LIMIT 1`.row<{ barredUntil: Date | null }>(reader);
  return bar ? (bar.barredUntil ? 'suspended' : 'banned') : null;
}

/** Call it after an account's standing or address has changed. */
export async function updateBars(tx: Transaction, userId: number): Promise<void> {
  const user = await sql`
    SELECT email, IF(banned, NULL, suspendedUntil) AS until FROM users u WHERE id = ${userId} AND ${IS_RESTRICTED}
  `.row<{ email: string; until: Date | null }>(tx);
  if (!user) {
    await sql`DELETE FROM barred_mailboxes WHERE userId = ${userId}`.run(tx);
    return;
  }
  await sql`INSERT IGNORE INTO barred_mailboxes (mark, userId) VALUES (${hashOf(mailboxOf(user.email))}, ${userId})`.run(
    tx,
  );
  await sql`UPDATE barred_mailboxes SET barredUntil = ${user.until} WHERE userId = ${userId}`.run(tx);
}

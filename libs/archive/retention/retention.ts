import { Injectable } from '@nestjs/common';
import { CommentRemoval } from '#archive/comments';
import { DAYS_SEALED, removeCopies } from '#archive/moderation';
import { SiteSettings } from '#archive/settings';
import { eachFigure } from '#archive/works';
import { Database, Sql, type Transaction, deleteInBatches, sql } from '#platform/database';
import { type BackgroundWork, type Round, Rounds, defineEvent, listen } from '#platform/events';

const YEAR = 365;

/** docs/privacy.md states these, and the limits that other areas keep for themselves. */
export const DAYS_KEPT = {
  guestEmails: YEAR,
  spamComments: 90,
  closedCases: 2 * YEAR,
  spamCases: 90,
  looseCopies: 30,
  pastNames: 2 * YEAR,
  invitations: YEAR,
  activities: 5 * YEAR,
  bansOfDeletedAccounts: 5 * YEAR,
  wranglingLog: 2 * YEAR,
  dailyCounts: 2 * YEAR,
};

const roundBegun = defineEvent<Round>('retention.roundBegun');

const ago = (days: number): Sql => sql`NOW() - INTERVAL ${days} DAY`;

/** Keeps the tables that would otherwise only grow within their limits, once an hour and a few rows at a time. */
@Injectable()
export class Retention implements BackgroundWork {
  readonly listeners = [listen(roundBegun, 'purge', () => this.run())];
  readonly schedules = [this.rounds.every(3_600_000, roundBegun)];

  constructor(
    private readonly comments: CommentRemoval,
    private readonly db: Database,
    private readonly rounds: Rounds,
    private readonly settings: SiteSettings,
  ) {}

  private async run(): Promise<void> {
    const { daysAddressesKept } = await this.settings.read();
    const statements = [
      sql`DELETE FROM traces WHERE createdAt < ${ago(daysAddressesKept)}`,
      sql`DELETE FROM account_history WHERE action IN ('rename', 'change email', 'change password', 'reset password') AND createdAt < ${ago(DAYS_KEPT.pastNames)}`,
      sql`DELETE FROM invitation_queue WHERE createdAt < ${ago(DAYS_KEPT.invitations)}`,
      sql`DELETE FROM invitation_requests WHERE createdAt < ${ago(DAYS_KEPT.invitations)}`,
      sql`DELETE FROM invitations WHERE sentAt < ${ago(DAYS_KEPT.invitations)} AND redeemedAt IS NULL AND userId IS NULL`,
      sql`UPDATE invitations SET email = NULL WHERE sentAt < ${ago(DAYS_KEPT.invitations)} AND email IS NOT NULL`,
      sql`DELETE FROM admin_activities WHERE createdAt < ${ago(DAYS_KEPT.activities)}`,
      sql`DELETE FROM barred_mailboxes WHERE barredUntil < NOW()
        OR (createdAt < ${ago(DAYS_KEPT.bansOfDeletedAccounts)} AND NOT EXISTS (SELECT 1 FROM users WHERE id = userId))`,
      sql`UPDATE seals SET purgedAt = NOW() WHERE purgedAt IS NULL AND NOT isHeld AND createdAt < ${ago(DAYS_SEALED)}`,
      sql`DELETE FROM seals WHERE purgedAt < ${ago(DAYS_KEPT.activities)}`,
    ];
    for (const statement of statements) await deleteInBatches(this.db, statement);

    const spamFrom = ago(DAYS_KEPT.spamComments);
    await this.comments.removeWhere(sql`spamAt < ${spamFrom}`);
    await this.removeWithParts(sql`spam_waves`, sql`createdAt < ${spamFrom}`, sql`spam_wave_comments WHERE waveId`);
    await this.removeWithParts(
      sql`wrangling_changes`,
      sql`createdAt < ${ago(DAYS_KEPT.wranglingLog)}`,
      sql`wrangled_tags WHERE changeId`,
    );
    while (await this.db.transaction(removeSomeCases));
    await removeCopies(this.db, sql`subject IN (SELECT subject FROM seals WHERE purgedAt IS NOT NULL)`);
    await removeCopies(
      this.db,
      sql`createdAt < ${ago(DAYS_KEPT.looseCopies)} AND NOT EXISTS (SELECT 1 FROM case_entries WHERE copyId = copies.id)
        AND subject NOT IN (SELECT subject FROM seals)`,
    );
    await this.foldOldDays();
    await this.eraseGuestEmails();
  }

  /** They are found in one index, without locking the rows that stay. */
  private async eraseGuestEmails(): Promise<void> {
    const due = sql`SELECT id FROM comments FORCE INDEX (ofGuest) WHERE guestEmail IS NOT NULL AND createdAt < ${ago(DAYS_KEPT.guestEmails)} LIMIT 5000`;
    for (let ids; (ids = await due.ids(this.db.read)).length > 0;)
      await deleteInBatches(
        this.db,
        sql`UPDATE comments SET guestEmail = NULL, fingerprint = NULL WHERE id IN (${ids}) AND guestEmail IS NOT NULL`,
      );
  }

  /** Day by day, so that the index finds the rows, and the months that are done cost nothing. */
  private async foldOldDays(): Promise<void> {
    const days = await sql`
      SELECT DATE_FORMAT(day, '%Y-%m-%d') AS day FROM (SELECT DISTINCT day FROM work_daily_counts WHERE day < ${ago(DAYS_KEPT.dailyCounts)}) old
      WHERE DAYOFMONTH(day) > 1`.rows<{ day: string }>(this.db.read);
    for (const { day } of days) while (await this.db.transaction((tx) => foldSome(tx, day)));
  }

  private async removeWithParts(table: Sql, condition: Sql, parts: Sql): Promise<void> {
    for (
      let ids;
      (ids = await sql`SELECT id FROM ${table} WHERE ${condition} LIMIT 200`.ids(this.db.read)).length > 0;
    ) {
      await deleteInBatches(this.db, sql`DELETE FROM ${parts} IN (${ids})`);
      await deleteInBatches(this.db, sql`DELETE FROM ${table} WHERE id IN (${ids})`);
    }
  }
}

/** Under their locks, since a new report can reopen one at any moment. False when none is left. */
async function removeSomeCases(tx: Transaction): Promise<boolean> {
  const wasWorkedOn = sql`EXISTS (SELECT 1 FROM case_entries WHERE caseId = cases.id AND createdAt > ${ago(DAYS_KEPT.closedCases)}
    AND (kind IN ('answer', 'note') OR (kind = 'change' AND summary = 'close case')))`;
  const isDue = sql`((state = 'closed' AND changedAt < ${ago(DAYS_KEPT.closedCases)})
    OR (state = 'spam' AND changedAt < ${ago(DAYS_KEPT.spamCases)} AND NOT ${wasWorkedOn}))
    AND NOT EXISTS (SELECT 1 FROM seals WHERE subject = cases.subject AND isHeld AND purgedAt IS NULL)`;
  const found = await sql`SELECT id FROM cases WHERE ${isDue} LIMIT 50`.ids(tx);
  if (found.length === 0) return false;
  const ids = await sql`SELECT id FROM cases WHERE id IN (${found}) AND ${isDue} FOR UPDATE`.ids(tx);
  await sql`DELETE FROM case_entries WHERE caseId IN (${ids})`.run(tx);
  await sql`DELETE FROM cases WHERE id IN (${ids})`.run(tx);
  return true;
}

/** An old day's figures join those of the first of its month, so every total stays the same. False when none is left. */
async function foldSome(tx: Transaction, day: string): Promise<boolean> {
  const workIds = await sql`SELECT workId AS id FROM work_daily_counts WHERE day = ${day} LIMIT 500 FOR UPDATE`.ids(tx);
  if (workIds.length === 0) return false;
  const chosen = sql`old.day = ${day} AND old.workId IN (${workIds})`;
  const each = (write: (name: string) => string): Sql =>
    sql`${new Sql(['hits', 'downloads'].map(write).join(', '), [])}, ${eachFigure(write)}`;
  await sql`
    INSERT INTO work_daily_counts (workId, day, ${each((name) => name)})
    SELECT old.workId, DATE_FORMAT(old.day, '%Y-%m-01'), ${each((name) => `old.${name}`)} FROM work_daily_counts old WHERE ${chosen}
    ON DUPLICATE KEY UPDATE ${each((name) => `${name} = work_daily_counts.${name} + VALUES(${name})`)}`.run(tx);
  await sql`DELETE old FROM work_daily_counts old WHERE ${chosen}`.run(tx);
  return true;
}

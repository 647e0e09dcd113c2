import { Injectable } from '@nestjs/common';
import { Works, creditsOf } from '#archive/works';
import { type Transaction, sql } from '#platform/database';
import { Outbox } from '#platform/mail';
import { workHiddenMail } from './moderation.mail.js';

/** Hiding tells a work's creators, and unhiding is silent. The caller checks who may. */
@Injectable()
export class WorkHiding {
  constructor(
    private readonly outbox: Outbox,
    private readonly works: Works,
  ) {}

  /** From here on it is hidden or shown by an admin's choice, whatever the spam check did. */
  async setHidden(tx: Transaction, workId: number, hidden: boolean): Promise<void> {
    await this.write(tx, workId, hidden);
    await sql`UPDATE work_spam SET hidIt = FALSE WHERE workId = ${workId}`.run(tx);
  }

  private async write(tx: Transaction, workId: number, hidden: boolean): Promise<void> {
    const version = await this.works.change(tx, workId, (work) => Object.assign(work, { hidden }).version);
    if (!hidden) return;
    const mails = (await creditsOf(tx, { id: workId })).map(({ userId }) => ({
      key: `${workId}-${version}-${userId}`,
      payload: { workId, userId },
    }));
    await this.outbox.promise(tx, workHiddenMail, mails);
  }

  /** Clearing a work undoes only the hiding that being taken for spam brought. */
  async judge(
    tx: Transaction,
    workId: number,
    verdict: 'suspect' | 'spam' | 'cleared',
    hides = verdict === 'spam',
  ): Promise<void> {
    const before = (await sql`
      SELECT w.hidden, s.hidIt FROM works w LEFT JOIN work_spam s ON s.workId = w.id WHERE w.id = ${workId} FOR UPDATE
    `.row<Record<'hidden' | 'hidIt', boolean | null>>(tx))!;
    const hidIt = hides && (!before.hidden || Boolean(before.hidIt));
    await sql`
      INSERT INTO work_spam (workId, verdict, hidIt) VALUES (${[workId, verdict, hidIt]})
      ON DUPLICATE KEY UPDATE verdict = VALUES(verdict), hidIt = VALUES(hidIt)`.run(tx);
    if (hides ? !before.hidden : before.hidden && before.hidIt) await this.write(tx, workId, hides);
  }
}

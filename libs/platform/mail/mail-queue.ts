import { Injectable } from '@nestjs/common';
import { Site } from '#platform/config';
import { Database, Sql, deleteInBatches, sql } from '#platform/database';
import { MAIL_LANES, type Mail, type MailLane } from './mail.js';

const MAX_RETRY_DOUBLINGS: Record<MailLane, number> = { prompt: 6, comments: 9, bulk: 9 };
const DAYS_FAILURES_KEPT = 30;

/** A mail that is being sent is held for this many times `events.firstRetry`, and its sender renews the hold. */
const HOLD_FACTOR = 3;

export interface QueuedMail extends Mail {
  id: number;
  mailKey: string;
  kind: string | null;
  payload: string | null;
  createdAt: Date;
}

export interface MailStatus {
  waiting: { lane: MailLane; mails: number; oldest: Date }[];
  failures: { id: number; recipient: string; failure: string; doneAt: Date }[];
}

const dueIn = (lane: MailLane): Sql => sql`FROM mails WHERE doneAt IS NULL AND lane = ${lane} AND dueAt <= NOW(3)`;

/** The states of a mail's row: waiting, held by a sender, sent, or refused for good. */
@Injectable()
export class MailQueue {
  constructor(
    private readonly db: Database,
    private readonly site: Site,
  ) {}

  async lanesWithMailDue(): Promise<MailLane[]> {
    const lanes = await MAIL_LANES.map((lane) => sql`(SELECT lane ${dueIn(lane)} LIMIT 1)`)
      .reduce((all, one) => sql`${all} UNION ALL ${one}`)
      .rows<{ lane: MailLane }>(this.db.read);
    return lanes.map(({ lane }) => lane);
  }

  take(lane: MailLane, limit: number): Promise<QueuedMail[]> {
    return this.db.transaction(async (tx) => {
      const mails = await sql`
        SELECT id, mailKey, kind, payload, recipient, subject, html, unsubscribeUrl, createdAt ${dueIn(lane)}
        ORDER BY dueAt, id LIMIT ${limit} FOR UPDATE SKIP LOCKED`.rows<QueuedMail>(tx);
      await this.holding(mails.map(({ id }) => id)).run(tx);
      return mails;
    });
  }

  async renewHold(ids: number[]): Promise<void> {
    if (ids.length > 0) await this.db.transaction((tx) => this.holding(ids).run(tx));
  }

  attachmentsOf({ mailKey }: QueuedMail): Promise<NonNullable<Mail['attachments']>> {
    return sql`SELECT filename, content FROM mail_attachments WHERE mailKey = ${mailKey} ORDER BY id`.rows(
      this.db.read,
    );
  }

  /** The key stays for a while, to stop a repeat. The address and the links in the text go at once. */
  finish({ id, mailKey, kind }: QueuedMail): Promise<void> {
    return this.db.transaction(async (tx) => {
      await sql`
        UPDATE mails SET doneAt = NOW(), recipient = '', subject = '', html = '', payload = NULL, unsubscribeUrl = NULL WHERE id = ${id}`.run(
        tx,
      );
      if (!kind) await sql`DELETE FROM mail_attachments WHERE mailKey = ${mailKey}`.run(tx);
    });
  }

  /** Each wait is twice the last. */
  async postpone(lane: MailLane, { id }: QueuedMail): Promise<void> {
    const wait = sql`${this.site.settings.events.firstRetry * 1000} * POW(2, LEAST(attempts, ${MAX_RETRY_DOUBLINGS[lane]}))`;
    await this.db.transaction((tx) =>
      sql`UPDATE mails SET dueAt = NOW(3) + INTERVAL ${wait} MICROSECOND, attempts = attempts + 1 WHERE id = ${id}`.run(
        tx,
      ),
    );
  }

  /** It is kept whole, so that it can be tried again by hand. */
  async recordFailure({ id }: QueuedMail, recipient: string, reply: string): Promise<void> {
    await this.db.transaction((tx) =>
      sql`UPDATE mails SET doneAt = NOW(), recipient = ${recipient}, failure = LEFT(${reply}, 500) WHERE id = ${id}`.run(
        tx,
      ),
    );
  }

  async status(): Promise<MailStatus> {
    return {
      waiting: await sql`
        SELECT lane, COUNT(*) AS mails, MIN(createdAt) AS oldest FROM mails WHERE doneAt IS NULL GROUP BY lane`.rows(
        this.db.read,
      ),
      failures: await sql`
        SELECT id, recipient, failure, doneAt FROM mails WHERE failure IS NOT NULL ORDER BY doneAt DESC LIMIT 100`.rows(
        this.db.read,
      ),
    };
  }

  /** Makes all that was refused or postponed due now, or with an id one mail. */
  retry(id?: number): Promise<void> {
    return deleteInBatches(
      this.db,
      sql`UPDATE mails SET doneAt = NULL, failure = NULL, attempts = 0, dueAt = NOW(3) WHERE ${id ? sql`id = ${id}` : sql`TRUE`}
        AND (failure IS NOT NULL OR (doneAt IS NULL AND attempts > 0))`,
    );
  }

  async forgetOld(): Promise<void> {
    await deleteInBatches(
      this.db,
      sql`DELETE FROM mails WHERE doneAt < NOW() - INTERVAL 2 DAY AND (failure IS NULL OR doneAt < NOW() - INTERVAL ${DAYS_FAILURES_KEPT} DAY)`,
    );
    await deleteInBatches(
      this.db,
      sql`DELETE FROM mail_attachments WHERE mailKey NOT IN (SELECT mailKey FROM mails)`,
      5,
    );
  }

  private holding(ids: number[]): Sql {
    const until = sql`NOW(3) + INTERVAL ${this.site.settings.events.firstRetry * HOLD_FACTOR * 1000} MICROSECOND`;
    return sql`UPDATE mails SET dueAt = GREATEST(dueAt, ${until}) WHERE id IN (${ids})`;
  }
}

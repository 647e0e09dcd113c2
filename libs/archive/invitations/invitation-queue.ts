import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { ActivityLog, type Admin, demand } from '#archive/admins';
import { SiteFace, SiteSettings } from '#archive/settings';
import { Registration, barOn, isBlockedEmail } from '#archive/users';
import { Signatures, email } from '#platform/credentials';
import { Database, type Stretch, type Transaction, ifGiven, literally, sql, stretchOfRows } from '#platform/database';
import { type BackgroundWork, type Round, Rounds, defineEvent, listen } from '#platform/events';
import { t } from '#platform/i18n';
import { Outbox } from '#platform/mail';
import { Denied, Invalid, NotFound, validate, wholeNumber } from '#platform/rules';
import { mailboxOf, undottedMailboxOf } from '#text';
import { queueInvitationMail, queuePlaceMail } from './invitation.mail.js';

const HOUR = 3_600_000;
const PAGE_SIZE = 50;
const MAX_RELEASED = 10_000;

const batchDue = defineEvent<Round>('invitations.roundBegun');

export interface QueueEntry {
  id: number;
  email: string;
  createdAt: Date;
}

/** People waiting for an invitation. Only the owner of an address learns whether it is in the queue, by mail. */
@Injectable()
export class InvitationQueue implements BackgroundWork {
  readonly listeners = [listen(batchDue, 'mail-bulk', (_round, eventId) => this.releaseBatch(eventId))];
  readonly schedules = [{ ...this.rounds.every(HOUR, batchDue), run: () => this.beginIfDue() }];

  constructor(
    private readonly activities: ActivityLog,
    private readonly db: Database,
    private readonly face: SiteFace,
    private readonly outbox: Outbox,
    private readonly registration: Registration,
    private readonly rounds: Rounds,
    private readonly settings: SiteSettings,
    private readonly signatures: Signatures,
  ) {}

  async isOpen(): Promise<boolean> {
    const { signUpsOpen, invitationRequired, queueOpen } = await this.settings.read();
    return signUpsOpen && invitationRequired && queueOpen;
  }

  /** Asking again changes nothing, but mails the link to one's place again, at most once an hour. */
  async join(input: { email: string }): Promise<void> {
    const [address, isOpen] = [validate(z.object({ email }), input).email, await this.isOpen()];
    if (await isBlockedEmail(this.db.read, address))
      throw new Invalid({ email: t('That address cannot be used here.') });
    if ((await this.registration.remindOwnerOf(address)) || (await barOn(this.db.read, address)) === 'banned') return;
    const undotted = undottedMailboxOf(address);
    await this.db.transaction(async (tx) => {
      if (isOpen)
        await sql`INSERT IGNORE INTO invitation_queue (email, undotted, mailbox) VALUES (${[address, undotted, mailboxOf(address)]})`.run(
          tx,
        );
      const [entryId] = await sql`SELECT id FROM invitation_queue WHERE undotted = ${undotted}`.ids(tx);
      if (entryId)
        await this.outbox.promise(tx, queuePlaceMail, [
          { key: `${entryId}-${Math.floor(Date.now() / HOUR)}`, payload: { entryId } },
        ]);
    });
  }

  pathToPlace(entryId: number): string {
    return `/invite_requests/status?token=${this.signatures.sign('queue place', String(entryId))}`;
  }

  placeFor(token: string): ReturnType<InvitationQueue['placeOf']> {
    const id = this.signatures.verify('queue place', token.trim());
    if (!id) throw new Denied(t('This link is not whole. Copy all of it from the email, and try again.'));
    return this.placeOf(Number(id));
  }

  /** Null once they have left the queue. */
  async placeOf(entryId: number): Promise<{ email: string; position: number; expectedAt: Date } | null> {
    const entry = await sql`
      SELECT email, (SELECT COUNT(*) FROM invitation_queue WHERE createdAt <= q.createdAt) AS position,
        (SELECT begunAt FROM rounds WHERE name = ${batchDue.name}) AS lastBatchAt FROM invitation_queue q WHERE id = ${entryId}
    `.row<{ email: string; position: number; lastBatchAt: Date | null }>(this.db.read);
    if (!entry) return null;
    const { invitationsPerBatch, hoursBetweenBatches } = await this.settings.read();
    const [position, gap] = [Number(entry.position), hoursBetweenBatches * HOUR];
    const nextBatchAt = Math.max(Date.now(), (entry.lastBatchAt?.getTime() ?? Date.now()) + gap);
    return {
      email: entry.email,
      position,
      expectedAt: new Date(nextBatchAt + Math.floor((position - 1) / invitationsPerBatch) * gap),
    };
  }

  /** Oldest first. */
  search(typed: string, page: number): Promise<Stretch<QueueEntry>> {
    const matches = ifGiven(
      typed,
      sql`(email LIKE ${`%${literally(typed)}%`} OR undotted = ${undottedMailboxOf(typed)})`,
    );
    return stretchOfRows(page, PAGE_SIZE, (limit) =>
      sql`SELECT id, email, createdAt FROM invitation_queue WHERE ${matches} ORDER BY createdAt ${limit}`.rows(
        this.db.read,
      ),
    );
  }

  /** Returns how many were invited. */
  async release(admin: Admin, input: { count: string }): Promise<number> {
    demand(admin, 'send invitations');
    const { count } = validate(z.object({ count: wholeNumber(1, MAX_RELEASED) }), input);
    return this.db.transaction(async (tx) => {
      const invited = await this.inviteOldest(tx, count);
      await this.activities.record(tx, admin, {
        action: 'invite from the queue',
        target: 'queue',
        summary: String(invited),
      });
      return invited;
    });
  }

  async find(id: number): Promise<QueueEntry> {
    const entry = await sql`SELECT id, email, createdAt FROM invitation_queue WHERE id = ${id}`.row<QueueEntry>(
      this.db.read,
    );
    if (!entry) throw new NotFound();
    return entry;
  }

  remove(admin: Admin, id: number): Promise<void> {
    demand(admin, 'prune the invitation queue');
    return this.db.transaction(async (tx) => {
      if (await sql`DELETE FROM invitation_queue WHERE id = ${id}`.run(tx))
        await this.activities.record(tx, admin, {
          action: 'remove from the queue',
          target: 'queue',
          summary: `#${id}`,
        });
    });
  }

  private async beginIfDue(): Promise<void> {
    const { signUpsOpen, invitationRequired, hoursBetweenBatches } = this.face.now.settings;
    if (signUpsOpen && invitationRequired) await this.rounds.every(hoursBetweenBatches * HOUR, batchDue).run();
  }

  /** Taking the event away with the batch is what keeps a second run from inviting a second batch. */
  private releaseBatch(eventId: number): Promise<void> {
    return this.db.transaction(async (tx) => {
      if (await sql`DELETE FROM events WHERE id = ${eventId}`.run(tx))
        await this.inviteOldest(tx, (await this.settings.read(tx)).invitationsPerBatch);
    });
  }

  private async inviteOldest(tx: Transaction, count: number): Promise<number> {
    const entries =
      await sql`DELETE FROM invitation_queue ORDER BY createdAt LIMIT ${count} RETURNING email`.rows<QueueEntry>(tx);
    if (entries.length === 0) return 0;
    const ids =
      await sql`INSERT INTO invitations (email, sentAt) VALUES ${entries.map((entry) => [entry.email, new Date()])} RETURNING id`.ids(
        tx,
      );
    await this.outbox.promise(
      tx,
      queueInvitationMail,
      ids.map((invitationId) => ({ key: String(invitationId), payload: { invitationId } })),
    );
    return ids.length;
  }
}

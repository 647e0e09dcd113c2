import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { ActivityLog, type Admin, demand } from '#archive/admins';
import { SiteSettings } from '#archive/settings';
import { IS_RESTRICTED, type Member, ORPHAN_ACCOUNT } from '#archive/users';
import { Database, type Stretch, type Transaction, sql, stretchOfRows } from '#platform/database';
import { type BackgroundWork, Events, defineEvent, listen } from '#platform/events';
import { t } from '#platform/i18n';
import { Outbox } from '#platform/mail';
import { Denied, NotFound, required, textLines, validate, wholeNumber } from '#platform/rules';
import { invitationsGrantedMail } from './invitation.mail.js';

export const MAX_REQUESTED = 10;
const MAX_FOR_ALL = 19;
const MEMBERS_AT_A_TIME = 200;

export const grantToAll = z.object({ count: wholeNumber(1, MAX_FOR_ALL), onlyWithout: z.boolean() });
type Grant = z.output<typeof grantToAll> & { afterId: number };

const grantDue = defineEvent<Grant>('invitations.grantDue');

export interface InvitationRequest {
  id: number;
  userId: number;
  username: string;
  quantity: number;
  reason: string;
  createdAt: Date;
}

/** How members come by invitations to hand out. */
@Injectable()
export class InvitationGrants implements BackgroundWork {
  readonly listeners = [listen(grantDue, 'mail-bulk', (grant, eventId) => this.grantSome(grant, eventId))];

  constructor(
    private readonly activities: ActivityLog,
    private readonly db: Database,
    private readonly events: Events,
    private readonly outbox: Outbox,
    private readonly settings: SiteSettings,
  ) {}

  async canBeRequested(): Promise<boolean> {
    const { signUpsOpen, invitationRequired, membersRequestInvitations } = await this.settings.read();
    return signUpsOpen && invitationRequired && membersRequestInvitations;
  }

  requestOf(member: Member): Promise<InvitationRequest | undefined> {
    return sql`SELECT * FROM invitation_requests WHERE userId = ${member.id}`.row(this.db.read);
  }

  /** It takes the place of one that is waiting. */
  async request(member: Member, input: { quantity: string; reason: string }): Promise<void> {
    if (!(await this.canBeRequested())) throw new Denied(t('Invitations cannot be asked for just now.'));
    const { quantity, reason } = validate(
      z.object({ quantity: wholeNumber(1, MAX_REQUESTED), reason: required(textLines(1000)) }),
      input,
    );
    await this.db.transaction((tx) =>
      sql`REPLACE INTO invitation_requests (userId, quantity, reason) VALUES (${[member.id, quantity, reason]})`.run(
        tx,
      ),
    );
  }

  requests(page: number): Promise<Stretch<InvitationRequest>> {
    return stretchOfRows(page, 50, (limit) =>
      sql`SELECT r.*, u.username FROM invitation_requests r JOIN users u ON u.id = r.userId ORDER BY r.id ${limit}`.rows(
        this.db.read,
      ),
    );
  }

  /** A count of 0 declines it. */
  async answer(admin: Admin, requestId: number, input: { count: string }): Promise<void> {
    demand(admin, 'send invitations');
    const { count } = validate(z.object({ count: wholeNumber(0, MAX_REQUESTED) }), input);
    await this.db.transaction(async (tx) => {
      const [userId] = await sql`DELETE FROM invitation_requests WHERE id = ${requestId} RETURNING userId AS id`.ids(
        tx,
      );
      if (!userId) throw new NotFound();
      await this.give(tx, [userId], count, `request-${requestId}`);
      await this.activities.record(tx, admin, {
        action: count ? 'grant invitations' : 'decline invitations',
        target: `user ${userId}`,
        summary: String(count),
      });
    });
  }

  /** The worker does it, a few members at a time. */
  async giveToAll(admin: Admin, input: z.input<typeof grantToAll>): Promise<void> {
    demand(admin, 'give invitations to all members');
    const grant = validate(grantToAll, input);
    await this.db.transaction(async (tx) => {
      await this.events.record(tx, grantDue, { ...grant, afterId: 0 });
      await this.activities.record(tx, admin, {
        action: 'grant invitations',
        target: grant.onlyWithout ? 'members with none' : 'all members',
        summary: String(grant.count),
      });
    });
  }

  /** The event gives way to its successor in the transaction that gives, so nobody is given twice. */
  private grantSome(grant: Grant, eventId: number): Promise<void> {
    return this.db.transaction(async (tx) => {
      if (!(await sql`DELETE FROM events WHERE id = ${eventId}`.run(tx))) return;
      const users = await sql`
        SELECT id, activatedAt IS NOT NULL AND departure IS NULL AND username <> ${ORPHAN_ACCOUNT} AND NOT ${IS_RESTRICTED}
          AND NOT (${grant.onlyWithout} AND EXISTS (SELECT 1 FROM invitations WHERE userId = u.id AND redeemedAt IS NULL)) AS isDue
        FROM users u WHERE id > ${grant.afterId} ORDER BY id LIMIT ${MEMBERS_AT_A_TIME}`.rows<{
        id: number;
        isDue: number;
      }>(tx);
      if (users.length === 0) return;
      await this.give(
        tx,
        users.flatMap(({ id, isDue }) => (isDue ? id : [])),
        grant.count,
        `event-${eventId}`,
      );
      await this.events.record(tx, grantDue, { ...grant, afterId: users.at(-1)!.id });
    });
  }

  private async give(tx: Transaction, userIds: number[], count: number, cause: string): Promise<void> {
    const rows = userIds.flatMap((userId) => Array.from({ length: count }, () => [userId]));
    if (rows.length > 0) await sql`INSERT INTO invitations (userId) VALUES ${rows}`.run(tx);
    await this.outbox.promise(
      tx,
      invitationsGrantedMail,
      userIds.map((userId) => ({ key: `${cause}-${userId}`, payload: { userId, count } })),
    );
  }
}

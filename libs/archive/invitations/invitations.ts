import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { ActivityLog, type Admin, demand } from '#archive/admins';
import { InvitationLinks, type Member, isBlockedEmail } from '#archive/users';
import { email } from '#platform/credentials';
import { Database, type Sql, type Stretch, type Transaction, literally, sql, stretchOfRows } from '#platform/database';
import { t } from '#platform/i18n';
import { Outbox } from '#platform/mail';
import { Denied, Invalid, NotFound, validate } from '#platform/rules';
import { invitationMail } from './invitation.mail.js';

const PAGE_SIZE = 50;
const HOURS_BEFORE_RESENDING = 24;

export interface Invitation {
  id: number;
  /** A member's or an admin's name. Null is the queue. */
  creator: string | null;
  email: string | null;
  sentAt: Date | null;
  redeemedAt: Date | null;
  invitee: string | null;
  inviteeUserId: number | null;
  createdAt: Date;
}

export function canBeSent({ sentAt, redeemedAt }: Pick<Invitation, 'sentAt' | 'redeemedAt'>): boolean {
  return !redeemedAt && (!sentAt || Date.now() - sentAt.getTime() > HOURS_BEFORE_RESENDING * 3_600_000);
}

/** Invitations to make an account. Each works once. */
@Injectable()
export class SignUpInvitations {
  constructor(
    private readonly activities: ActivityLog,
    private readonly db: Database,
    private readonly links: InvitationLinks,
    private readonly outbox: Outbox,
  ) {}

  of(member: Member, page: number): Promise<Stretch<Invitation>> {
    return this.where(sql`i.userId = ${member.id}`, page);
  }

  /** By the start of its address, by its link, or by the name of whoever gave or used it. */
  search(typed: string, page: number): Promise<Stretch<Invitation>> {
    if (!typed) return this.where(sql`TRUE`, page);
    const userId = sql`(SELECT id FROM users WHERE username = ${typed})`;
    return this.where(
      sql`i.id IN (SELECT id FROM (SELECT id FROM invitations WHERE email LIKE ${`${literally(typed)}%`} UNION SELECT ${this.links.idIn(typed)}
        UNION SELECT id FROM invitations WHERE userId = ${userId} UNION SELECT id FROM invitations WHERE inviteeUserId = ${userId}) found)`,
      page,
    );
  }

  async invite(admin: Admin, input: { email: string }): Promise<void> {
    demand(admin, 'send invitations');
    const address = await this.usable(input);
    await this.db.transaction(async (tx) => {
      const [id] = await sql`INSERT INTO invitations (adminId) VALUES (${admin.adminId}) RETURNING id`.ids(tx);
      await this.mail(tx, id!, address);
      await this.activities.record(tx, admin, { action: 'send invitation', target: `invitation ${id}` });
    });
  }

  /** A member sends one of their own, or sends it again. */
  async send(member: Member, id: number, input: { email: string }): Promise<void> {
    const address = await this.usable(input);
    await this.db.transaction(async (tx) => {
      await lockToSend(tx, sql`id = ${id} AND userId = ${member.id}`);
      await this.mail(tx, id, address);
    });
  }

  resend(admin: Admin, id: number): Promise<void> {
    demand(admin, 'send invitations');
    return this.db.transaction(async (tx) => {
      await this.mail(tx, id, (await lockToSend(tx, sql`id = ${id} AND email IS NOT NULL`)).email!);
      await this.activities.record(tx, admin, { action: 'send invitation', target: `invitation ${id}` });
    });
  }

  withdraw(admin: Admin, id: number): Promise<void> {
    demand(admin, 'send invitations');
    return this.db.transaction(async (tx) => {
      if (!(await sql`DELETE FROM invitations WHERE id = ${id} AND redeemedAt IS NULL`.run(tx))) throw new NotFound();
      await this.activities.record(tx, admin, { action: 'withdraw invitation', target: `invitation ${id}` });
    });
  }

  async find(id: number): Promise<Invitation> {
    const [invitation] = (await this.where(sql`i.id = ${id}`, 1)).items;
    if (!invitation) throw new NotFound();
    return invitation;
  }

  private async mail(tx: Transaction, invitationId: number, address: string): Promise<void> {
    await sql`UPDATE invitations SET email = ${address}, sentAt = NOW() WHERE id = ${invitationId}`.run(tx);
    await this.outbox.promise(tx, invitationMail, [
      { key: `${invitationId}-${Date.now()}`, payload: { invitationId } },
    ]);
  }

  private async usable(input: { email: string }): Promise<string> {
    const address = validate(z.object({ email }), input).email;
    if (await isBlockedEmail(this.db.read, address))
      throw new Invalid({ email: t('That address cannot be used here.') });
    return address;
  }

  private where(condition: Sql, page: number): Promise<Stretch<Invitation>> {
    return stretchOfRows(page, PAGE_SIZE, (limit) =>
      sql`
        SELECT i.*, COALESCE(u.username, a.name) AS creator, invitee.username AS invitee FROM invitations i LEFT JOIN users u ON u.id = i.userId
        LEFT JOIN admins a ON a.id = i.adminId LEFT JOIN users invitee ON invitee.id = i.inviteeUserId
        WHERE ${condition} ORDER BY i.id DESC ${limit}`.rows(this.db.read),
    );
  }
}

async function lockToSend(tx: Transaction, condition: Sql): Promise<Invitation> {
  const invitation = await sql`SELECT * FROM invitations WHERE ${condition} FOR UPDATE`.row<Invitation>(tx);
  if (!invitation) throw new NotFound();
  if (!canBeSent(invitation))
    throw new Denied(t('An invitation can be sent again after a day, if it has not been used.'));
  return invitation;
}

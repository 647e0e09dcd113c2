import { Injectable } from '@nestjs/common';
import {
  InvitationQueue,
  invitationMail,
  invitationsGrantedMail,
  queueInvitationMail,
  queuePlaceMail,
} from '#archive/invitations';
import { InvitationLinks } from '#archive/users';
import { Database, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { type Mail, writes } from '#platform/mail';
import { Letters } from './letters.js';
import { recipientOf } from './recipients.js';

@Injectable()
export class InvitationMail {
  readonly writers = [
    writes(invitationMail, ({ invitationId }) => this.invitation(invitationId)),
    writes(queueInvitationMail, ({ invitationId }) => this.invitation(invitationId)),
    writes(queuePlaceMail, ({ entryId }) => this.place(entryId)),
    writes(invitationsGrantedMail, ({ userId, count }) => this.granted(userId, count)),
  ];

  constructor(
    private readonly db: Database,
    private readonly letters: Letters,
    private readonly links: InvitationLinks,
    private readonly queue: InvitationQueue,
  ) {}

  private async invitation(id: number): Promise<Mail | null> {
    const invitation = await sql`
      SELECT i.email, u.username AS giver FROM invitations i LEFT JOIN users u ON u.id = i.userId WHERE i.id = ${id} AND i.redeemedAt IS NULL
    `.row<{ email: string | null; giver: string | null }>(this.db.read);
    if (!invitation?.email) return null;
    const { email, giver } = invitation;
    return this.letters.notice({ email }, (site) => ({
      subject: t('Your invitation to {site}', { site }),
      paragraphs: [
        giver
          ? t('{giver} has invited you to make an account on {site}.', { giver, site })
          : t('You are invited to make an account on {site}.', { site }),
      ],
      closing: t('This link works once:'),
      path: this.links.pathOf(id),
    }));
  }

  private async place(entryId: number): Promise<Mail | null> {
    const place = await this.queue.placeOf(entryId);
    if (!place) return null;
    return this.letters.notice({ email: place.email }, (site) => ({
      subject: t('You are in the queue for {site}', { site }),
      paragraphs: [t('You are number {position, number}. We expect to invite you on {expectedAt, date, long}.', place)],
      closing: t('See where you stand at any time:'),
      path: this.queue.pathToPlace(entryId),
    }));
  }

  private async granted(userId: number, count: number): Promise<Mail | null> {
    const member = await recipientOf(this.db.read, userId);
    if (!member) return null;
    return this.letters.notice(member, (site) =>
      count > 0
        ? {
            subject: t('You have invitations to {site} to hand out', { site }),
            paragraphs: [
              t('You have been given {count, plural, one {an invitation} other {# invitations}}.', { count }),
            ],
            path: `/users/${member.username}/invitations`,
          }
        : {
            subject: t('Your request for invitations to {site}', { site }),
            paragraphs: [t('We are sorry, but it cannot be granted just now.')],
          },
    );
  }
}

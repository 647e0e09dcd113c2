import { Injectable } from '@nestjs/common';
import { Invitations, coCreatorAdded, coCreatorInvited } from '#archive/cocreators';
import { Database, sql } from '#platform/database';
import { type BackgroundWork, listen } from '#platform/events';
import { t } from '#platform/i18n';
import { Outbox } from '#platform/mail';
import { type Letter, Letters } from './letters.js';
import { recipientOf } from './recipients.js';

interface News {
  userId: number;
  byUserId: number;
  workId?: number | null;
  seriesId?: number | null;
}

const INVITED: Letter = {
  template: 'co-creator-invited',
  subject: (site) => t('An invitation to be a co-creator on {site}', { site }),
};
const ADDED: Letter = {
  template: 'co-creator-added',
  subject: (site) => t('You have been credited as a co-creator on {site}', { site }),
};

@Injectable()
export class CoCreatorMail implements BackgroundWork {
  readonly listeners = [
    listen(coCreatorAdded, 'mail', (news, eventId) => this.send(ADDED, news, eventId)),
    listen(coCreatorInvited, 'mail', async ({ invitationId, byUserId }, eventId) => {
      const invitation = await this.invitations.find(invitationId);
      if (invitation) await this.send(INVITED, { ...invitation, byUserId }, eventId);
    }),
  ];

  constructor(
    private readonly db: Database,
    private readonly invitations: Invitations,
    private readonly letters: Letters,
    private readonly outbox: Outbox,
  ) {}

  private send(letter: Letter, { userId, byUserId, workId, seriesId }: News, eventId: number): Promise<void> {
    return this.db.transaction(async (tx) => {
      const [recipient, sender] = [await recipientOf(tx, userId), await recipientOf(tx, byUserId)];
      const from = workId ? sql`works WHERE id = ${workId} AND NOT deleted` : sql`series WHERE id = ${seriesId ?? 0}`;
      const creation = await sql`SELECT title FROM ${from}`.row<{ title: string }>(tx);
      if (!recipient || !sender || !creation) return;
      const values = {
        title: creation.title,
        sender: sender.username,
        path: workId ? `/works/${workId}` : `/series/${seriesId}`,
        answerPath: `/users/${recipient.username}/creatorships`,
      };
      await this.outbox.queue(tx, `event-${eventId}-user-${userId}`, () =>
        this.letters.write(letter, recipient, values),
      );
    });
  }
}

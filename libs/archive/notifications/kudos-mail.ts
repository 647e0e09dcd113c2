import { Injectable } from '@nestjs/common';
import { KUDOS_NAMED, unnamedGivers } from '#archive/kudos';
import { Site } from '#platform/config';
import { Database, Sql, inBatches, sql } from '#platform/database';
import { type BackgroundWork, type Round, Rounds, defineEvent, listen } from '#platform/events';
import { t } from '#platform/i18n';
import { type Mail, Outbox, defineMail, writes } from '#platform/mail';
import { Letters } from './letters.js';
import { recipientOf } from './recipients.js';

const BATCH_SIZE = 1000;
const WORKS_IN_A_MAIL = 200;

const roundBegun = defineEvent<Round>('kudos.roundBegun');
const digest = defineMail<Round & { userId: number }>('kudos', 'bulk');

/** One mail a day to each creator, with all of that day's kudos. */
@Injectable()
export class KudosMail implements BackgroundWork {
  readonly listeners = [listen(roundBegun, 'mail-bulk', (round) => this.announce(round))];
  readonly schedules = [this.rounds.every(this.site.settings.mail.digestsInterval, roundBegun)];
  readonly writers = [writes(digest, (round) => this.write(round))];

  constructor(
    private readonly db: Database,
    private readonly letters: Letters,
    private readonly outbox: Outbox,
    private readonly rounds: Rounds,
    private readonly site: Site,
  ) {}

  private async announce(round: Round): Promise<void> {
    // An hour at a time, so that no statement reads a whole day of a large archive.
    for (let since = round.since; since < round.until; since += 3_600_000) {
      const userIds = await sql`
        SELECT DISTINCT cr.userId AS id FROM kudos k STRAIGHT_JOIN creatorships cr ON cr.workId = k.workId
        WHERE ${givenIn({ since, until: Math.min(round.until, since + 3_600_000) })}`.ids(this.db.read);
      for (const batch of inBatches(userIds, BATCH_SIZE)) {
        const mails = batch.map((userId) => ({ key: `${round.until}-${userId}`, payload: { ...round, userId } }));
        await this.db.transaction((tx) => this.outbox.promise(tx, digest, mails));
      }
    }
  }

  private async write({ userId, ...round }: Round & { userId: number }): Promise<Mail | null> {
    const recipient = await recipientOf(this.db.read, userId);
    if (!recipient?.preferences.kudosMail) return null;
    const works = await sql`
      SELECT w.id, w.title, COUNT(k.userId) AS members, COUNT(*) - COUNT(k.userId) AS guests,
        GROUP_CONCAT(u.username ORDER BY k.createdAt SEPARATOR ', ' LIMIT ${KUDOS_NAMED}) AS names
      FROM works w JOIN kudos k ON k.workId = w.id AND k.isGuest IN (FALSE, TRUE) AND ${givenIn(round)} LEFT JOIN users u ON u.id = k.userId
      WHERE w.id IN (SELECT workId FROM creatorships WHERE userId = ${userId}) AND NOT w.deleted
      GROUP BY w.id ORDER BY COUNT(*) DESC, w.title LIMIT ${WORKS_IN_A_MAIL}
    `.rows<{ id: number; title: string; members: number; guests: number; names: string | null }>(this.db.read);
    if (works.length === 0) return null;

    const stream = { kind: 'preference', userId, name: 'kudosMail' } as const;
    const letter = { template: 'kudos', subject: (site: string) => t('New kudos on {site}', { site }), stream };
    return this.letters.write(letter, recipient, () => ({
      works: works.map(({ id, title, names, members, guests }) => ({
        title,
        path: `/works/${id}`,
        givers: [names, unnamedGivers(members - KUDOS_NAMED, guests, recipient.preferences.hideNumbers)]
          .filter(Boolean)
          .join(', '),
      })),
    }));
  }
}

function givenIn({ since, until }: Round): Sql {
  return sql`k.createdAt > ${new Date(since)} AND k.createdAt <= ${new Date(until)}`;
}

import { Injectable } from '@nestjs/common';
import { type WorkFacts, WorkReading, bylineOf, bylineText, mailKeyAbout, workAnnounced } from '#archive/works';
import { Database, type Transaction, sql } from '#platform/database';
import { type BackgroundWork, listen } from '#platform/events';
import { t } from '#platform/i18n';
import { Outbox, mailWithdrawn } from '#platform/mail';
import { Letters } from './letters.js';
import { isCreatorOf, recipientsWhere } from './recipients.js';

/** Tells those whom a work is given to, and those whose works it cites, once readers can see it. Each is told once. */
@Injectable()
export class AnnouncementMail implements BackgroundWork {
  readonly listeners = [
    listen(workAnnounced, 'mail', ({ workId }) => this.announce(workId)),
    listen(mailWithdrawn, 'mail', ({ mailKey }) => this.writeAgain(mailKey)),
  ];

  constructor(
    private readonly db: Database,
    private readonly letters: Letters,
    private readonly outbox: Outbox,
    private readonly works: WorkReading,
  ) {}

  private async announce(workId: number): Promise<void> {
    const isDue = sql`EXISTS (SELECT 1 FROM gifts WHERE workId = ${workId} AND NOT announced)
      OR EXISTS (SELECT 1 FROM citations WHERE workId = ${workId} AND NOT announced)`;
    if (!(await sql`SELECT 1 FROM DUAL WHERE ${isDue}`.row(this.db.read))) return;
    const work = (await this.works.searchable([workId]))[0]?.facts;
    if (!work) return;
    const isCurrent = await this.db.transaction(async (tx) => {
      if (
        !(await sql`SELECT 1 FROM works WHERE id = ${workId} AND concealments = ${work.concealments} LOCK IN SHARE MODE`.row(
          tx,
        ))
      )
        return false;
      await this.tellRecipients(tx, work);
      await this.tellCited(tx, work);
      return true;
    });
    if (!isCurrent) await this.announce(workId);
  }

  /** As the work is now, if readers can still see it. */
  private async writeAgain(mailKey: string): Promise<void> {
    const [, workId, kind, otherId] = /(\d+)-(gift|citation)-(\d+)/.exec(mailKey) ?? [];
    if (!workId || !otherId) return;
    const [table, other] = kind === 'gift' ? [sql`gifts`, sql`userId`] : [sql`citations`, sql`citedWorkId`];
    await this.db.transaction((tx) =>
      sql`UPDATE ${table} SET announced = FALSE WHERE workId = ${workId} AND ${other} = ${otherId}`.run(tx),
    );
    await this.announce(Number(workId));
  }

  private async tellRecipients(tx: Transaction, work: WorkFacts): Promise<void> {
    const gifts = await sql`
      SELECT id, userId FROM gifts WHERE workId = ${work.id} AND NOT announced AND NOT refused FOR UPDATE`.rows<{
      id: number;
      userId: number;
    }>(tx);
    const letter = { template: 'gift', subject: (site: string) => t('A gift for you on {site}', { site }) };
    for (const { id, userId } of gifts) {
      const [recipient] = await recipientsWhere(tx, sql`u.id = ${userId} AND NOT ${isCreatorOf(work.id)}`);
      if (recipient?.preferences.giftMail)
        await this.outbox.queue(tx, `${mailKeyAbout(work.id)}gift-${userId}`, () =>
          this.letters.write(
            { ...letter, stream: { kind: 'preference', userId, name: 'giftMail' } },
            recipient,
            valuesOf(work),
          ),
        );
      await sql`UPDATE gifts SET announced = TRUE WHERE id = ${id}`.run(tx);
    }
  }

  private async tellCited(tx: Transaction, work: WorkFacts): Promise<void> {
    const citations = await sql`
      SELECT ci.id, ci.translation, w.id AS citedId, w.title AS cited FROM citations ci JOIN works w ON w.id = ci.citedWorkId
      WHERE ci.workId = ${work.id} AND NOT ci.announced AND NOT w.deleted FOR UPDATE
    `.rows<{ id: number; translation: boolean; citedId: number; cited: string }>(tx);
    for (const { id, translation, citedId, cited } of citations) {
      const subject = (): string =>
        translation ? t('“{cited}” has been translated', { cited }) : t('“{cited}” has inspired a work', { cited });
      for (const creator of await recipientsWhere(tx, isCreatorOf(citedId))) {
        const values = {
          ...valuesOf(work),
          cited,
          translation,
          reviewPath: `/users/${creator.username}/related_works`,
        };
        await this.outbox.queue(tx, `${mailKeyAbout(work.id)}citation-${citedId}-user-${creator.id}`, () =>
          this.letters.write({ template: 'citation', subject }, creator, values),
        );
      }
      await sql`UPDATE citations SET announced = TRUE WHERE id = ${id}`.run(tx);
    }
  }
}

function valuesOf(work: WorkFacts): object {
  return { title: work.title, byline: bylineText(bylineOf(work)), path: `/works/${work.id}` };
}

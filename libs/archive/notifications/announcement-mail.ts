import { Injectable } from '@nestjs/common';
import { HAS_CHALLENGE } from '#archive/challenges';
import {
  bylineOf,
  bylineText,
  IS_COLLECTED,
  mailKeyAbout,
  workAnnounced,
  type WorkFacts,
  WorkReading,
} from '#archive/works';
import { Database, sql, type Transaction } from '#platform/database';
import { type BackgroundWork, listen } from '#platform/events';
import { t } from '#platform/i18n';
import { mailWithdrawn, Outbox } from '#platform/mail';
import { safe } from '#platform/templates';
import { type CleanHtml, withoutImages } from '#text';
import { ownOrParents } from './collection-mail.js';
import { Letters } from './letters.js';
import { isCreatorOf, recipientsWhere } from './recipients.js';

/** Tells those whom a work is given to, and those whose prompts it fills or whose works it cites, once readers can see it. Each is told once. */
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
      OR EXISTS (SELECT 1 FROM claims WHERE workId = ${workId} AND NOT announced)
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
      await this.tellPrompters(tx, work);
      await this.tellCited(tx, work);
      return true;
    });
    if (!isCurrent) await this.announce(workId);
  }

  /** As the work is now, if readers can still see it. */
  private async writeAgain(mailKey: string): Promise<void> {
    const [, workId, kind, otherId] = /(\d+)-(gift|citation|claim)-(\d+)/.exec(mailKey) ?? [];
    if (!workId || !otherId) return;
    const [table, other] =
      kind === 'gift'
        ? [sql`gifts`, sql`userId`]
        : kind === 'claim'
          ? [sql`claims`, sql`id`]
          : [sql`citations`, sql`citedWorkId`];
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
    const messages =
      gifts.length === 0
        ? []
        : await sql`
      SELECT DISTINCT ${ownOrParents(sql`giftMessage`)} AS message FROM collection_items ci JOIN collections co ON co.id = ci.collectionId
      WHERE ci.workId = ${work.id} AND ${IS_COLLECTED} AND co.name IS NOT NULL HAVING message <> ''`.rows<{
            message: CleanHtml;
          }>(tx);
    const values = { ...valuesOf(work), messages: messages.map(({ message }) => safe(withoutImages(message))) };
    const letter = { template: 'gift', subject: (site: string) => t('A gift for you on {site}', { site }) };
    for (const { id, userId } of gifts) {
      const [recipient] = await recipientsWhere(tx, sql`u.id = ${userId} AND NOT ${isCreatorOf(work.id)}`);
      if (recipient?.preferences.giftMail)
        await this.outbox.queue(tx, `${mailKeyAbout(work.id)}gift-${userId}`, () =>
          this.letters.write(
            { ...letter, stream: { kind: 'preference', userId, name: 'giftMail' } },
            recipient,
            values,
          ),
        );
      await sql`UPDATE gifts SET announced = TRUE WHERE id = ${id}`.run(tx);
    }
  }

  private async tellPrompters(tx: Transaction, work: WorkFacts): Promise<void> {
    const claims = await sql`
      SELECT a.id, su.userId, co.title FROM claims a JOIN prompts pr ON pr.id = a.promptId JOIN sign_ups su ON su.id = pr.signUpId
        JOIN collections co ON co.id = a.collectionId
      WHERE a.workId = ${work.id} AND NOT a.announced AND ${HAS_CHALLENGE}`.rows<{
      id: number;
      userId: number;
      title: string;
    }>(tx);
    for (const { id, userId, title } of claims) {
      if (!(await sql`UPDATE claims SET announced = TRUE WHERE id = ${id} AND NOT announced`.run(tx))) continue;
      for (const prompter of await recipientsWhere(tx, sql`u.id = ${userId} AND NOT ${isCreatorOf(work.id)}`)) {
        await this.outbox.queue(tx, `${mailKeyAbout(work.id)}claim-${id}`, () =>
          this.letters.notice(prompter, () => ({
            subject: t('Your prompt in {title} has been filled', { title }),
            paragraphs: [
              t('“{title}” by {byline} fills one of your prompts.', {
                title: work.title,
                byline: bylineText(bylineOf(work)),
              }),
            ],
            path: `/works/${work.id}`,
          })),
        );
      }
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

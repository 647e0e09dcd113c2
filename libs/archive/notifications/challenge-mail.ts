import { Injectable } from '@nestjs/common';
import {
  assignmentsSent,
  ENTRANTS,
  giverDefaulted,
  HAS_CHALLENGE,
  matchingEnded,
  promptName,
  promptsOf,
  recipientWithdrew,
  tagLinesOf,
} from '#archive/challenges';
import type { Collection } from '#archive/collections';
import { tagLabel } from '#archive/tags';
import { type Creator, creatorName } from '#archive/works';
import { Database, inBatches, sql } from '#platform/database';
import { type BackgroundWork, listen } from '#platform/events';
import { minuteIn, t } from '#platform/i18n';
import { defineMail, type Mail, Outbox, writes } from '#platform/mail';
import { safe } from '#platform/templates';
import { type CleanHtml, withoutImages } from '#text';
import { ownOrParents } from './collection-mail.js';
import { Letters } from './letters.js';
import type { Notice } from './notice.js';
import { recipientOf, recipientsWhere } from './recipients.js';
import { Unsubscribing } from './unsubscribing.js';

const assignment = defineMail<{ assignmentId: number }>('assignment', 'bulk');

type Named = Pick<Collection, 'name' | 'title'>;

/** Sends givers their assignments, and tells those who run an exchange how it is going. */
@Injectable()
export class ChallengeMail implements BackgroundWork {
  readonly listeners = [
    listen(matchingEnded, 'mail', ({ collectionId, outcome }, eventId) =>
      this.tellMaintainers(collectionId, eventId, (collection) => outcomeOf(collection, outcome)),
    ),
    listen(assignmentsSent, 'mail', ({ collectionId, assignmentId }, eventId) =>
      this.send(collectionId, assignmentId, eventId),
    ),
    listen(giverDefaulted, 'mail', ({ assignmentId }, eventId) => this.tellOfDefault(assignmentId, eventId)),
    listen(recipientWithdrew, 'mail', ({ collectionId, giverId }, eventId) =>
      this.release(collectionId, giverId, eventId),
    ),
  ];
  readonly writers = [writes(assignment, ({ assignmentId }) => this.writeAssignment(assignmentId))];

  constructor(
    private readonly db: Database,
    private readonly letters: Letters,
    private readonly outbox: Outbox,
    private readonly unsubscribing: Unsubscribing,
  ) {}

  private async send(collectionId: number, only: number | undefined, eventId: number): Promise<void> {
    const ids = only
      ? [only]
      : await sql`SELECT id FROM assignments WHERE collectionId = ${collectionId} AND sentAt IS NOT NULL`.ids(
          this.db.read,
        );
    for (const batch of inBatches(ids, 500))
      await this.db.transaction((tx) =>
        this.outbox.promise(
          tx,
          assignment,
          batch.map((assignmentId) => ({ key: String(assignmentId), payload: { assignmentId } })),
        ),
      );
    if (only) return;
    await this.tellMaintainers(collectionId, eventId, ({ name, title }) => ({
      subject: t('The assignments of {title} have been sent', { title }),
      paragraphs: [
        t('{count, plural, one {# assignment is} other {# assignments are}} on the way.', { count: ids.length }),
      ],
      path: `/collections/${name}/assignments`,
    }));
  }

  /** It names nobody, since the recipient might be one of its readers. */
  private async tellOfDefault(assignmentId: number, eventId: number): Promise<void> {
    const giver = await sql`
      SELECT collectionId FROM assignments WHERE id = ${assignmentId} AND isDefaulted`.row<{ collectionId: number }>(
      this.db.read,
    );
    if (!giver) return;
    await this.tellMaintainers(giver.collectionId, eventId, ({ name, title }) => ({
      subject: t('A default in {title}', { title }),
      paragraphs: [t('A giver has defaulted, so a recipient needs a pinch hitter.')],
      path: `/collections/${name}/assignments?status=defaulted`,
    }));
  }

  private async release(collectionId: number, giverId: number, eventId: number): Promise<void> {
    const giver = await recipientOf(this.db.read, giverId);
    const collection =
      await sql`SELECT name, title FROM collections WHERE id = ${collectionId} AND name IS NOT NULL`.row<Named>(
        this.db.read,
      );
    if (!giver || !collection) return;
    const word = (): Notice => ({
      subject: t('Your recipient has left {title}', { title: collection.title }),
      paragraphs: [
        t('Their sign-up has been deleted, so you no longer have that assignment. Any draft of yours is still there.'),
      ],
      path: `/collections/${collection.name}`,
    });
    await this.db.transaction((tx) =>
      this.outbox.queue(tx, `event-${eventId}`, () => this.letters.notice(giver, word)),
    );
  }

  /** At the collection's address, or if it has none, each at their own. */
  private async tellMaintainers(
    collectionId: number,
    eventId: number,
    word: (collection: Named) => Notice,
  ): Promise<void> {
    const collection = await sql`
      SELECT co.name, co.title, co.parentId, ${ownOrParents(sql`email`)} AS email FROM collections co WHERE co.id = ${collectionId} AND co.name IS NOT NULL
    `.row<Named & Pick<Collection, 'email' | 'parentId'>>(this.db.read);
    if (!collection) return;
    const stream = collection.email ? await this.unsubscribing.streamToGuest(collection.email) : null;
    const maintains = sql`u.id IN (SELECT userId FROM collection_participants WHERE collectionId IN (${collectionId}, ${collection.parentId}) AND role IN ('owner', 'moderator'))`;
    await this.db.transaction(async (tx) => {
      for (const to of stream ? [{ id: 0, email: collection.email }] : await recipientsWhere(tx, maintains))
        await this.outbox.queue(tx, `event-${eventId}-user-${to.id}`, () =>
          this.letters.notice(to, () => word(collection), stream ?? undefined),
        );
    });
  }

  private async writeAssignment(id: number): Promise<Mail | null> {
    const found = await sql`
      SELECT a.userId, a.signUpId, a.isPinchHit, co.name, co.title, ${ownOrParents(sql`assignmentMessage`)} AS message, p.name AS pseud, u.username,
        (SELECT moment FROM challenge_dates WHERE collectionId = co.id AND step = 'due') AS dueAt
      FROM assignments a JOIN collections co ON co.id = a.collectionId JOIN (${ENTRANTS}) ON su.id = a.signUpId
      WHERE a.id = ${id} AND a.sentAt IS NOT NULL AND NOT a.isDefaulted AND ${HAS_CHALLENGE}
    `.row<Named & Creator & { signUpId: number; isPinchHit: boolean; message: CleanHtml; dueAt: Date | null }>(
      this.db.read,
    );
    const giver = found && (await recipientOf(this.db.read, found.userId));
    if (!found || !giver) return null;
    const { name, title, signUpId, isPinchHit, dueAt } = found;
    const requests = (await promptsOf(this.db.read, [signUpId]))
      .get(signUpId)!
      .filter(({ side }) => side === 'request');
    const { timeZone: zone } = giver.preferences;
    const subject = (): string =>
      isPinchHit ? t('Your pinch hit for {title}', { title }) : t('Your assignment for {title}', { title });
    return this.letters.write({ template: 'assignment', subject }, giver, () => ({
      title,
      recipient: creatorName(found),
      due: dueAt && `${minuteIn(dueAt, zone)} (${zone})`,
      message: safe(withoutImages(found.message)),
      requests: requests.map((request) => ({
        ...request,
        heading: promptName('exchange', 'request', request.position),
        description: safe(withoutImages(request.description)),
        lines: tagLinesOf(request).map(({ label, isAny, tags }) => ({
          label,
          text: isAny ? t('Any') : tags.map(tagLabel).join(', '),
        })),
      })),
      path: `/collections/${name}/assignments/${id}`,
    }));
  }
}

function outcomeOf({ name, title }: Named, outcome: 'ready' | 'no matches' | 'invalid'): Notice {
  const [subject, advice] = {
    ready: [
      t('The matches for {title} are ready', { title }),
      t('Assignments have been drafted. Nobody is told until an owner sends them.'),
    ],
    'no matches': [
      t('No matches were found for {title}', { title }),
      t('No offer meets any request. Ask for fewer tags to match, and try again.'),
    ],
    invalid: [
      t('Some sign-ups for {title} are invalid', { title }),
      t('Matching has stopped, because some sign-ups break the challenge’s rules. Mend or delete them, and try again.'),
    ],
  }[outcome] as [string, string];
  return { subject, paragraphs: [advice], path: `/collections/${name}/matching` };
}

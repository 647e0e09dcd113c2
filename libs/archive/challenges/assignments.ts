import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { canOwn } from '#archive/collections';
import { avoids, type Member, Pseuds } from '#archive/users';
import { assigning, counting, Database, sql, type Transaction } from '#platform/database';
import { defineEvent, Events } from '#platform/events';
import { t } from '#platform/i18n';
import { Denied, enforce, Invalid, NotFound, required, textLine, validate } from '#platform/rules';
import { singleLine } from '#text';
import { type Challenge, IS_HANDED_IN, lockChallenge } from './challenge.js';
import { canMatch } from './challenge.policy.js';
import { type Lack, LACKS } from './matching/match-reading.js';
import { isPotentialMatch } from './matching/matching.js';

/** With no assignment named, they have all been sent. */
export const assignmentsSent = defineEvent<{ collectionId: number; assignmentId?: number }>(
  'challenge.assignmentsSent',
);
export const giverDefaulted = defineEvent<{ assignmentId: number }>('challenge.giverDefaulted');

export const recipientWithdrew = defineEvent<{ collectionId: number; giverId: number }>('challenge.recipientWithdrew');

const pairSchema = z.object({
  giver: required(textLine(100)),
  recipient: required(textLine(100)),
  isPinchHit: z.boolean().default(false),
});

interface Assignment {
  id: number;
  signUpId: number;
  userId: number | null;
  isDefaulted: boolean;
  isCovered: boolean;
  isHandedIn: number;
}

/** Who gives to whom: the owner's edits before sending, and defaults and pinch hits after. */
@Injectable()
export class Assignments {
  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly pseuds: Pseuds,
  ) {}

  /** Adds a pair beside any others, so that someone who lacks a recipient can be a second giver. */
  pair(member: Member, collectionId: number, input: z.input<typeof pairSchema>): Promise<void> {
    const { isPinchHit, ...names } = validate(pairSchema, input);
    return this.asOwner(member, collectionId, async (tx, challenge) => {
      enforce(canMatch(challenge));
      const [giver, recipient] = [
        await this.person(tx, collectionId, 'giver', names.giver),
        await this.person(tx, collectionId, 'recipient', names.recipient),
      ];
      if (!recipient.signUpId)
        throw new Invalid({ recipient: t('{name} has not signed up.', { name: names.recipient }) });
      if (giver.userId === recipient.userId) throw new Invalid({ giver: t('Nobody can give to themselves.') });
      if (
        !isPinchHit &&
        !(giver.signUpId && (await isPotentialMatch(tx, challenge, giver.signUpId, recipient.signUpId)))
      )
        throw new Invalid({
          giver: t(
            '{giver} is not a potential match for {recipient}. Choose another, or write them in as a pinch hitter.',
            names,
          ),
        });
      await sql`DELETE FROM assignments WHERE signUpId = ${recipient.signUpId} AND (userId IS NULL OR userId = ${giver.userId})`.run(
        tx,
      );
      await sql`INSERT INTO assignments SET ${assigning({ collectionId, signUpId: recipient.signUpId, userId: giver.userId, pseudId: giver.pseudId, isPinchHit })}`.run(
        tx,
      );
    });
  }

  unpair(member: Member, collectionId: number, id: number): Promise<void> {
    return this.asOwner(member, collectionId, async (tx, challenge) => {
      enforce(canMatch(challenge));
      await sql`DELETE FROM assignments WHERE id = ${id} AND collectionId = ${collectionId}`.run(tx);
    });
  }

  async send(member: Member, collectionId: number): Promise<void> {
    // A block that has come since the draft. This is committed by itself, so that the gap can then be seen and filled.
    await this.asOwner(member, collectionId, (tx) =>
      sql`
      DELETE a FROM assignments a JOIN sign_ups su ON su.id = a.signUpId WHERE a.collectionId = ${collectionId} AND a.sentAt IS NULL AND NOT a.isPinchHit
        AND (${avoids('block', sql`a.userId`, sql`su.userId`)} OR ${avoids('block', sql`su.userId`, sql`a.userId`)})`.run(
        tx,
      ),
    );
    await this.asOwner(member, collectionId, async (tx, challenge) => {
      if (challenge.sentAt) return;
      enforce(canMatch(challenge));
      const lacking = await sql`SELECT ${counting(LACKS)} FROM sign_ups su WHERE su.collectionId = ${collectionId}`.row<
        Record<Lack, number>
      >(tx);
      if (challenge.signUps === 0 || lacking!.giver + lacking!.recipient > 0)
        throw new Denied(
          t(
            'Nothing was sent, since everyone needs both: {giver, plural, one {# lacks} other {# lack}} a giver, and {recipient, plural, one {# lacks} other {# lack}} a recipient.',
            lacking!,
          ),
        );
      await sql`DELETE FROM assignments WHERE collectionId = ${collectionId} AND userId IS NULL`.run(tx);
      await sql`UPDATE assignments SET sentAt = NOW() WHERE collectionId = ${collectionId}`.run(tx);
      await sql`DELETE FROM potential_matches WHERE collectionId = ${collectionId}`.run(tx);
      await sql`UPDATE challenges SET sentAt = NOW() WHERE collectionId = ${collectionId}`.run(tx);
      await this.events.record(tx, assignmentsSent, { collectionId });
    });
  }

  /** The works and their gifts stay. */
  purge(member: Member, collectionId: number): Promise<void> {
    return this.asOwner(member, collectionId, async (tx) => {
      await sql`DELETE FROM assignments WHERE collectionId = ${collectionId}`.run(tx);
      await sql`UPDATE challenges SET sentAt = NULL, matchState = 'none', matchRun = matchRun + 1 WHERE collectionId = ${collectionId}`.run(
        tx,
      );
    });
  }

  /** By its giver, which tells the maintainers, or by an owner. */
  default(member: Member, collectionId: number, id: number): Promise<void> {
    return this.db.transaction(async (tx) => {
      const { collection } = await lockChallenge(tx, member, collectionId, 'exchange');
      const assignment = await sentAssignment(tx, collectionId, id);
      if (assignment.userId !== member.id) enforce(canOwn(collection));
      if (assignment.isDefaulted) return;
      if (assignment.isHandedIn) throw new Denied(t('A work has been posted for that assignment.'));
      await sql`UPDATE assignments SET isDefaulted = TRUE WHERE id = ${id}`.run(tx);
      if (assignment.userId === member.id) await this.events.record(tx, giverDefaulted, { assignmentId: id });
    });
  }

  defaultAll(member: Member, collectionId: number): Promise<number> {
    return this.asOwner(member, collectionId, (tx) => defaultUnposted(tx, collectionId));
  }

  /** A pinch hitter who has been named keeps their assignment. */
  undoDefault(member: Member, collectionId: number, id: number): Promise<void> {
    return this.asOwner(member, collectionId, async (tx) => {
      if (!(await sentAssignment(tx, collectionId, id)).userId)
        throw new Denied(t('That assignment has no giver. Name a pinch hitter.'));
      await sql`UPDATE assignments SET isDefaulted = FALSE, isCovered = FALSE WHERE id = ${id}`.run(tx);
    });
  }

  pinchHit(member: Member, collectionId: number, id: number, name: string): Promise<void> {
    return this.asOwner(member, collectionId, async (tx) => {
      const { signUpId, isCovered, isHandedIn } = await sentAssignment(tx, collectionId, id);
      if (isCovered || isHandedIn) throw new Denied(t('That assignment has a pinch hitter or a work already.'));
      const {
        userId,
        pseudId,
        signUpId: own,
      } = await this.person(tx, collectionId, 'giver', singleLine(name).slice(0, 100).toWellFormed());
      if (own === signUpId) throw new Invalid({ giver: t('Nobody can give to themselves.') });
      await sql`UPDATE assignments SET isDefaulted = TRUE, isCovered = TRUE WHERE id = ${id}`.run(tx);
      const [assignmentId] =
        await sql`INSERT INTO assignments SET ${assigning({ collectionId, signUpId, userId, pseudId, isPinchHit: true })}, sentAt = NOW() RETURNING id`.ids(
          tx,
        );
      await this.events.record(tx, assignmentsSent, { collectionId, assignmentId });
    });
  }

  /** Someone who has signed up goes by that pseud, however they were named. */
  private async person(
    tx: Transaction,
    collectionId: number,
    field: string,
    name: string,
  ): Promise<{ userId: number; pseudId: number; signUpId?: number }> {
    const pseud = await this.pseuds.findByByline(tx, name);
    if (!pseud) throw new Invalid({ [field]: t('There is no account called “{name}”.', { name }) });
    const signUp =
      await sql`SELECT id, pseudId FROM sign_ups WHERE collectionId = ${collectionId} AND userId = ${pseud.userId}`.row<
        Record<'id' | 'pseudId', number>
      >(tx);
    return { userId: pseud.userId, pseudId: signUp?.pseudId ?? pseud.id, signUpId: signUp?.id };
  }

  private asOwner<Result>(
    member: Member,
    collectionId: number,
    write: (tx: Transaction, challenge: Challenge) => Promise<Result>,
  ): Promise<Result> {
    return this.db.transaction(async (tx) => {
      const { collection, challenge } = await lockChallenge(tx, member, collectionId, 'exchange');
      enforce(canOwn(collection));
      return write(tx, challenge);
    });
  }
}

/** A work that waits for a moderator was in time. */
export function defaultUnposted(tx: Transaction, collectionId: number): Promise<number> {
  return sql`UPDATE assignments a SET isDefaulted = TRUE WHERE a.collectionId = ${collectionId} AND a.sentAt IS NOT NULL AND NOT a.isDefaulted AND NOT ${IS_HANDED_IN}`.run(
    tx,
  );
}

async function sentAssignment(tx: Transaction, collectionId: number, id: number): Promise<Assignment> {
  const assignment = await sql`
    SELECT a.*, ${IS_HANDED_IN} AS isHandedIn FROM assignments a WHERE a.id = ${id} AND a.collectionId = ${collectionId} AND a.sentAt IS NOT NULL`.row<Assignment>(
    tx,
  );
  if (!assignment) throw new NotFound();
  return assignment;
}

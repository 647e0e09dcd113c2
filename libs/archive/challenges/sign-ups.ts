import { randomInt } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { type Member, ownPseudId } from '#archive/users';
import { assigning, Database, sql, type Transaction } from '#platform/database';
import { Events } from '#platform/events';
import { t } from '#platform/i18n';
import { Denied, enforce, NotFound, optionalId, refuseIfEditedSince, validate } from '#platform/rules';
import { CLEANER_VERSION } from '#text';
import { giverDefaulted, recipientWithdrew } from './assignments.js';
import { IS_HANDED_IN, lockChallenge } from './challenge.js';
import { canDeleteSignUp, canEditSignUp, canSignUp, MAX_SIGN_UPS } from './challenge.policy.js';
import { Forecasts } from './matching/forecasts.js';
import { type CheckedPrompt, type TypedPrompt, TypedPrompts } from './typed-prompts.js';

export interface SignUpInput {
  /** For a new one. It cannot be changed. */
  pseudId?: string;
  prompts: TypedPrompt[];
}

type SignUpRef = Record<'id' | 'collectionId' | 'userId', number>;

/** Making, editing and deleting a sign-up. */
@Injectable()
export class SignUps {
  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly forecasts: Forecasts,
    private readonly typed: TypedPrompts,
  ) {}

  create(member: Member, collectionId: number, input: SignUpInput): Promise<number> {
    const { pseudId } = validate(z.object({ pseudId: optionalId.prefault('') }), input);
    return this.db.transaction(async (tx) => {
      const { collection, challenge } = await lockChallenge(tx, member, collectionId);
      enforce(canSignUp(collection, challenge));
      if (challenge.signUpId) throw new Denied(t('You have signed up already. Edit that sign-up instead.'));
      if (challenge.signUps >= MAX_SIGN_UPS)
        throw new Denied(t('A challenge can have at most {max, number} sign-ups.', { max: MAX_SIGN_UPS }));
      const prompts = await this.typed.check(tx, challenge, input.prompts);
      const row = [collectionId, member.id, await ownPseudId(tx, member, pseudId)];
      const [id] = await sql`INSERT INTO sign_ups (collectionId, userId, pseudId) VALUES (${row}) RETURNING id`.ids(tx);
      await this.savePrompts(tx, collectionId, id!, prompts);
      // Too late for the matching, so it joins those that wait for a pinch hitter.
      if (challenge.sentAt)
        await sql`INSERT INTO assignments SET ${assigning({ collectionId, signUpId: id, isDefaulted: true })}, sentAt = NOW()`.run(
          tx,
        );
      return id!;
    });
  }

  update(member: Member, collectionId: number, id: number, input: SignUpInput, basedOn?: number): Promise<void> {
    return this.db.transaction(async (tx) => {
      const { collection, challenge } = await lockChallenge(tx, member, collectionId);
      enforce(canEditSignUp(collection, challenge, id));
      refuseIfEditedSince(await signUpIn(tx, collectionId, id), basedOn);
      await this.savePrompts(tx, collectionId, id, await this.typed.check(tx, challenge, input.prompts));
      await sql`UPDATE sign_ups SET edits = edits + 1 WHERE id = ${id}`.run(tx);
    });
  }

  delete(member: Member, collectionId: number, id: number): Promise<void> {
    return this.db.transaction(async (tx) => {
      const { collection, challenge } = await lockChallenge(tx, member, collectionId);
      enforce(canDeleteSignUp(collection, challenge, id));
      const { userId } = await signUpIn(tx, collectionId, id);
      await this.withdraw(tx, { id, collectionId, userId }, { byTheirOwnWish: userId === member.id });
    });
  }

  /** For an account that is being deleted. */
  async withdrawAllOf(userId: number): Promise<void> {
    const signUps = sql`SELECT id, collectionId, userId FROM sign_ups WHERE userId = ${userId}`;
    for (const signUp of await signUps.rows<SignUpRef>(this.db.read))
      await this.db.transaction(async (tx) => {
        await sql`SELECT 1 FROM challenges WHERE collectionId = ${signUp.collectionId} FOR UPDATE`.row(tx);
        await this.withdraw(tx, signUp, { byTheirOwnWish: true });
      });
  }

  /** Of a meme. The last one takes its sign-up with it. */
  deletePrompt(member: Member, collectionId: number, promptId: number): Promise<void> {
    return this.db.transaction(async (tx) => {
      const { collection, challenge } = await lockChallenge(tx, member, collectionId, 'meme');
      const [signUpId] =
        await sql`SELECT signUpId AS id FROM prompts WHERE id = ${promptId} AND collectionId = ${collectionId}`.ids(tx);
      if (!signUpId) throw new NotFound();
      enforce(canDeleteSignUp(collection, challenge, signUpId));
      await sql`DELETE FROM prompts WHERE id = ${promptId}`.run(tx);
      await sql`UPDATE sign_ups SET edits = edits + 1 WHERE id = ${signUpId}`.run(tx);
      await sql`DELETE FROM sign_ups WHERE id = ${signUpId} AND NOT EXISTS (SELECT 1 FROM prompts WHERE signUpId = ${signUpId})`.run(
        tx,
      );
    });
  }

  /** What they owe is defaulted, and whoever is making something for them is told to stop. */
  private async withdraw(
    tx: Transaction,
    { id, collectionId, userId }: SignUpRef,
    { byTheirOwnWish }: { byTheirOwnWish: boolean },
  ): Promise<void> {
    const given = sql`a.collectionId = ${collectionId} AND a.userId = ${userId} AND NOT a.isPinchHit`;
    const isOpen = sql`a.sentAt IS NOT NULL AND NOT a.isDefaulted AND NOT ${IS_HANDED_IN}`;
    await sql`DELETE a FROM assignments a WHERE ${given} AND a.sentAt IS NULL`.run(tx);
    const owed = await sql`SELECT a.id FROM assignments a WHERE ${given} AND ${isOpen}`.ids(tx);
    await sql`UPDATE assignments SET isDefaulted = TRUE WHERE id IN (${owed})`.run(tx);
    if (byTheirOwnWish) for (const assignmentId of owed) await this.events.record(tx, giverDefaulted, { assignmentId });

    const givers = sql`SELECT a.userId AS id FROM assignments a WHERE a.signUpId = ${id} AND a.userId IS NOT NULL AND ${isOpen}`;
    for (const giverId of await givers.ids(tx))
      await this.events.record(tx, recipientWithdrew, { collectionId, giverId });
    await sql`DELETE FROM sign_ups WHERE id = ${id}`.run(tx);
    await this.forecasts.ask(tx, collectionId);
  }

  /** A prompt that was there before keeps its id, and so its claims. */
  private async savePrompts(
    tx: Transaction,
    collectionId: number,
    signUpId: number,
    prompts: CheckedPrompt[],
  ): Promise<void> {
    const earlier = new Set(await sql`SELECT id FROM prompts WHERE signUpId = ${signUpId}`.ids(tx));
    const positions = { request: 0, offer: 0 };
    for (const { id: typedId, tags, anyTypes, position: _position, ...own } of prompts) {
      const isKept = typedId !== null && earlier.delete(typedId);
      const id = isKept ? typedId : randomInt(2 ** 32, 2 ** 47);
      const columns = assigning({
        ...own,
        position: positions[own.side]++,
        anyTypes: anyTypes.join(),
        cleanerVersion: CLEANER_VERSION,
      });
      if (isKept) {
        await sql`UPDATE prompts SET ${columns} WHERE id = ${id}`.run(tx);
        await sql`DELETE FROM prompt_tags WHERE promptId = ${id}`.run(tx);
      } else
        await sql`INSERT INTO prompts SET id = ${id}, signUpId = ${signUpId}, collectionId = ${collectionId}, ${columns}`.run(
          tx,
        );
      if (tags.length > 0)
        await sql`INSERT INTO prompt_tags (promptId, tagId, position, isOptional) VALUES ${tags.map((tag, position) => [id, tag.id, position, tag.isOptional])}`.run(
          tx,
        );
    }
    await sql`DELETE FROM prompts WHERE id IN (${[...earlier]})`.run(tx);
    await this.forecasts.ask(tx, collectionId);
  }
}

async function signUpIn(tx: Transaction, collectionId: number, id: number): Promise<{ userId: number; edits: number }> {
  const signUp = await sql`SELECT userId, edits FROM sign_ups WHERE id = ${id} AND collectionId = ${collectionId}`.row<{
    userId: number;
    edits: number;
  }>(tx);
  if (!signUp) throw new NotFound();
  return signUp;
}

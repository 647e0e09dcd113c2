import { Injectable } from '@nestjs/common';
import { canMaintain, canOwn } from '#archive/collections';
import type { Member } from '#archive/users';
import { assigning, Database, inBatches, type Reader, sql, type Transaction } from '#platform/database';
import { type BackgroundWork, defineEvent, Events, listen } from '#platform/events';
import { t } from '#platform/i18n';
import { Denied, enforce } from '#platform/rules';
import { WorkshopOverrun } from '#platform/workshop';
import { type Challenge, findChallenge, lockChallenge } from '../challenge.js';
import { canMatch } from '../challenge.policy.js';
import { fitsOf } from './fit.js';
import { LineUp } from './line-up.js';
import { type Finding, invalidFindings, Matcher, saveFindings } from './matcher.js';

interface Run {
  collectionId: number;
  run: number;
  /** Only this sign-up's matches are wanted afresh, and the drafted assignments stay. */
  signUpId?: number;
}

export const matchingEnded = defineEvent<{ collectionId: number; outcome: 'ready' | 'no matches' | 'invalid' }>(
  'challenge.matchingEnded',
);
const matchingAsked = defineEvent<Run>('challenge.matchingAsked');

/** Finds an exchange's potential matches, and drafts its assignments. */
@Injectable()
export class Matching implements BackgroundWork {
  readonly listeners = [listen(matchingAsked, 'matching', (run) => this.perform(run))];

  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly matcher: Matcher,
  ) {}

  start(member: Member, collectionId: number, signUpId?: number): Promise<void> {
    return this.db.transaction(async (tx) => {
      const { collection, challenge } = await lockChallenge(tx, member, collectionId, 'exchange');
      enforce(canMaintain(collection), canMatch(challenge));
      if (challenge.signUps < 2) throw new Denied(t('Matching needs at least two sign-ups.'));
      // A new draft drops the owner's edits.
      if (!signUpId && challenge.matchState === 'done') enforce(canOwn(collection));
      if (signUpId && challenge.matchState !== 'done') throw new Denied(t('Match all the sign-ups first.'));
      const run = challenge.matchRun + 1;
      await sql`UPDATE challenges SET matchState = 'running', matchRun = ${run}, matchProgress = 0 WHERE collectionId = ${collectionId}`.run(
        tx,
      );
      await this.events.record(tx, matchingAsked, { collectionId, run, signUpId });
    });
  }

  /** What an earlier run drafted stays. */
  cancel(member: Member, collectionId: number): Promise<void> {
    return this.db.transaction(async (tx) => {
      enforce(canMaintain((await lockChallenge(tx, member, collectionId, 'exchange')).collection));
      await sql`
        UPDATE challenges SET matchState = IF(EXISTS (SELECT 1 FROM assignments WHERE collectionId = ${collectionId}), 'done', 'none'), matchRun = matchRun + 1
        WHERE collectionId = ${collectionId} AND matchState = 'running'`.run(tx);
    });
  }

  private async perform({ collectionId, run, signUpId }: Run): Promise<void> {
    const challenge = await findChallenge(this.db.read, null, collectionId);
    if (challenge?.matchRun !== run || challenge.matchState !== 'running') return;
    const note = (
      tx: Transaction,
      columns: Partial<Pick<Challenge, 'matchState' | 'matchProgress'>>,
    ): Promise<number> =>
      sql`UPDATE challenges SET ${assigning(columns)} WHERE collectionId = ${collectionId} AND matchRun = ${run} AND matchState = 'running'`.run(
        tx,
      );

    const lineUp = await LineUp.load(this.db.read, challenge);
    const invalid = invalidFindings(lineUp);
    let findings: Finding[] | null = invalid;
    try {
      if (invalid.length === 0)
        findings = await this.matcher.run(
          lineUp,
          async (matchProgress) => (await this.db.transaction((tx) => note(tx, { matchProgress }))) > 0,
        );
    } catch (error) {
      if (!(error instanceof WorkshopOverrun)) throw error;
      await this.db.transaction((tx) => note(tx, { matchState: 'failed' }));
      return;
    }

    await this.db.transaction(async (tx) => {
      if (!findings || !(await note(tx, { matchState: invalid.length > 0 ? 'invalid' : 'done' }))) return;
      await saveFindings(tx, collectionId, findings);
      if (invalid.length > 0) return this.events.record(tx, matchingEnded, { collectionId, outcome: 'invalid' });
      if (signUpId) return dropOutdatedPairs(tx, challenge, signUpId);
      await draft(tx, collectionId, findings);
      await this.events.record(tx, matchingEnded, {
        collectionId,
        outcome: findings.some(({ giver }) => giver) ? 'ready' : 'no matches',
      });
    });
  }
}

/** As the two sign-ups are now. */
export async function isPotentialMatch(
  reader: Reader,
  challenge: Challenge,
  giverId: number,
  recipientId: number,
): Promise<boolean> {
  const lineUp = await LineUp.load(reader, challenge, [giverId, recipientId]);
  const [giver, recipient] = [giverId, recipientId].map((id) => lineUp.runners.findIndex((runner) => runner.id === id));
  return lineUp.runners.length === 2 && fitsOf(await lineUp.contest(reader))[recipient! * 2 + giver!]! > 0;
}

async function draft(tx: Transaction, collectionId: number, findings: Finding[]): Promise<void> {
  await sql`DELETE FROM assignments WHERE collectionId = ${collectionId}`.run(tx);
  const remaining = new Set(await sql`SELECT id FROM sign_ups WHERE collectionId = ${collectionId}`.ids(tx));
  const rows = findings.flatMap(({ runner, giver }) =>
    giver && remaining.has(runner.id) && remaining.has(giver.id)
      ? [[collectionId, runner.id, giver.userId, giver.pseudId]]
      : [],
  );
  for (const batch of inBatches(rows, 500))
    await sql`INSERT INTO assignments (collectionId, signUpId, userId, pseudId) VALUES ${batch}`.run(tx);
}

async function dropOutdatedPairs(tx: Transaction, challenge: Challenge, signUpId: number): Promise<void> {
  const pairs = await sql`
    SELECT a.id, a.signUpId, giver.id AS giverId FROM assignments a JOIN sign_ups giver ON giver.collectionId = a.collectionId AND giver.userId = a.userId
    WHERE a.collectionId = ${challenge.collectionId} AND NOT a.isPinchHit AND ${signUpId} IN (a.signUpId, giver.id)`.rows<
    Record<'id' | 'signUpId' | 'giverId', number>
  >(tx);
  for (const pair of pairs)
    if (!(await isPotentialMatch(tx, challenge, pair.giverId, pair.signUpId)))
      await sql`DELETE FROM assignments WHERE id = ${pair.id}`.run(tx);
}

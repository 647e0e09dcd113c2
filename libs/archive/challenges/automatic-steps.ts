import { Injectable } from '@nestjs/common';
import { Collections, lockCollection } from '#archive/collections';
import { Site } from '#platform/config';
import { Database, sql, type Transaction } from '#platform/database';
import type { BackgroundWork } from '#platform/events';
import { defaultUnposted } from './assignments.js';
import { type Challenge, HAS_CHALLENGE, lockChallenge, type ChallengeStep, STEPS } from './challenge.js';
import { Challenges } from './challenges.js';

/** Carries out the dates that an owner has made automatic, each once. */
@Injectable()
export class AutomaticSteps implements BackgroundWork {
  readonly schedules = [
    {
      name: 'take the due steps of challenges',
      everyMilliseconds: this.site.settings.posting.scheduleInterval,
      run: () => this.takeDue(),
    },
  ];

  constructor(
    private readonly challenges: Challenges,
    private readonly collections: Collections,
    private readonly db: Database,
    private readonly site: Site,
  ) {}

  private async takeDue(): Promise<void> {
    const isDue = sql`d.isAutomatic = TRUE AND d.isDone = FALSE AND d.moment <= NOW()`;
    const due = await sql`
      SELECT d.collectionId, d.step FROM challenge_dates d JOIN collections co ON co.id = d.collectionId WHERE ${isDue} AND ${HAS_CHALLENGE}
      ORDER BY d.moment, FIELD(d.step, ${STEPS}) LIMIT 100`.rows<{ collectionId: number; step: ChallengeStep }>(
      this.db.read,
    );
    for (const { collectionId, step } of due) {
      await this.db.transaction(async (tx) => {
        await lockCollection(tx, null, collectionId);
        const { challenge } = await lockChallenge(tx, null, collectionId);
        if (
          await sql`UPDATE challenge_dates d SET isDone = TRUE WHERE collectionId = ${collectionId} AND step = ${step} AND ${isDue}`.run(
            tx,
          )
        )
          await this.take(tx, challenge, step);
      });
    }
  }

  private take(tx: Transaction, { collectionId, kind }: Challenge, step: ChallengeStep): Promise<unknown> {
    if (step === 'open' || step === 'close') return this.challenges.switchSignUps(tx, collectionId, step === 'open');
    if (step === 'due')
      return kind === 'exchange' ? defaultUnposted(tx, collectionId) : this.collections.close(tx, collectionId);
    return this.collections.switchOff(tx, collectionId, step === 'reveal' ? 'unrevealed' : 'anonymous');
  }
}

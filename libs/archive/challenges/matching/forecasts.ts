import { Injectable } from '@nestjs/common';
import { Database, sql, type Transaction } from '#platform/database';
import { type BackgroundWork, defineEvent, Events, listen } from '#platform/events';
import { findChallenge } from '../challenge.js';
import { LineUp } from './line-up.js';
import { Matcher, saveFindings } from './matcher.js';

const forecastDue = defineEvent<{ collectionId: number }>('challenge.forecastDue');

/** No run has been asked for yet. */
const IS_AHEAD = sql`kind = 'exchange' AND matchState = 'none' AND sentAt IS NULL`;

/** Matches an exchange on trial as its sign-ups come in, to warn of who would be left out while they can still change. */
@Injectable()
export class Forecasts implements BackgroundWork {
  readonly listeners = [listen(forecastDue, 'matching', ({ collectionId }) => this.forecast(collectionId))];
  readonly schedules = [
    { name: 'forecast the matching of exchanges', everyMilliseconds: 30_000, run: () => this.startDue() },
  ];

  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly matcher: Matcher,
  ) {}

  /** One forecast serves all the changes that come before it begins. */
  async ask(tx: Transaction, collectionId: number): Promise<void> {
    const isNew = await sql`
      UPDATE challenges SET forecastAt = GREATEST(NOW(3), nextForecastFrom) WHERE collectionId = ${collectionId} AND ${IS_AHEAD} AND forecastAt IS NULL`.run(
      tx,
    );
    if (isNew) await this.events.record(tx, forecastDue, { collectionId });
  }

  private async startDue(): Promise<void> {
    const due = await sql`SELECT collectionId AS id FROM challenges WHERE forecastAt <= NOW(3) LIMIT 100`.ids(
      this.db.read,
    );
    for (const collectionId of due)
      await this.db.transaction((tx) => this.events.record(tx, forecastDue, { collectionId }));
  }

  private async forecast(collectionId: number): Promise<void> {
    const challenge = await findChallenge(this.db.read, null, collectionId);
    // The work grows with the square of the sign-ups, and so does the rest after it: 400 seconds for 2,000.
    const rest = Math.floor(((challenge?.signUps ?? 0) / 100) ** 2);
    const isDue = await this.db.transaction((tx) =>
      sql`
      UPDATE challenges SET forecastAt = NULL, nextForecastFrom = NOW(3) + INTERVAL ${rest} SECOND WHERE collectionId = ${collectionId} AND forecastAt <= NOW(3)`.run(
        tx,
      ),
    );
    if (!isDue || !challenge) return;

    const stillAhead = sql`SELECT 1 FROM challenges WHERE collectionId = ${collectionId} AND ${IS_AHEAD}`;
    const lineUp = await LineUp.load(this.db.read, challenge);
    const findings =
      lineUp.runners.length < 2
        ? []
        : await this.matcher.run(lineUp, async () => Boolean(await stillAhead.row(this.db.read)));
    await this.db.transaction(async (tx) => {
      if (findings && (await sql`${stillAhead} FOR UPDATE`.row(tx))) await saveFindings(tx, collectionId, findings);
    });
  }
}

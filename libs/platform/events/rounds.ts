import { Injectable } from '@nestjs/common';
import { Database, sql } from '#platform/database';
import type { EventType, Schedule } from './definitions.js';
import { Events } from './events.js';

/** The stretch of time that one round covers, in milliseconds. Each begins where the last one ended. */
export interface Round {
  since: number;
  until: number;
}

const CHECKS_IN_A_ROUND = 10;
const MAX_PAUSE = 5000;

/** Work that is done hourly or daily for the whole site, however many workers there are and however often they restart. */
@Injectable()
export class Rounds {
  constructor(
    private readonly db: Database,
    private readonly events: Events,
  ) {}

  /** A schedule that records `event` once in each interval. */
  every(interval: number, event: EventType<Round>): Schedule {
    return {
      name: event.name,
      everyMilliseconds: Math.min(interval / CHECKS_IN_A_ROUND, MAX_PAUSE),
      run: () => this.beginIfDue(interval, event),
    };
  }

  /** Begins a round without waiting for its time. */
  begin(event: EventType<Round>): Promise<void> {
    return this.beginIfDue(0, event);
  }

  private async beginIfDue(interval: number, event: EventType<Round>): Promise<void> {
    const last = sql`
      SELECT begunAt, NOW(3) AS now, begunAt <= NOW(3) - INTERVAL ${interval * 1000} MICROSECOND AS isDue FROM rounds WHERE name = ${event.name}`;
    type Last = { begunAt: Date; now: Date; isDue: number };
    if ((await last.row<Last>(this.db.read))?.isDue === 0) return;

    await this.db.transaction(async (tx) => {
      await sql`INSERT INTO rounds (name) VALUES (${event.name}) ON DUPLICATE KEY UPDATE name = name`.run(tx);
      const { begunAt, now, isDue } = (await last.row<Last>(tx))!;
      if (!isDue) return;
      await sql`UPDATE rounds SET begunAt = ${now} WHERE name = ${event.name}`.run(tx);
      await this.events.record(tx, event, { since: begunAt.getTime(), until: now.getTime() });
    });
  }
}

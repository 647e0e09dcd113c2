import { setTimeout } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Database, deleteInBatches, sql } from '#platform/database';
import type { BackgroundWork } from '#platform/events';

/** After this, a first copy that never finished is taken to have died with its process. */
const SECONDS_TO_FINISH = 30;

/** Remembers recent form submissions, so that a second copy of one gets the answer of the first. */
@Injectable()
export class Submissions implements BackgroundWork {
  readonly schedules = [{ name: 'forget submissions', everyMilliseconds: 600_000, run: () => this.forgetExpired() }];

  constructor(private readonly db: Database) {}

  /** Null means that this is the first copy, and the caller must then `remember` or `release` it. */
  async claim(fingerprint: Buffer): Promise<string | null> {
    for (;;) {
      const earlier = await sql`
        SELECT outcome, expiresAt < NOW(3) AS expired FROM submissions WHERE fingerprint = ${fingerprint}
      `.row<{ outcome: string | null; expired: number }>(this.db.read);

      if (!earlier) {
        if (await this.insert(fingerprint)) return null;
      } else if (earlier.expired) {
        await this.db.transaction((tx) =>
          sql`DELETE FROM submissions WHERE fingerprint = ${fingerprint} AND expiresAt < NOW(3)`.run(tx),
        );
      } else if (earlier.outcome !== null) {
        return earlier.outcome;
      } else {
        await setTimeout(50);
      }
    }
  }

  async remember(fingerprint: Buffer, outcome: string, seconds: number): Promise<void> {
    await this.db.transaction((tx) =>
      sql`UPDATE submissions SET outcome = ${outcome}, expiresAt = NOW(3) + INTERVAL ${seconds} SECOND WHERE fingerprint = ${fingerprint}`.run(
        tx,
      ),
    );
  }

  async release(fingerprint: Buffer): Promise<void> {
    await this.db.transaction((tx) => sql`DELETE FROM submissions WHERE fingerprint = ${fingerprint}`.run(tx));
  }

  private async insert(fingerprint: Buffer): Promise<boolean> {
    const statement = sql`INSERT IGNORE INTO submissions (fingerprint, expiresAt) VALUES (${fingerprint}, NOW(3) + INTERVAL ${SECONDS_TO_FINISH} SECOND)`;
    return (await this.db.transaction((tx) => statement.run(tx))) === 1;
  }

  private forgetExpired(): Promise<void> {
    return deleteInBatches(this.db, sql`DELETE FROM submissions WHERE expiresAt < NOW()`);
  }
}

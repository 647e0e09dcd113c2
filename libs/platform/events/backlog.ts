import { Injectable } from '@nestjs/common';
import { Database, deleteInBatches, sql } from '#platform/database';

const MAX_COUNTED = 100_000;
const FAILURES_SHOWN = 50;

export interface FailedJob {
  id: number;
  name: string;
  payload: string;
  failure: string;
  attempts: number;
  dueAt: Date;
}

/** The events that listeners have yet to finish. One that fails is never given up, only tried less often. */
@Injectable()
export class EventBacklog {
  constructor(private readonly db: Database) {}

  byKind(): Promise<{ name: string; events: number; oldest: Date }[]> {
    return sql`
      SELECT name, COUNT(*) AS events, MIN(createdAt) AS oldest FROM (SELECT name, createdAt FROM events ORDER BY id LIMIT ${MAX_COUNTED}) counted
      GROUP BY name ORDER BY events DESC`.rows(this.db.read);
  }

  failures(): Promise<FailedJob[]> {
    return sql`
      SELECT id, name, LEFT(payload, 200) AS payload, failure, attempts, dueAt FROM events WHERE failure IS NOT NULL
      ORDER BY id LIMIT ${FAILURES_SHOWN}`.rows(this.db.read);
  }

  /** Only the error's kind is kept, since its message often quotes people's text. */
  async noteFailure(eventId: number, queue: string, error: Error & { code?: unknown }): Promise<void> {
    const failure = [`${queue}:`, error.constructor.name, typeof error.code === 'string' ? error.code : '']
      .join(' ')
      .trim();
    await this.db.transaction((tx) =>
      sql`UPDATE events SET failure = LEFT(${failure}, 200) WHERE id = ${eventId}`.run(tx),
    );
  }

  /** Makes all that have failed due now, or with an id one. */
  retry(id?: number): Promise<void> {
    return deleteInBatches(
      this.db,
      sql`UPDATE events SET failure = NULL, dueAt = NOW(3) WHERE failure IS NOT NULL AND dueAt > NOW(3) AND ${id ? sql`id = ${id}` : sql`TRUE`}`,
    );
  }
}

import { Injectable } from '@nestjs/common';
import { Site } from '#platform/config';
import { Database, Sql, type Transaction, sql } from '#platform/database';
import type { EventType, JobQueue } from './definitions.js';

export interface PendingEvent {
  id: number;
  name: string;
  payload: unknown;
  /** The queues whose listeners are done with it. */
  finishedBy: string[];
}

export interface FinishedJob {
  eventId: number;
  /** Null if no listener was left to run. */
  queue: JobQueue | null;
  /** All the queues that must be done with the event. */
  expected: JobQueue[];
}

const MAX_RETRY_DOUBLINGS = 4;

/** Events wait in MariaDB until every listener has finished, so emptying Redis or killing the worker loses none. */
@Injectable()
export class Events {
  constructor(
    private readonly db: Database,
    private readonly site: Site,
  ) {}

  /** Call this in the transaction that makes the change. */
  async record<Payload>(tx: Transaction, type: EventType<Payload>, payload: Payload): Promise<void> {
    await sql`INSERT INTO events (name, payload) VALUES (${type.name}, ${JSON.stringify(payload)})`.run(tx);
  }

  /**
   * For a long job done in batches: puts the event for the next batch in the place of this one. A batch that runs twice
   * has one successor, and after a crash the job goes on from where it was. The event must have one listener.
   */
  continueWith<Payload>(eventId: number, type: EventType<Payload>, payload: Payload): Promise<void> {
    return this.db.transaction(async (tx) => {
      if (await sql`DELETE FROM events WHERE id = ${eventId}`.run(tx)) await this.record(tx, type, payload);
    });
  }

  async isPending(eventId: number): Promise<boolean> {
    return Boolean(await sql`SELECT 1 FROM events WHERE id = ${eventId}`.row(this.db.read));
  }

  /** How often it has been handed to its listeners. */
  async attemptsAt(eventId: number): Promise<number> {
    return (
      (await sql`SELECT attempts FROM events WHERE id = ${eventId}`.row<{ attempts: number }>(this.db.read))
        ?.attempts ?? 0
    );
  }

  /** Payloads of the events of one kind that listeners have yet to finish. */
  async pending<Payload>(type: EventType<Payload>, limit: number): Promise<Payload[]> {
    const rows = await sql`SELECT payload FROM events WHERE name = ${type.name} LIMIT ${limit}`.rows<{
      payload: string;
    }>(this.db.read);
    return rows.map((row) => JSON.parse(row.payload) as Payload);
  }

  /** Takes the events that are due, and makes each due again later in case it is never finished. */
  async takeDue(limit: number): Promise<PendingEvent[]> {
    const rows = await sql`
      SELECT id, name, payload, finishedBy FROM events WHERE dueAt <= NOW(3) ORDER BY dueAt, id LIMIT ${limit}
    `.rows<{ id: number; name: string; payload: string; finishedBy: string }>(this.db.read);
    if (rows.length === 0) return [];

    const firstRetry = this.site.settings.events.firstRetry * 1000;
    await this.db.transaction((tx) =>
      sql`
        UPDATE events
        SET dueAt = NOW(3) + INTERVAL ${firstRetry} * POW(2, LEAST(attempts, ${MAX_RETRY_DOUBLINGS})) MICROSECOND,
            attempts = attempts + 1
        WHERE id IN (${rows.map((row) => row.id)})`.run(tx),
    );
    return rows.map((row) => ({
      ...row,
      payload: JSON.parse(row.payload) as unknown,
      finishedBy: queuesIn(row.finishedBy),
    }));
  }

  /** Notes which queues are done with each event, and clears those that none is left to handle. */
  async finish(jobs: FinishedJob[]): Promise<void> {
    await this.db.transaction(async (tx) => {
      // By the key, or on a short table MariaDB would scan, and wait for every write that is recording an event.
      const rows = await sql`
        SELECT id, finishedBy FROM events FORCE INDEX (PRIMARY) WHERE id IN (${jobs.map(({ eventId }) => eventId)}) FOR UPDATE
      `.rows<{ id: number; finishedBy: string }>(tx);
      const cleared: number[] = [];
      for (const { id, finishedBy } of rows) {
        const own = jobs.filter(({ eventId }) => eventId === id);
        const done = new Set([...queuesIn(finishedBy), ...own.flatMap(({ queue }) => queue ?? [])]);
        if (own[0]!.expected.every((queue) => done.has(queue))) cleared.push(id);
        else await sql`UPDATE events SET finishedBy = ${[...done].join(' ')} WHERE id = ${id}`.run(tx);
      }
      if (cleared.length > 0)
        await sql`DELETE e FROM events e FORCE INDEX (PRIMARY) WHERE e.id IN (${cleared})`.run(tx);
    });
  }
}

/** A statement that gives, as `id`, one id from each event of a kind that a queue has yet to finish. */
export function pendingIds<Payload>(
  type: EventType<Payload>,
  field: keyof Payload & string,
  queue: JobQueue,
  limit: number,
): Sql {
  return sql`SELECT CAST(JSON_VALUE(payload, ${`$.${field}`}) AS SIGNED) AS id FROM events
    WHERE name = ${type.name} AND NOT FIND_IN_SET(${queue}, REPLACE(finishedBy, ' ', ',')) LIMIT ${limit}`;
}

function queuesIn(list: string): string[] {
  return list.split(' ').filter(Boolean);
}

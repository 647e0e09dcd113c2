import { setTimeout } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { IS_COLLECTED, Works } from '#archive/works';
import { Database, sql, Sql, type Transaction } from '#platform/database';
import { type BackgroundWork, defineEvent, Events, listen } from '#platform/events';
import { concealByItems, type Concealment, concealmentColumn } from './item.js';

const WORKS_IN_A_BATCH = 100;
/** Each work brings indexing, counting and mail with it, which at full speed would slow every reader down. */
const MILLISECONDS_BETWEEN_WORKS = 100;
/** Done before the owner is answered, so that a small collection is revealed at once. */
const WORKS_AT_ONCE = 10;

interface Reveal {
  collectionId: number;
  flags: Concealment[];
}

const revealDue = defineEvent<Reveal>('collection.revealDue');

/** Carries the switching off of `unrevealed` or `anonymous` to the items that both sides have approved, one work at a time. */
@Injectable()
export class Reveals implements BackgroundWork {
  readonly listeners = [
    listen(revealDue, 'collections', async (reveal, eventId) => {
      if (await this.revealSome(reveal, WORKS_IN_A_BATCH, MILLISECONDS_BETWEEN_WORKS))
        await this.events.continueWith(eventId, revealDue, reveal);
    }),
  ];

  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly works: Works,
  ) {}

  async begin(tx: Transaction, collectionId: number, flags: Concealment[]): Promise<void> {
    if (flags.length === 0) return;
    await this.events.record(tx, revealDue, { collectionId, flags });
    this.db.afterCommit(tx, async () => {
      await this.revealSome({ collectionId, flags }, WORKS_AT_ONCE);
    });
  }

  /** True if there may be more. A switch that has been turned on again stops it. */
  private async revealSome({ collectionId, flags }: Reveal, limit: number, pause = 0): Promise<boolean> {
    const clears = (flag: Concealment): Sql => sql`(${flags.includes(flag)} AND NOT co.${concealmentColumn(flag)})`;
    const isDue = sql`co.id = ${collectionId} AND ci.collectionId = co.id AND ${IS_COLLECTED}
      AND ((ci.unrevealed AND ${clears('unrevealed')}) OR (ci.anonymous AND ${clears('anonymous')}))`;
    const workIds =
      await sql`SELECT ci.workId AS id FROM collections co, collection_items ci WHERE ${isDue} LIMIT ${limit}`.ids(
        this.db.read,
      );

    for (const workId of workIds) {
      await this.db.transaction((tx) =>
        this.works.change(tx, workId, async (work) => {
          await sql`
            UPDATE collection_items ci, collections co
            SET ci.unrevealed = ci.unrevealed AND NOT ${clears('unrevealed')}, ci.anonymous = ci.anonymous AND NOT ${clears('anonymous')}
            WHERE ci.workId = ${workId} AND ${isDue}`.run(tx);
          await concealByItems(tx, work);
        }),
      );
      await setTimeout(pause);
    }
    return workIds.length === limit;
  }
}

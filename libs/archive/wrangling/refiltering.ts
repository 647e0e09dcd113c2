import { Injectable } from '@nestjs/common';
import { Works } from '#archive/works';
import { Database, sql } from '#platform/database';
import { type BackgroundWork, Events, defineEvent, listen } from '#platform/events';
import { refilterRequested } from './tag-changes.js';
import { TagTallies } from './tag-tallies.js';

const WORKS_PER_BATCH = 500;

/** The migration that brought the counts records this. */
const recountRequested = defineEvent<{ afterId: number }>('wrangling.recountRequested');

/** Carries a change of tags to their works, a batch at a time, so that other changes get their turn in between. */
@Injectable()
export class Refiltering implements BackgroundWork {
  readonly listeners = [
    listen(refilterRequested, 'wrangling', async ({ tagIds, after = { tagId: 0, workId: 0 } }, eventId) => {
      const taggings = await sql`
        SELECT tagId, workId FROM taggings
        WHERE tagId IN (${tagIds}) AND (tagId > ${after.tagId} OR (tagId = ${after.tagId} AND workId > ${after.workId}))
        ORDER BY tagId, workId LIMIT ${WORKS_PER_BATCH}`.rows<typeof after>(this.db.read);
      await this.redo([...new Set(taggings.map(({ workId }) => workId))]);
      if (taggings.length === WORKS_PER_BATCH)
        await this.events.continueWith(eventId, refilterRequested, { tagIds, after: taggings.at(-1) });
    }),
    listen(recountRequested, 'wrangling', async ({ afterId }, eventId) => {
      const workIds = await sql`SELECT id FROM works WHERE id > ${afterId} ORDER BY id LIMIT ${WORKS_PER_BATCH}`.ids(
        this.db.read,
      );
      await this.redo(workIds);
      if (workIds.length === WORKS_PER_BATCH)
        await this.events.continueWith(eventId, recountRequested, { afterId: workIds.at(-1)! });
    }),
  ];

  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly tallies: TagTallies,
    private readonly works: Works,
  ) {}

  private async redo(workIds: number[]): Promise<void> {
    if (workIds.length === 0) return;
    await this.db.transaction((tx) => this.works.refresh(tx, workIds));
    await this.db.transaction((tx) => this.tallies.update(tx, workIds));
  }
}

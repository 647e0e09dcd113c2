import { Injectable } from '@nestjs/common';
import { settingChanged } from '#archive/settings';
import { Database, type Transaction, deleteInBatches, sql } from '#platform/database';
import { type BackgroundWork, Events, defineEvent, listen } from '#platform/events';
import { AutoCanonicals } from './auto-canonicals.js';
import { TagChanges } from './tag-changes.js';

const TAGS_PER_BATCH = 2000;
const DAY = 86_400_000;

const reviewRequested = defineEvent<{ afterId: number }>('wrangling.reviewRequested');

/** A day's grace leaves time to undo a change, or to use a tag that was made for the purpose. */
const UNWANTED = sql`NOT t.canonical AND t.synonymOfId IS NULL AND t.type <> 'banned'
  AND COALESCE(t.wrangledAt, t.createdAt) < NOW() - INTERVAL 1 DAY
  AND NOT EXISTS (SELECT 1 FROM taggings WHERE tagId = t.id)
  AND NOT EXISTS (SELECT 1 FROM tag_parents WHERE parentId = t.id)
  AND NOT EXISTS (SELECT 1 FROM comments WHERE tagId = t.id) AND NOT EXISTS (SELECT 1 FROM collection_taggings WHERE tagId = t.id)
  AND NOT EXISTS (SELECT 1 FROM tag_set_tags WHERE tagId = t.id) AND NOT EXISTS (SELECT 1 FROM prompt_tags WHERE tagId = t.id)
  AND NOT EXISTS (SELECT 1 FROM bookmark_taggings WHERE tagId = t.id) AND NOT EXISTS (SELECT 1 FROM external_taggings WHERE tagId = t.id)
  AND NOT EXISTS (SELECT 1 FROM blocklist_entries WHERE tagId = t.id) AND NOT EXISTS (SELECT 1 FROM saved_searches WHERE tagId = t.id)`;

/** Goes through all tags daily, and when a setting changes: deletes the unused, and makes the well used canonical. */
@Injectable()
export class TagCleanup implements BackgroundWork {
  readonly listeners = [
    listen(settingChanged, 'wrangling', async ({ name }) => {
      if (name.startsWith('autoCanonical')) await this.request();
    }),
    listen(reviewRequested, 'wrangling', ({ afterId }, eventId) => this.review(afterId, eventId)),
  ];
  readonly schedules = [
    {
      name: 'clean up tags',
      everyMilliseconds: DAY,
      run: async () => {
        await deleteInBatches(this.db, sql`DELETE FROM wrangling_snoozes WHERE wakesAt < NOW()`);
        if ((await this.events.pending(reviewRequested, 1)).length === 0) await this.request();
      },
    },
  ];

  constructor(
    private readonly autoCanonicals: AutoCanonicals,
    private readonly changes: TagChanges,
    private readonly db: Database,
    private readonly events: Events,
  ) {}

  request(): Promise<void> {
    return this.db.transaction((tx) => this.events.record(tx, reviewRequested, { afterId: 0 }));
  }

  private async review(afterId: number, eventId: number): Promise<void> {
    const tagIds = await sql`SELECT id FROM tags WHERE id > ${afterId} ORDER BY id LIMIT ${TAGS_PER_BATCH}`.ids(
      this.db.read,
    );
    await this.db.transaction((tx) => this.autoCanonicals.review(tx, tagIds));
    await this.db.transaction((tx) => this.deleteUnwanted(tx, tagIds));
    if (tagIds.length === TAGS_PER_BATCH)
      await this.events.continueWith(eventId, reviewRequested, { afterId: tagIds.at(-1)! });
  }

  private async deleteUnwanted(tx: Transaction, among: number[]): Promise<void> {
    const unwanted = (ids: number[]): Promise<number[]> =>
      sql`SELECT t.id FROM tags t WHERE t.id IN (${ids}) AND ${UNWANTED}`.ids(tx);
    const candidates = await unwanted(among);
    if (candidates.length === 0) return;

    // Once they are locked, no work can take them up. One may have done so meanwhile.
    await sql`SELECT id FROM tags WHERE id IN (${candidates}) FOR UPDATE`.ids(tx);
    const tagIds = await unwanted(candidates);
    await sql`DELETE FROM tags WHERE id IN (${tagIds})`.run(tx);
    await sql`DELETE FROM tag_counts WHERE tagId IN (${tagIds}) AND uses = 0 AND works = 0`.run(tx);
    await this.changes.reindex(tx, tagIds);
  }
}

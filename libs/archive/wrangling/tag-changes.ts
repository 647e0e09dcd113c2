import { Injectable } from '@nestjs/common';
import { NO_FANDOM_ID, OPEN_TYPES, manyTagsChanged, tagsChanged, tagsRefiled } from '#archive/tags';
import { type Transaction, inBatches, sql } from '#platform/database';
import { Events, defineEvent } from '#platform/events';

const TAGS_PER_EVENT = 2000;
/** More than one work can have. */
const MANY_TAGS = 300;

/** The works with these tags must be counted and indexed again. `after` is the last tagging that is done. */
export const refilterRequested = defineEvent<{ tagIds: number[]; after?: { tagId: number; workId: number } }>(
  'wrangling.refilterRequested',
);

/** What has to follow any change to a tag, whether a wrangler or the worker makes it. */
@Injectable()
export class TagChanges {
  constructor(private readonly events: Events) {}

  /** Changes to tags take turns, or two that are each valid could make a cycle or a chain between them. */
  async takeTurn(tx: Transaction): Promise<void> {
    await sql`UPDATE wrangling_turn SET changes = changes + 1 WHERE id = 1`.run(tx);
  }

  async announce(tx: Transaction, tagIds: number[]): Promise<void> {
    for (const batch of inBatches(
      tagIds.toSorted((a, b) => a - b),
      TAGS_PER_EVENT,
    )) {
      // This also locks the counts, so that the queue is worked out by one change at a time.
      await sql`INSERT INTO tag_counts (tagId) VALUES ${batch.map((id) => [id])} ON DUPLICATE KEY UPDATE version = version + 1`.run(
        tx,
      );
      await this.requeue(tx, batch);
    }
    await this.reindex(tx, tagIds);
  }

  async reindex(tx: Transaction, tagIds: number[]): Promise<void> {
    const event = tagIds.length > MANY_TAGS ? manyTagsChanged : tagsChanged;
    for (const batch of inBatches(tagIds, TAGS_PER_EVENT)) await this.events.record(tx, event, { tagIds: batch });
  }

  async refilter(tx: Transaction, tagIds: number[]): Promise<void> {
    for (const batch of inBatches(tagIds, TAGS_PER_EVENT)) {
      await this.events.record(tx, refilterRequested, { tagIds: batch });
      await this.events.record(tx, tagsRefiled, { tagIds: batch });
    }
  }

  /** `tag_queue` holds the tags that wait for a wrangler, so that a bin need not look through all tags to find them. */
  async requeue(tx: Transaction, tagIds: number[]): Promise<void> {
    if (tagIds.length === 0) return;
    await sql`DELETE FROM tag_queue WHERE tagId IN (${tagIds})`.run(tx);
    await sql`
      INSERT INTO tag_queue (tagId, type, createdAt, unwrangled, lacksFandom, undecided)
      SELECT id, type, createdAt, unwrangled, lacksFandom, provisional OR (NOT canonical AND synonymOfId IS NULL) FROM (
        SELECT t.*, NOT EXISTS (SELECT 1 FROM tag_parents WHERE tagId = t.id) AS unwrangled,
          t.type <> 'fandom' AND NOT EXISTS (
            SELECT 1 FROM tag_parents p JOIN tags f ON f.id = p.parentId WHERE p.tagId = t.id AND f.type = 'fandom') AS lacksFandom
        FROM tags t JOIN tag_counts n ON n.tagId = t.id
        WHERE t.id IN (${tagIds}) AND t.type IN (${OPEN_TYPES}) AND n.uses > 0 AND NOT t.unwrangleable AND t.id <> ${NO_FANDOM_ID}) used
      WHERE unwrangled OR lacksFandom OR provisional`.run(tx);
  }
}

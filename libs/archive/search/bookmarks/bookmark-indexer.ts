import { Injectable } from '@nestjs/common';
import { bookmarkChanged, bookmarkConcealed, externalWorkChanged } from '#archive/bookmarks';
import { seriesChanged } from '#archive/series';
import { tagsRefiled } from '#archive/tags';
import { namesChanged } from '#archive/users';
import { workChanged, workConcealed, worksRefreshed } from '#archive/works';
import { Database, Sql, sql } from '#platform/database';
import { type BackgroundWork, Events, defineEvent, listen } from '#platform/events';
import { BookmarkIndex } from './bookmark-index.js';
import { keysOfBookmark, keysOfItem, recordIdOf } from './bookmark-keys.js';

type Change = { userId: number } | { tagIds: number[] };

const batchDue = defineEvent<Change & { afterId: number }>('bookmarks.indexBatchDue');

/** Keeps the index of bookmarks in step with all that they show. */
@Injectable()
export class BookmarkIndexer implements BackgroundWork {
  readonly listeners = [
    listen(bookmarkChanged, 'search', ({ bookmarkId, item }) =>
      this.index.update([...keysOfItem(item), ...keysOfBookmark(bookmarkId, item)]),
    ),
    listen(bookmarkConcealed, 'search', ({ bookmarkId, item }) =>
      this.index.update(keysOfBookmark(bookmarkId, item), { untilVisible: true }),
    ),
    listen(externalWorkChanged, 'search', ({ id }) => this.index.update(keysOfItem({ type: 'ExternalWork', id }))),
    listen(workChanged, 'search', ({ workId }) => this.index.updateWorks([workId])),
    listen(workConcealed, 'search', ({ workId }) => this.index.updateWorks([workId], { untilVisible: true })),
    listen(seriesChanged, 'search', ({ seriesId }) => this.index.updateSeries(seriesId)),
    listen(worksRefreshed, 'search-bulk', ({ workIds }) => this.index.updateWorks(workIds)),
    listen(namesChanged, 'search-bulk', ({ userId }) => this.begin({ userId })),
    listen(tagsRefiled, 'search-bulk', ({ tagIds }) => this.begin({ tagIds })),
    listen(batchDue, 'search-bulk', async (batch, eventId) => {
      const keys = await this.index.keysWhere(touchedBy(batch), batch.afterId);
      await this.index.update(keys);
      if (keys.length > 0)
        await this.events.continueWith(eventId, batchDue, { ...batch, afterId: recordIdOf(keys.at(-1)!) });
    }),
  ];

  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly index: BookmarkIndex,
  ) {}

  private async begin(change: Change): Promise<void> {
    if (await sql`SELECT 1 FROM bookmarks b WHERE ${touchedBy(change)} LIMIT 1`.row(this.db.read))
      await this.db.transaction((tx) => this.events.record(tx, batchDue, { ...change, afterId: 0 }));
  }
}

function touchedBy(change: Change): Sql {
  if ('userId' in change) return sql`b.userId = ${change.userId}`;
  return sql`b.id IN (SELECT id FROM (
    SELECT bookmarkId AS id FROM bookmark_taggings WHERE tagId IN (${change.tagIds})
    UNION SELECT o.id FROM external_taggings tg JOIN bookmarks o ON o.externalId = tg.externalId WHERE tg.tagId IN (${change.tagIds})) touched)`;
}

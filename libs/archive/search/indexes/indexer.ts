import { Injectable } from '@nestjs/common';
import { collectionChanged } from '#archive/collections';
import { manyTagsChanged, tagsChanged, tagsRefiled } from '#archive/tags';
import { accountActivated, namesChanged, pseudChanged } from '#archive/users';
import { workChanged, workConcealed, worksRefreshed } from '#archive/works';
import { Site } from '#platform/config';
import { Database } from '#platform/database';
import { type BackgroundWork, defineEvent, Events, listen } from '#platform/events';
import { BookmarkIndex } from '../bookmarks/bookmark-index.js';
import { CollectionIndex } from '../collections/collection-index.js';
import { PeopleIndex } from '../people/people-index.js';
import { TagIndex } from '../tags/tag-index.js';
import { WorkIndex } from '../works/work-index.js';
import type { SearchIndex } from './search-index.js';

export const INDEX_KINDS = ['works', 'tags', 'people', 'bookmarks', 'collections'] as const;
export type IndexKind = (typeof INDEX_KINDS)[number];

interface Build {
  kind: IndexKind;
  /** The new index, once it has been made. */
  index?: string;
  afterId: number;
  done: number;
}

const buildRequested = defineEvent<Build>('search.buildRequested');

/** Keeps the indexes in step with MariaDB, and builds one again when it is lost, out of date, or asked for. */
@Injectable()
export class Indexer implements BackgroundWork {
  readonly listeners = [
    listen(workChanged, 'search', ({ workId }) => this.indexes.works.update([workId])),
    // While this event is pending, searches leave the work out. So it must not finish before they see the change.
    listen(workConcealed, 'search', ({ workId }) => this.indexes.works.update([workId], { untilVisible: true })),
    listen(accountActivated, 'search', ({ userId }) => this.people.updateAccount(userId)),
    listen(namesChanged, 'search', ({ userId }) => this.people.updateAccount(userId)),
    listen(pseudChanged, 'search', ({ pseudId }) => this.people.update([pseudId])),
    listen(collectionChanged, 'search', ({ collectionId }) => this.indexes.collections.update([collectionId])),
    listen(tagsRefiled, 'search-bulk', ({ tagIds }) => this.collections.updateTagged(tagIds)),
    listen(tagsChanged, 'search', ({ tagIds }) => this.indexes.tags.update(tagIds)),
    listen(manyTagsChanged, 'search-bulk', ({ tagIds }) => this.indexes.tags.update(tagIds)),
    listen(worksRefreshed, 'search-bulk', ({ workIds }) => this.indexes.works.update(workIds)),
    listen(buildRequested, 'search-bulk', (build, eventId) => this.build(build, eventId)),
  ];
  readonly schedules = [
    {
      name: 'check the search indexes',
      everyMilliseconds: this.site.settings.search.checkInterval,
      run: () => this.rebuildLost(),
    },
  ];
  readonly indexes: Record<IndexKind, SearchIndex>;

  constructor(
    private readonly collections: CollectionIndex,
    private readonly db: Database,
    private readonly events: Events,
    private readonly people: PeopleIndex,
    private readonly site: Site,
    bookmarks: BookmarkIndex,
    tags: TagIndex,
    works: WorkIndex,
  ) {
    this.indexes = { works, tags, people, bookmarks, collections };
  }

  /** The worker does it. A build that is under way gives way to this one. */
  requestBuild(kind: IndexKind): Promise<void> {
    return this.db.transaction((tx) => this.events.record(tx, buildRequested, { kind, afterId: 0, done: 0 }));
  }

  buildsUnderWay(): Promise<Pick<Build, 'kind' | 'done'>[]> {
    return this.events.pending(buildRequested, 100);
  }

  async isFilled(): Promise<boolean> {
    const intact = await Promise.all(Object.values(this.indexes).map((index) => index.isIntact()));
    return intact.every(Boolean) && (await this.buildsUnderWay()).length === 0;
  }

  private async rebuildLost(): Promise<void> {
    const underWay = await this.buildsUnderWay();
    for (const kind of INDEX_KINDS) {
      if (!underWay.some((build) => build.kind === kind) && !(await this.indexes[kind].isIntact()))
        await this.requestBuild(kind);
    }
  }

  private async build(build: Build, eventId: number): Promise<void> {
    const { kind, index, afterId, done } = build;
    const target = this.indexes[kind];
    // Beginning a second time would cut off the build that the first time has passed on.
    if (!(await this.events.isPending(eventId))) return;
    if (!index)
      return this.events.continueWith(eventId, buildRequested, { ...build, index: await target.beginBuild() });
    if (!(await target.isBuilding(index))) return;

    const ids = await target.idsAfter(afterId);
    if (ids.length === 0) return target.finishBuild(index);
    await target.fill(ids);
    await this.events.continueWith(eventId, buildRequested, {
      ...build,
      afterId: ids.at(-1)!,
      done: done + ids.length,
    });
  }
}

import { Injectable } from '@nestjs/common';
import { WorkReading, workChanged, workConcealed } from '#archive/works';
import { Site } from '#platform/config';
import { Database } from '#platform/database';
import { type BackgroundWork, Events, defineEvent, listen } from '#platform/events';
import { SearchServer } from '#platform/search';
import { documentOf } from './work-document.js';
import { WorkIndex } from './work-index.js';

const REFILL_BATCH = 500;
const PURGED_VERSION = Number.MAX_SAFE_INTEGER;

/** Each batch records the event for the next, so a refill goes on from where it was after any crash. */
const refillRequested = defineEvent<{ afterId: number }>('search.refillRequested');

/** Keeps the index in step with MariaDB, and builds it again if it is lost. */
@Injectable()
export class WorkIndexer implements BackgroundWork {
  readonly listeners = [
    listen(workChanged, 'search', ({ workId }) => this.index([workId], false)),
    // While this event is pending, searches leave the work out. So it must not finish before they see the change.
    listen(workConcealed, 'search', ({ workId }) => this.index([workId], 'wait_for')),
    listen(refillRequested, 'search', ({ afterId }) => this.refill(afterId)),
  ];
  readonly schedules = [
    {
      name: 'check the search index',
      everyMilliseconds: this.site.settings.search.checkInterval,
      run: () => this.refillIfLost(),
    },
  ];

  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly server: SearchServer,
    private readonly site: Site,
    private readonly workIndex: WorkIndex,
    private readonly works: WorkReading,
  ) {}

  /** Whether every work has been put into the index. */
  async isFilled(): Promise<boolean> {
    return (await this.workIndex.isIntact()) && !(await this.isRefilling());
  }

  private async refillIfLost(): Promise<void> {
    if ((await this.isRefilling()) || (await this.workIndex.isIntact())) return;
    await this.requestRefill(0);
  }

  private async isRefilling(): Promise<boolean> {
    return (await this.events.pending(refillRequested, 1)).length > 0;
  }

  private async refill(afterId: number): Promise<void> {
    if (!(await this.workIndex.isIntact())) {
      // Lost again half way. A new event starts over, since a retry of this one would go on from the middle.
      if (afterId > 0) return this.requestRefill(0);
      await this.workIndex.recreate();
    }

    const ids = await this.works.searchableIdsAfter(afterId, REFILL_BATCH);
    const isLast = ids.length < REFILL_BATCH;
    if (ids.length > 0) await this.index(ids, isLast && 'wait_for');
    if (!isLast) await this.requestRefill(ids.at(-1)!);
  }

  private async requestRefill(afterId: number): Promise<void> {
    await this.db.transaction((tx) => this.events.record(tx, refillRequested, { afterId }));
  }

  /** Documents carry the work's version, so of two jobs that cross, the older cannot overwrite the newer. */
  private async index(workIds: number[], refresh: false | 'wait_for'): Promise<void> {
    const works = new Map((await this.works.searchable(workIds)).map((work) => [work.id, work]));
    const operations = workIds.flatMap((id): object[] => {
      const { version = PURGED_VERSION, facts } = works.get(id) ?? {};
      const target = { _id: String(id), version, version_type: 'external_gte' };
      return facts ? [{ index: target }, documentOf(facts)] : [{ delete: target }];
    });
    // The refill that is coming covers these works.
    if (!(await this.workIndex.isIntact())) return;

    const { items } = await this.server.indexing.bulk({
      index: this.workIndex.alias,
      operations,
      refresh,
      require_alias: true,
    });
    const failure = items.flatMap((item) => Object.values(item)).find(({ error, status }) => error && status !== 409);
    if (failure) throw Object.assign(new Error('The search server refused a work.'), { code: failure.error?.type });
  }
}

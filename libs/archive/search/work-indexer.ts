import { Injectable } from '@nestjs/common';
import { WorkReading, workChanged, workConcealed } from '#archive/works';
import { Site } from '#platform/config';
import { Database } from '#platform/database';
import { type BackgroundWork, Events, defineEvent, listen } from '#platform/events';
import { SearchServer, isMissingIndex } from '#platform/search';
import { WORK_INDEX, documentOf } from './work-document.js';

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
  private readonly alias = this.server.indexName('works');

  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly server: SearchServer,
    private readonly site: Site,
    private readonly works: WorkReading,
  ) {}

  async refillIfLost(): Promise<void> {
    if ((await this.isRefilling()) || !(await this.isLost())) return;
    await this.requestRefill(0);
  }

  async isRefilling(): Promise<boolean> {
    return (await this.events.pending(refillRequested, 1)).length > 0;
  }

  private async isLost(): Promise<boolean> {
    try {
      const { count } = await this.server.indexing.count({ index: this.alias, terminate_after: 1 });
      return count === 0 && (await this.works.searchableIdsAfter(0, 1)).length > 0;
    } catch (error) {
      if (isMissingIndex(error)) return true;
      throw error;
    }
  }

  private async refill(afterId: number): Promise<void> {
    const exists = await this.indexExists();
    if (!exists) await this.createIndex();

    const ids = await this.works.searchableIdsAfter(exists ? afterId : 0, REFILL_BATCH);
    const isLast = ids.length < REFILL_BATCH;
    if (ids.length > 0) await this.index(ids, isLast && 'wait_for');
    if (!isLast) await this.requestRefill(ids.at(-1)!);
  }

  private indexExists(): Promise<boolean> {
    return this.server.indexing.indices.existsAlias({ name: this.alias });
  }

  /** Behind an alias, so that a new index can be built beside it and swapped in. */
  private async createIndex(): Promise<void> {
    try {
      await this.server.indexing.indices.create({
        index: `${this.alias}-1`,
        ...WORK_INDEX,
        aliases: { [this.alias]: {} },
      });
    } catch (error) {
      // Another job may have made it in the same moment.
      if (!(await this.indexExists())) throw error;
    }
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
    // The refill that is coming covers these works. A delete sent now would create the index, with the wrong fields.
    if (!(await this.indexExists())) return;

    const { items } = await this.server.indexing.bulk({ index: this.alias, operations, refresh, require_alias: true });
    const failure = items.flatMap((item) => Object.values(item)).find(({ error, status }) => error && status !== 409);
    if (failure) throw Object.assign(new Error('The search server refused a work.'), { code: failure.error?.type });
  }
}

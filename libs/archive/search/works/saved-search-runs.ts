import { Injectable } from '@nestjs/common';
import { type SavedSearch, SavedSearches, savedSearchMail } from '#archive/subscriptions';
import { type Member, memberWithId } from '#archive/users';
import { type Listing, workChanged } from '#archive/works';
import { Site } from '#platform/config';
import { Database, sql } from '#platform/database';
import { type BackgroundWork, Events, type Round, Rounds, defineEvent, listen } from '#platform/events';
import { Outbox } from '#platform/mail';
import { Invalid } from '#platform/rules';
import { SearchServer } from '#platform/search';
import { allOf, anyOf } from '../text-queries.js';
import { NO_CRITERIA } from './work-criteria.js';
import { type WorkCriteria, type WorkFilter, WorkFilters } from './work-filters.js';
import { WorkIndex } from './work-index.js';
import { WorkSearch } from './work-search.js';

const WORKS_IN_A_MAIL = 25;
/** One that keeps failing must not hold up the rest. Its next round covers this one's time too. */
const MAX_ATTEMPTS = 8;

const roundBegun = defineEvent<Round>('savedSearches.roundBegun');
const runDue = defineEvent<{ until: number; afterId: number }>('savedSearches.runDue');

/** Runs saved searches: one when it is opened, and each that is mailed once a day. */
@Injectable()
export class SavedSearchRuns implements BackgroundWork {
  readonly listeners = [
    listen(roundBegun, 'search-bulk', async ({ until }, eventId) =>
      this.events.continueWith(eventId, runDue, { until: await this.indexedUntil(until), afterId: 0 }),
    ),
    listen(runDue, 'search-bulk', async ({ until, afterId }, eventId) => {
      const search = await this.searches.nextMailed(afterId);
      if (!search) return;
      if ((await this.events.attemptsAt(eventId)) <= MAX_ATTEMPTS) await this.mail(search, new Date(until));
      await this.events.continueWith(eventId, runDue, { until, afterId: search.id });
    }),
  ];
  readonly schedules = [this.rounds.every(this.site.settings.mail.digestsInterval, roundBegun)];

  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly filters: WorkFilters,
    private readonly index: WorkIndex,
    private readonly outbox: Outbox,
    private readonly rounds: Rounds,
    private readonly search: WorkSearch,
    private readonly searches: SavedSearches,
    private readonly server: SearchServer,
    private readonly site: Site,
  ) {}

  /** Always in date order. */
  async run(member: Member, search: SavedSearch, page: number): Promise<Listing> {
    return this.search.find(member, await this.filterFor(member, search), page);
  }

  private async filterFor(member: Member, search: SavedSearch): Promise<WorkFilter> {
    const criteria = criteriaOf(search);
    const includedIds = [...criteria.includedIds, ...(search.tagId ? [String(search.tagId)] : [])];
    return {
      ...(await this.filters.prepare(member, { ...criteria, includedIds })),
      sort: [{ revisedAt: 'desc' }, { id: 'desc' }],
    };
  }

  /** A work that is still on its way into the index is left for the next round. */
  private async indexedUntil(until: number): Promise<number> {
    const pending =
      await sql`SELECT MIN(createdAt) - INTERVAL 1 SECOND AS since FROM events WHERE name = ${workChanged.name}`.row<{
        since: Date | null;
      }>(this.db.read);
    await this.server.indexing.indices.refresh({ index: this.index.alias });
    return Math.min(until, pending?.since?.getTime() ?? until);
  }

  private async mail(search: SavedSearch, until: Date): Promise<void> {
    const member = await memberWithId(this.db.read, search.userId);
    if (!member || search.mailedUntil! >= until) return;
    const filter = await this.filterFor(member, search).catch((error: unknown) =>
      error instanceof Invalid ? null : Promise.reject(error),
    );
    if (!filter) return;
    const period = { gt: search.mailedUntil!.getTime(), lte: until.getTime(), format: 'epoch_millis' };
    const isNew = anyOf([{ range: { revisedAt: period } }, { range: { createdAt: period } }]);
    const { works, total } = await this.search.find(
      member,
      { ...filter, wanted: allOf([filter.wanted, isNew]) },
      1,
      WORKS_IN_A_MAIL,
    );

    await this.db.transaction(async (tx) => {
      if (!(await this.searches.noteMailed(tx, search, until)) || works.length === 0) return;
      const payload = {
        userId: member.id,
        searchId: search.id,
        total,
        works: works.map(({ id, concealments }): [number, number] => [id, concealments]),
      };
      await this.outbox.promise(tx, savedSearchMail, [{ key: `${search.id}-${until.getTime()}`, payload }]);
    });
  }
}

export function criteriaOf({ criteria }: SavedSearch): WorkCriteria {
  return { ...NO_CRITERIA, ...(JSON.parse(criteria) as Partial<WorkCriteria>) };
}

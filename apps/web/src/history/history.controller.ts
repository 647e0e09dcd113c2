import { Controller, Get } from '@nestjs/common';
import { HISTORY_SHELVES, HistoryReading, type HistoryShelf, PendingVisits, canKeepHistory } from '#archive/history';
import { WorkFilters, WorkSearch } from '#archive/search';
import type { Member } from '#archive/users';
import type { ListedWork } from '#archive/works';
import { Site } from '#platform/config';
import type { Paged } from '#platform/database';
import { Flags } from '#platform/flags';
import { t } from '#platform/i18n';
import { enforce } from '#platform/rules';
import {
  Access,
  CurrentVisit,
  OwnAccount,
  PageNumber,
  Reply,
  type Visit,
  page,
  redirectWithError,
  spreadsheet,
} from '../http/index.js';
import { Blurbs } from '../listings/blurbs.js';
import { pagerFor } from '../listings/listing.view.js';
import { paths } from '../paths.js';
import { type Criteria, criteriaForm, hasCriteria } from '../search/criteria.form.js';
import { statusLabel } from '../works/reading.view.js';
import { historyTable, readingLinks, visitView } from './history.view.js';

const SHELF_LABELS: Record<HistoryShelf, () => string> = {
  all: () => t('History'),
  'to-read': () => t('Marked for Later'),
  reading: () => statusLabel('reading'),
  finished: () => statusLabel('finished'),
  dropped: () => statusLabel('dropped'),
};

@Controller('users/:username')
export class HistoryController {
  constructor(
    private readonly blurbs: Blurbs,
    private readonly filters: WorkFilters,
    private readonly flags: Flags,
    private readonly pending: PendingVisits,
    private readonly reading: HistoryReading,
    private readonly search: WorkSearch,
    private readonly site: Site,
  ) {}

  @Get('readings')
  @Access('member')
  async index(
    @OwnAccount() member: Member,
    @CurrentVisit() visit: Visit,
    @PageNumber() pageNumber: number,
  ): Promise<Reply> {
    const verdict = canKeepHistory(member);
    if (!verdict.allowed) return redirectWithError(paths.userPage(member, 'preferences'), verdict.reason);
    const shelf = shelfIn(visit);
    let form = criteriaForm.read(visit.query);
    let found: Paged<ListedWork & { isDeleted?: number }> | null = null;
    try {
      found = await (hasCriteria(visit.query)
        ? this.searched(visit, { ...form.values, reading: shelf }, pageNumber)
        : this.reading.page(member, shelf, pageNumber));
    } catch (error) {
      form = form.refusedBy(error);
    }

    const pathTo = (name: HistoryShelf, file = ''): string =>
      `${paths.userPage(member, 'readings')}${file}${name === 'all' ? '' : `?show=${name}`}`;
    const view = {
      ...form.view,
      title: SHELF_LABELS[shelf](),
      mainClass: 'readings-index dashboard',
      dashboard: readingLinks(member, shelf === 'to-read' ? 'later' : 'history'),
      shelves:
        shelf !== 'to-read' &&
        HISTORY_SHELVES.filter((name) => name !== 'to-read').map((name) => ({
          label: name === 'all' ? t('All') : SHELF_LABELS[name](),
          path: pathTo(name),
          current: name === shelf,
        })),
      shelf,
      action: pathTo('all'),
      exportPath: pathTo(shelf, '.csv'),
      erasePath: paths.userPage(member, 'readings/confirm_clear'),
      total: found?.total,
      blurbs: found && (await this.blurbsOf(member, found.items)),
      pager: found && pagerFor(found, visit.url),
      isSearch: hasCriteria(visit.query),
      isForLater: shelf === 'to-read',
    };
    return page('history/history', view, form.status);
  }

  @Get('readings.csv')
  @Access('member')
  export(@OwnAccount() member: Member, @CurrentVisit() visit: Visit): Reply {
    enforce(canKeepHistory(member));
    const shelf = shelfIn(visit);
    const rows = historyTable(this.site, this.reading.everything(member, shelf));
    return spreadsheet(shelf === 'all' ? 'history.csv' : `${shelf}.csv`, rows);
  }

  private async searched(visit: Visit, criteria: Criteria, pageNumber: number): Promise<Paged<ListedWork>> {
    this.flags.require('work-search', visit);
    await this.pending.storeFor(visit.member!);
    const { works, ...found } = await this.search.find(
      visit.viewer,
      await this.filters.prepare(visit.viewer, criteria),
      pageNumber,
    );
    return { ...found, items: works };
  }

  private async blurbsOf(member: Member, entries: (ListedWork & { isDeleted?: number })[]): Promise<object[]> {
    const blurbs = await this.blurbs.of(
      member,
      entries.filter(({ isDeleted }) => !isDeleted),
    );
    return entries.flatMap(({ id, isDeleted, reading }) => {
      const blurb = isDeleted ? { isDeleted } : blurbs.find((one) => one.id === id);
      return blurb && reading ? { ...blurb, visit: visitView(member, id, reading) } : [];
    });
  }
}

function shelfIn({ query }: Visit): HistoryShelf {
  return HISTORY_SHELVES.find((name) => name === query.get('show')) ?? 'all';
}

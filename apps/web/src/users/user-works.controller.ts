import { Controller, Get, Param } from '@nestjs/common';
import { FACET_SIZE } from '#archive/search';
import { WorkListings } from '#archive/works';
import { Flags } from '#platform/flags';
import { t } from '#platform/i18n';
import { FilteredListings, type Shelf } from '../filters/filtered-listings.js';
import { Access, CurrentVisit, type Page, PageNumber, type Visit } from '../http/index.js';
import { hasCriteria } from '../search/criteria.form.js';
import { subjectView } from './dashboard.view.js';
import { Subjects, noWorks } from './subjects.js';

const MAX_WORKS_COUNTED_WITHOUT_SEARCH = 1000;

/** Until a filter is set, these pages need no search, so that a new work is on them at once and in an outage too. */
@Controller('users/:username')
export class UserWorksController {
  constructor(
    private readonly filtered: FilteredListings,
    private readonly flags: Flags,
    private readonly listings: WorkListings,
    private readonly subjects: Subjects,
  ) {}

  @Get(['works', 'pseuds/:pseud/works'])
  @Access('anyone')
  async works(
    @CurrentVisit() visit: Visit,
    @PageNumber() pageNumber: number,
    @Param('username') username: string,
    @Param('pseud') pseud?: string,
  ): Promise<Page> {
    const { viewer, query } = visit;
    const subject = await this.subjects.find(viewer, username, pseud);
    const { author, name, home, counts } = subject;
    const shelf: Shelf = {
      path: `${home}/works`,
      counted: (total) => t('{total, plural, one {# Work} other {# Works}} by', { total }),
      view: {
        title: t('Works by {name}', { name }),
        mainClass: 'works-index dashboard filtered',
        ...subjectView(viewer, subject, 'works'),
        subject: name,
        empty: noWorks(subject),
      },
    };
    if (hasCriteria(query)) {
      this.flags.require('work-search', visit);
      return this.filtered.fromSearch(visit, shelf, { author }, pageNumber);
    }

    const isCounted = this.flags.isOn('facets', visit) && counts.works <= MAX_WORKS_COUNTED_WITHOUT_SEARCH;
    const facets = isCounted ? await this.listings.filtersOf(viewer, subject, FACET_SIZE) : null;
    return this.filtered.unfiltered(
      visit,
      shelf,
      await this.listings.by(viewer, author, counts.works, pageNumber),
      facets,
    );
  }
}

import { Controller, Get } from '@nestjs/common';
import { WorkSearch } from '#archive/search';
import { t } from '#platform/i18n';
import { text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { Access, CurrentVisit, Feature, type Page, PageNumber, type Visit, page } from '../http/index.js';
import { Blurbs } from './blurbs.js';
import { pagerFor } from './listing.view.js';

const searchForm = new FormDefinition({
  query: text('work_search[query]', () => t('Any field')),
  title: text('work_search[title]', () => t('Title')),
  creators: text('work_search[creators]', () => t('Creator')),
});

@Controller('works/search')
export class SearchController {
  constructor(
    private readonly blurbs: Blurbs,
    private readonly search: WorkSearch,
  ) {}

  @Get()
  @Access('anyone')
  @Feature('work-search')
  async results(@CurrentVisit() { viewer, query, url }: Visit, @PageNumber() pageNumber: number): Promise<Page> {
    const form = searchForm.read(query);
    if (![...query.keys()].some((name) => name.startsWith('work_search['))) return searchPage(form);
    try {
      const listing = await this.search.matching(viewer, form.values, pageNumber);
      return searchPage(form, {
        found: t('{total, number} Found', { total: listing.total }),
        blurbs: await this.blurbs.of(viewer, listing.works),
        pager: pagerFor(listing, url),
        empty: { text: t('No work has all of those words. Check the spelling, or try fewer.') },
      });
    } catch (error) {
      return searchPage(form.refusedBy(error));
    }
  }
}

function searchPage(form: FormOf<typeof searchForm>, results: object = {}): Page {
  const isNarrowed = Boolean(form.values.title || form.values.creators);
  return page(
    'listings/search',
    { title: t('Search works'), mainClass: 'works-search', ...form.view, isNarrowed, ...results },
    form.status,
  );
}

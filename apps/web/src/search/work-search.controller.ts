import { Controller, Get } from '@nestjs/common';
import { WorkFilters, WorkSearch } from '#archive/search';
import { tagLabel, FIXED_TAGS } from '#archive/tags';
import { asMember, type Viewer } from '#archive/users';
import { t } from '#platform/i18n';
import { searchFeedPath } from '../feeds/topic-addresses.js';
import { saveSearchView } from '../following/save-search.view.js';
import type { Option } from '../forms/fields.js';
import { Access, CurrentVisit, Feature, type Page, page, PageNumber, type Visit } from '../http/index.js';
import { Blurbs } from '../listings/blurbs.js';
import { pagerFor } from '../listings/listing.view.js';
import { withParameter } from '../paths.js';
import { chipsView } from './chips.view.js';
import { type CriteriaForm, criteriaForm, hasCriteria, hiddenFieldsFor, type TagsById } from './criteria.form.js';
import { criteriaView } from './criteria.view.js';
import { searchLinks } from './search-links.js';

@Controller('works/search')
export class WorkSearchController {
  constructor(
    private readonly blurbs: Blurbs,
    private readonly filters: WorkFilters,
    private readonly search: WorkSearch,
  ) {}

  @Get()
  @Access('anyone')
  @Feature('work-search')
  async results(@CurrentVisit() { viewer, query, url }: Visit, @PageNumber() pageNumber: number): Promise<Page> {
    const form = criteriaForm.read(query);
    if (!hasCriteria(query) || query.has('edit_search'))
      return searchPage(viewer, form, await this.filters.tagsIn(form.values));
    try {
      const filter = await this.filters.prepare(viewer, form.values);
      const listing = await this.search.find(viewer, filter, pageNumber);
      return searchPage(viewer, form, filter.tagsById, {
        found: t('{total, number} Found', { total: listing.total }),
        feedPath: searchFeedPath(form.values),
        editPath: withParameter(url, 'edit_search', 'true'),
        blurbs: await this.blurbs.of(viewer, listing.works),
        pager: pagerFor(listing, url),
        empty: { text: t('No work matches all of that. Check the spelling, or try fewer words and filters.') },
      });
    } catch (error) {
      return searchPage(viewer, form.refusedBy(error), await this.filters.tagsIn(form.values));
    }
  }
}

function searchPage(viewer: Viewer, form: CriteriaForm, tags: TagsById, results?: object): Page {
  const { includedIds, excludedIds, wordsFrom, wordsTo, dateFrom, dateTo } = form.values;
  const otherIds = includedIds.filter((id) => !FIXED_TAGS.some((tag) => String(tag.id) === id));
  const fixed = (type: string): Option[] =>
    FIXED_TAGS.filter((tag) => tag.type === type).map((tag) => ({ value: String(tag.id), label: tagLabel(tag) }));
  const field = (name: string, label: string, options: Option[]): object => ({
    id: `work_search_${name}`,
    name: `work_search[${name}][]`,
    label,
    options,
    value: includedIds,
  });
  const [member, chips] = [asMember(viewer), chipsView(form, tags, '/works/search')];
  const view = {
    title: t('Search works'),
    mainClass: 'works-search',
    dashboard: searchLinks('works'),
    ...criteriaView(viewer, form, 'search'),
    rating: {
      ...field('rating_ids', t('Rating'), [{ value: '', label: t('Any') }, ...fixed('rating')]),
      name: 'work_search[rating_ids]',
    },
    warnings: field('archive_warning_ids', t('Warnings'), fixed('warning')),
    categories: field('category_ids', t('Categories'), fixed('category')),
    hidden: hiddenFieldsFor({ includedIds: otherIds, excludedIds, wordsFrom, wordsTo, dateFrom, dateTo }, tags),
    chips,
    saving: member && results && chips && saveSearchView(member, form.values, tags, chips),
  };
  return page('search/works', { ...view, ...results }, form.status);
}

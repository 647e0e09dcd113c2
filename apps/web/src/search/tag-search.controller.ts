import { Controller, Get } from '@nestjs/common';
import { TAG_SORTS, TAG_STATUSES, TagSearch } from '#archive/search';
import { TAG_TYPES, tagLabel, tagTypeFrom, typeLabel } from '#archive/tags';
import { t } from '#platform/i18n';
import { optionsFrom, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { Access, CurrentVisit, Feature, type Page, PageNumber, type Visit, page } from '../http/index.js';
import { pagerFor } from '../listings/listing.view.js';
import { paths } from '../paths.js';
import { directionOptions } from './criteria.view.js';
import { searchLinks } from './search-links.js';

const searchForm = new FormDefinition({
  name: text('tag_search[name]', () => t('Name')),
  fandoms: text('tag_search[fandoms]', () => t('Fandoms')),
  type: text('tag_search[type]', () => t('Type')),
  status: text('tag_search[wrangling_status]', () => t('Wrangling status')),
  sortColumn: text('tag_search[sort_column]', () => t('Sort by')),
  sortDirection: text('tag_search[sort_direction]', () => t('Order')),
});

@Controller('tags/search')
export class TagSearchController {
  constructor(private readonly search: TagSearch) {}

  @Get()
  @Access('anyone')
  @Feature('tag-search')
  async results(@CurrentVisit() { query, url }: Visit, @PageNumber() pageNumber: number): Promise<Page> {
    const form = searchForm.read(query);
    if (![...query.keys()].some((name) => name.startsWith('tag_search['))) return searchPage(form);
    try {
      const results = await this.search.find(form.values, pageNumber);
      return searchPage(form, {
        // Other people's programs read these numbers, and expect no separators.
        found: t('{total} Found', { total: String(results.total) }),
        tags: results.items.map((tag) => ({
          name: tagLabel(tag),
          path: paths.tag(tag),
          type: typeLabel(tag.type),
          uses: tag.uses,
          canonical: tag.canonical,
        })),
        pager: pagerFor(results, url),
      });
    } catch (error) {
      return searchPage(form.refusedBy(error));
    }
  }
}

function searchPage(form: FormOf<typeof searchForm>, results?: object): Page {
  const types = TAG_TYPES.filter((type) => type !== 'banned').map((type) => ({ value: type, label: typeLabel(type) }));
  const view = {
    title: t('Search tags'),
    mainClass: 'tags-search',
    dashboard: searchLinks('tags'),
    ...form.changing({ type: tagTypeFrom(form.values.type) ?? '' }).view,
    options: {
      types: [{ value: '', label: t('Any') }, ...types],
      statuses: optionsFrom(TAG_STATUSES, t('Any')),
      sorts: optionsFrom(TAG_SORTS),
      directions: directionOptions(),
    },
  };
  return page('search/tags', { ...view, ...results }, form.status);
}

import { Controller, Get } from '@nestjs/common';
import { PeopleSearch } from '#archive/search';
import { creatorName } from '#archive/works';
import { t } from '#platform/i18n';
import { text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { Access, CurrentVisit, Feature, type Page, PageNumber, type Visit, page } from '../http/index.js';
import { pagerFor } from '../listings/listing.view.js';
import { paths } from '../paths.js';
import { searchLinks } from './search-links.js';

const searchForm = new FormDefinition({
  query: text('people_search[query]', () => t('Any field')),
  name: text('people_search[name]', () => t('Name')),
  fandoms: text('people_search[fandom]', () => t('Fandoms')),
});

@Controller('people/search')
export class PeopleSearchController {
  constructor(private readonly search: PeopleSearch) {}

  @Get()
  @Access('anyone')
  @Feature('people-search')
  async results(@CurrentVisit() { viewer, query, url }: Visit, @PageNumber() pageNumber: number): Promise<Page> {
    const form = searchForm.read(query);
    if (!Object.values(form.values).some((typed) => typed.trim())) return searchPage(form);
    try {
      const results = await this.search.find(viewer, form.values, pageNumber);
      return searchPage(form, {
        found: t('{total, number} Found', { total: results.total }),
        people: results.items.map((person) => ({
          name: creatorName(person),
          path: paths.pseud(person, person.pseud),
          works: person.works,
          bookmarks: person.bookmarks,
        })),
        pager: pagerFor(results, url),
      });
    } catch (error) {
      return searchPage(form.refusedBy(error));
    }
  }
}

function searchPage(form: FormOf<typeof searchForm>, results?: object): Page {
  const view = { title: t('Search people'), mainClass: 'people-search', dashboard: searchLinks('people') };
  return page('search/people', { ...view, ...form.view, ...results }, form.status);
}

import { Controller, Get, Param } from '@nestjs/common';
import { languageCode, languageName, languages, t } from '#platform/i18n';
import { NotFound } from '#platform/rules';
import {
  Access,
  CurrentVisit,
  Feature,
  type Page,
  PageNumber,
  type Reply,
  type Visit,
  page,
  redirect,
} from '../http/index.js';
import { paths, withQuery } from '../paths.js';
import { FilteredListings, type Shelf } from './filtered-listings.js';

@Controller('languages')
export class LanguagesController {
  constructor(private readonly filtered: FilteredListings) {}

  @Get()
  @Access('anyone')
  index(): Page {
    const links = languages.map((language) => ({ ...language, path: paths.languageWorks(language.code) }));
    return page('filters/languages', { title: t('Languages'), mainClass: 'languages-index', languages: links });
  }

  @Get(':code/works')
  @Access('anyone')
  @Feature('tag-listings')
  async works(
    @CurrentVisit() visit: Visit,
    @Param('code') typed: string,
    @PageNumber() pageNumber: number,
  ): Promise<Reply> {
    const language = languageCode(typed);
    if (!language) throw new NotFound();
    if (language !== typed) return redirect(withQuery(paths.languageWorks(language), visit.query));

    const shelf: Shelf = {
      path: paths.languageWorks(language),
      counted: (total) => t('{total, plural, one {# Work} other {# Works}} in', { total }),
      view: {
        title: t('Works in {language}', { language: languageName(language) }),
        mainClass: 'works-index filtered',
        subject: languageName(language),
        empty: { text: t('There are no works to show in this language.'), path: '/works/new', action: t('Post one') },
      },
    };
    return this.filtered.fromSearch(visit, shelf, { language }, pageNumber);
  }
}

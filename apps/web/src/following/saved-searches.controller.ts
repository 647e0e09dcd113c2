import { Controller, Get, Post } from '@nestjs/common';
import { SavedSearchRuns, WorkFilters, criteriaOf } from '#archive/search';
import { SavedSearches } from '#archive/subscriptions';
import { TagLookup, canonicalOr } from '#archive/tags';
import type { Member } from '#archive/users';
import { t } from '#platform/i18n';
import { NotFound } from '#platform/rules';
import {
  Access,
  Feature,
  Fields,
  Id,
  OwnAccount,
  Page,
  PageNumber,
  Reply,
  WhenSuspended,
  redirect,
} from '../http/index.js';
import { Blurbs } from '../listings/blurbs.js';
import { pagerFor } from '../listings/listing.view.js';
import { paths, withQuery } from '../paths.js';
import { criteriaForm, queryOf } from '../search/criteria.form.js';
import { saveForm } from './saved-search.form.js';
import { updatesPage } from './updates.view.js';

/** What needs the search server. The rest of Updates does not. */
@Controller('users/:username/updates')
@WhenSuspended('allowed')
export class SavedSearchesController {
  constructor(
    private readonly blurbs: Blurbs,
    private readonly filters: WorkFilters,
    private readonly runs: SavedSearchRuns,
    private readonly searches: SavedSearches,
    private readonly tags: TagLookup,
  ) {}

  @Get(':searchId')
  @Access('member')
  @Feature('work-search')
  async run(@OwnAccount() member: Member, @Id('searchId') id: number, @PageNumber() pageNumber: number): Promise<Page> {
    const all = await this.searches.of(member.id);
    const search = all.find((one) => one.id === id);
    if (!search) throw new NotFound();
    const listing = await this.runs.run(member, search, pageNumber);
    const path = paths.savedSearch(member, search);
    return updatesPage(member, all, search, {
      search: {
        path,
        fullPath: withQuery(
          search.tagName ? paths.tagWorks({ name: search.tagName }) : '/works/search',
          queryOf(criteriaOf(search), new Map()),
        ),
        isMailed: search.mailedUntil !== null,
      },
      blurbs: await this.blurbs.of(member, listing.works),
      pager: pagerFor(listing, path),
      empty: { text: t('No work matches this just now.') },
    });
  }

  @Post()
  @Access('member')
  async create(@OwnAccount() member: Member, @Fields() fields: URLSearchParams): Promise<Reply> {
    const { tag: name, query, ...details } = saveForm.read(fields).values;
    const tag = name ? canonicalOr(await this.tags.byName(member, name)) : null;
    const criteria = { ...criteriaForm.read(new URLSearchParams(query)).values, sortColumn: '', sortDirection: '' };
    await this.filters.prepare(member, criteria);
    const id = await this.searches.save(
      member,
      { tagId: tag?.id ?? null, criteria },
      { ...details, name: details.name.trim() || (tag?.name ?? '') },
    );
    return redirect(paths.savedSearch(member, { id }), t('You now follow this. It is listed on your Updates page.'));
  }
}

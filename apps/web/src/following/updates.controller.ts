import { Controller, Delete, Get, Post, Put } from '@nestjs/common';
import { SavedSearchRuns, WorkFilters, criteriaOf } from '#archive/search';
import { type SavedSearch, SavedSearches, type Update, Updates } from '#archive/subscriptions';
import { TagLookup, canonicalOr } from '#archive/tags';
import type { Member } from '#archive/users';
import { t } from '#platform/i18n';
import { NotFound } from '#platform/rules';
import { checkbox, text } from '../forms/fields.js';
import { FormDefinition } from '../forms/form.js';
import { readingLinks } from '../history/history.view.js';
import {
  Access,
  CurrentVisit,
  Feature,
  Fields,
  Id,
  OwnAccount,
  Page,
  PageNumber,
  Reply,
  type Visit,
  backTo,
  page,
  redirect,
} from '../http/index.js';
import { Blurbs } from '../listings/blurbs.js';
import { earlierLater, pagerFor } from '../listings/listing.view.js';
import { paths, withQuery } from '../paths.js';
import { criteriaForm, queryOf } from '../search/criteria.form.js';

const saveForm = new FormDefinition({
  name: text('saved_search[name]', () => t('Name')),
  isMailed: checkbox('saved_search[mailed]', () => t('Email me its new works daily')),
  tag: text('saved_search[tag]'),
  query: text('saved_search[query]'),
});

@Controller('users/:username/updates')
export class UpdatesController {
  constructor(
    private readonly blurbs: Blurbs,
    private readonly filters: WorkFilters,
    private readonly runs: SavedSearchRuns,
    private readonly searches: SavedSearches,
    private readonly tags: TagLookup,
    private readonly updates: Updates,
  ) {}

  @Get()
  @Access('member')
  async index(@OwnAccount() member: Member, @PageNumber() pageNumber: number): Promise<Page> {
    const { works, hasMore } = await this.updates.for(member, pageNumber);
    const news = new Map(works.map((work) => [work.id, newsOf(work)]));
    return updatesPage(member, await this.searches.of(member.id), null, {
      blurbs: (await this.blurbs.of(member, works)).map((blurb) => ({ ...blurb, news: news.get(blurb.id) })),
      pages: earlierLater(pageNumber, hasMore, paths.userPage(member, 'updates')),
      empty: {
        text: t('Subscribe to a work, a series or a creator, and what they post is listed here, newest first.'),
        path: '/works',
        action: t('Find something to read'),
      },
    });
  }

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

  @Put(':searchId')
  @Access('member')
  async update(
    @OwnAccount() member: Member,
    @Id('searchId') id: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const { isMailed } = saveForm.read(fields).values;
    await this.searches.setMailed(member.id, id, isMailed);
    return redirect(
      paths.savedSearch(member, { id }),
      isMailed ? t('Its new works will be emailed to you once a day.') : t('It will not be emailed.'),
    );
  }

  @Delete(':searchId')
  @Access('member')
  async delete(@OwnAccount() member: Member, @CurrentVisit() visit: Visit, @Id('searchId') id: number): Promise<Reply> {
    await this.searches.delete(member, id);
    return backTo(visit, paths.userPage(member, 'updates'), t('You no longer follow it.'));
  }
}

function updatesPage(member: Member, searches: SavedSearch[], current: SavedSearch | null, view: object): Page {
  const links = searches.map((search) => ({
    label: search.name,
    path: paths.savedSearch(member, search),
    current: search === current,
  }));
  return page('following/updates', {
    ...view,
    title: current?.name ?? t('Updates'),
    mainClass: 'updates-index dashboard',
    dashboard: readingLinks(member, 'updates'),
    searches: links.length > 0 && [
      { label: t('Subscriptions'), path: paths.userPage(member, 'updates'), current: !current },
      ...links,
    ],
  });
}

function newsOf({ id, postedChapters, latestId, latestTitle }: Update): object {
  if (postedChapters === 1) return { label: t('New work'), path: paths.work({ id }) };
  return {
    label: latestTitle ? t('New chapter: {title}', { title: latestTitle }) : t('New chapter'),
    path: paths.chapter({ id }, { id: latestId }),
  };
}

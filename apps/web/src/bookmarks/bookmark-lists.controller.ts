import { Controller, Get, Param } from '@nestjs/common';
import { BookmarkListings, ExternalWorks, type ListedBookmark } from '#archive/bookmarks';
import { CollectionReading } from '#archive/collections';
import { BookmarkFilters, type BookmarkScope, BookmarkSearch, FACET_SIZE, WorkFacets } from '#archive/search';
import { SeriesReading } from '#archive/series';
import { canonicalOr, tagLabel, TagLookup } from '#archive/tags';
import { preferencesOf, type Viewer } from '#archive/users';
import { WorkReading } from '#archive/works';
import type { Paged } from '#platform/database';
import { Flags } from '#platform/flags';
import { t } from '#platform/i18n';
import { unescapeTagName } from '#text';
import { collectionView } from '../collections/collection.view.js';
import {
  Access,
  CurrentViewer,
  CurrentVisit,
  Feature,
  Page,
  page,
  PageNumber,
  type PageView,
  redirect,
  Reply,
  TagNamed,
  type Visit,
} from '../http/index.js';
import { listingHeading, pagerFor } from '../listings/listing.view.js';
import { paths, withQuery } from '../paths.js';
import { searchLinks } from '../search/search-links.js';
import { subjectView } from '../users/dashboard.view.js';
import { Subjects } from '../users/subjects.js';
import { BookmarkBlurbs, bookmarkView, externalView } from './bookmark-blurbs.js';
import {
  type BookmarkCriteriaForm,
  bookmarkCriteriaForm,
  bookmarkCriteriaView,
  bookmarkFiltersView,
  hasBookmarkCriteria,
} from './bookmark-criteria.form.js';
import { itemIn } from './bookmarks.controller.js';

const MAX_COUNTED_WITHOUT_SEARCH = 1000;

interface Shelf {
  path: string;
  counted(total: number): string;
  view: PageView;
}

@Controller()
export class BookmarkListsController {
  constructor(
    private readonly blurbs: BookmarkBlurbs,
    private readonly collections: CollectionReading,
    private readonly externals: ExternalWorks,
    private readonly facets: WorkFacets,
    private readonly filters: BookmarkFilters,
    private readonly flags: Flags,
    private readonly listings: BookmarkListings,
    private readonly search: BookmarkSearch,
    private readonly series: SeriesReading,
    private readonly subjects: Subjects,
    private readonly tags: TagLookup,
    private readonly works: WorkReading,
  ) {}

  /** Filters that people have saved from other archives are sent here. */
  @Get('bookmarks')
  @Access('anyone')
  index(@CurrentVisit() { query }: Visit): Reply {
    const [tag, username] = [query.get('tag_id'), query.get('user_id')];
    if (tag) return redirect(withQuery(paths.tagBookmarks({ name: unescapeTagName(tag) }), query));
    if (username && /^\w+$/.test(username))
      return redirect(withQuery(paths.userPage({ username }, 'bookmarks'), query));
    if (!hasBookmarkCriteria(query)) query.set('bookmark_search[sort_column]', 'created_at');
    return redirect(withQuery('/bookmarks/search', query));
  }

  @Get('bookmarks/search')
  @Access('anyone')
  @Feature('bookmark-search')
  async results(@CurrentVisit() { viewer, query, url }: Visit, @PageNumber() pageNumber: number): Promise<Page> {
    const form = bookmarkCriteriaForm.read(query);
    if (!hasBookmarkCriteria(query)) return searchPage(form);
    try {
      const found = await this.search.find(viewer, await this.filters.prepare(viewer, form.values), pageNumber);
      return searchPage(form, {
        found: t('{total, number} Found', { total: found.total }),
        rows: await this.blurbs.of(viewer, found.items),
        pager: pagerFor(found, url),
        empty: t('No bookmark matches all of that. Check the spelling, or try fewer words and filters.'),
      });
    } catch (error) {
      return searchPage(form.refusedBy(error));
    }
  }

  @Get('tags/:tag/bookmarks')
  @Access('anyone')
  @Feature('bookmark-search')
  async tagged(
    @CurrentVisit() visit: Visit,
    @TagNamed() name: string,
    @PageNumber() pageNumber: number,
  ): Promise<Reply> {
    const tag = await this.tags.byName(visit.viewer, name);
    if (tag.synonymOfId) return redirect(withQuery(paths.tagBookmarks(canonicalOr(tag)), visit.query));
    const shelf: Shelf = {
      path: paths.tagBookmarks(tag),
      counted: (total) => t('{total, plural, one {# Bookmarked Item} other {# Bookmarked Items}} in', { total }),
      view: {
        title: t('{tag} - Bookmarks', { tag: tagLabel(tag) }),
        mainClass: 'bookmarks-index filtered',
        subject: tagLabel(tag),
        links: [{ label: t('Works'), path: paths.tagWorks(tag) }],
        empty: t('Nothing with this tag has a public bookmark that matches.'),
      },
    };
    return this.searched(visit, shelf, { tagId: tag.id }, pageNumber);
  }

  @Get('collections/:name/bookmarks')
  @Access('anyone')
  @Feature('bookmark-search')
  async collected(
    @CurrentVisit() visit: Visit,
    @Param('name') name: string,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const collection = await this.collections.open(visit.viewer, name);
    const shelf: Shelf = {
      path: paths.collection(collection, 'bookmarks'),
      counted: (total) => t('{total, plural, one {# Bookmarked Item} other {# Bookmarked Items}} in', { total }),
      view: {
        ...collectionView(visit.viewer, collection, 'bookmarks', t('Bookmarks')),
        mainClass: 'bookmarks-index dashboard filtered',
        subject: collection.title,
        empty: t('There are no bookmarks to show here. To add one, name this collection when you make it.'),
      },
    };
    return this.searched(visit, shelf, { collectionId: collection.id }, pageNumber);
  }

  /** Until a filter is set it needs no search, so a new bookmark is here at once, and in an outage too. */
  @Get(['users/:username/bookmarks', 'users/:username/pseuds/:pseud/bookmarks'])
  @Access('anyone')
  async byUser(
    @CurrentVisit() visit: Visit,
    @PageNumber() pageNumber: number,
    @Param('username') username: string,
    @Param('pseud') pseud?: string,
  ): Promise<Page> {
    const { viewer, query } = visit;
    const subject = await this.subjects.find(viewer, username, pseud);
    const { author: owner, name, home, isOwn } = subject;
    const shelf: Shelf = {
      path: `${home}/bookmarks`,
      counted: (total) => t('{total, plural, one {# Bookmark} other {# Bookmarks}} by', { total }),
      view: {
        title: t('Bookmarks by {name}', { name }),
        mainClass: 'bookmarks-index dashboard filtered',
        ...subjectView(viewer, subject, 'bookmarks'),
        subject: name,
        links: isOwn && [{ label: t('Bookmark a work on another site'), path: '/external_works/new' }],
        empty:
          isOwn && !hasBookmarkCriteria(query)
            ? t('Press Bookmark on a work or a series, and it will be kept here with your notes.')
            : t('There are no bookmarks to show here.'),
      },
    };
    if (hasBookmarkCriteria(query)) {
      this.flags.require('bookmark-search', visit);
      return this.searched(visit, shelf, { owner }, pageNumber);
    }
    const found = await this.listings.by(viewer, owner, pageNumber);
    const isCounted = this.flags.isOn('facets', visit) && subject.counts.bookmarks <= MAX_COUNTED_WITHOUT_SEARCH;
    const counts = isCounted ? await this.listings.filtersOf(viewer, owner, FACET_SIZE) : null;
    const filters = bookmarkFiltersView(bookmarkCriteriaForm.with({}), shelf.path, counts, null);
    return this.show(visit, shelf, { ...found, items: found.items.map((bookmark) => [bookmark]) }, filters);
  }

  @Get([
    'works/:workId/bookmarks',
    'series/:seriesId/bookmarks',
    'external_works/:externalId',
    'external_works/:externalId/bookmarks',
  ])
  @Access('anyone')
  async ofItem(
    @CurrentViewer() viewer: Viewer,
    @Param() params: Record<string, string>,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const item = itemIn(params);
    const external = item.type === 'ExternalWork' ? await this.externals.open(viewer, item.id) : null;
    const { title } =
      external ??
      (await (item.type === 'Work' ? this.works.openForSidePage(viewer, item.id) : this.series.open(viewer, item.id)));
    const found = await this.listings.of(viewer, item, pageNumber);
    const counted = t('{total, plural, one {# Bookmark} other {# Bookmarks}} of', found as { total: number });
    return page('bookmarks/of-item', {
      title: item.type === 'Series' ? t('Bookmarks of a series') : t('Bookmarks of {title}', { title }),
      mainClass: 'bookmarks-index',
      noIndex: true,
      heading: preferencesOf(viewer).hideNumbers ? t('Bookmarks of') : listingHeading(found, counted),
      itemTitle: title,
      itemPath:
        item.type === 'Work' ? paths.work(item) : item.type === 'Series' ? paths.series(item) : paths.bookmarksOf(item),
      external: external && externalView(external),
      newPath: `${paths.bookmarksOf(item)}/new`,
      bookmarks: found.items.map((bookmark) => bookmarkView(viewer, bookmark)),
      pager: pagerFor(found, paths.bookmarksOf(item)),
    });
  }

  private async searched(visit: Visit, shelf: Shelf, scope: BookmarkScope, pageNumber: number): Promise<Page> {
    const form = bookmarkCriteriaForm.read(visit.query);
    try {
      const filter = await this.filters.prepare(visit.viewer, form.values, scope);
      const [found, counts] = await Promise.all([
        this.search.find(visit.viewer, filter, pageNumber),
        this.flags.isOn('facets', visit) ? this.facets.of(filter) : null,
      ]);
      return await this.show(visit, shelf, found, bookmarkFiltersView(form, shelf.path, counts, filter));
    } catch (error) {
      const filters = bookmarkFiltersView(form.refusedBy(error), shelf.path, null, null);
      return page('bookmarks/listing', { ...shelf.view, empty: null, filters }, 422);
    }
  }

  private async show(
    { viewer, url }: Visit,
    shelf: Shelf,
    found: Paged<ListedBookmark[]>,
    filters: object,
  ): Promise<Page> {
    return page('bookmarks/listing', {
      ...shelf.view,
      heading: listingHeading(found, shelf.counted(found.total)),
      rows: await this.blurbs.of(viewer, found.items),
      pager: pagerFor(found, url),
      filters,
    });
  }
}

function searchPage(form: BookmarkCriteriaForm, results?: object): Page {
  const { query: _query, ownQuery: _ownQuery, sortColumn: _sortColumn, ...others } = form.values;
  const view = {
    title: t('Search bookmarks'),
    mainClass: 'bookmarks-search',
    dashboard: searchLinks('bookmarks'),
    isOpen: !results || Object.values(others).some((value) => value && String(value)),
  };
  return page('bookmarks/search', { ...view, ...bookmarkCriteriaView(form, 'search'), ...results }, form.status);
}

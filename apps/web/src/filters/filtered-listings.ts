import { Injectable } from '@nestjs/common';
import { type Scope, WorkFacets, WorkFilters, WorkSearch } from '#archive/search';
import { isFixedType, isOpenType, type TagRef } from '#archive/tags';
import type { Viewer } from '#archive/users';
import type { FilterCount, Listing } from '#archive/works';
import { Flags } from '#platform/flags';
import { t } from '#platform/i18n';
import { searchFeedPath } from '../feeds/topic-addresses.js';
import { saveSearchView } from '../following/save-search.view.js';
import { type Page, page, type PageView, type Visit } from '../http/index.js';
import { Blurbs } from '../listings/blurbs.js';
import { listingHeading, pagerFor } from '../listings/listing.view.js';
import { withQuery } from '../paths.js';
import { chipsView } from '../search/chips.view.js';
import { type CriteriaForm, filtersForm, hiddenFieldsFor, queryOf, type TagsById } from '../search/criteria.form.js';
import { criteriaView } from '../search/criteria.view.js';
import { facetsView } from './facets.view.js';

/** A list of works with filters beside it: a tag's, a member's, a collection's or a language's. */
export interface Shelf {
  /** Its address with no filters. */
  path: string;
  /** For a tag's works, whose filters can be saved. */
  tag?: TagRef;
  /** Where the filters are sent, if not to `path`. */
  form?: { action: string; name: string; value: string };
  /** The heading up to the subject, such as `7 Works in`. */
  counted(total: number): string;
  view: PageView & { subject: string; empty: object };
}

interface Found {
  form: CriteriaForm;
  tags: TagsById;
  /** Null if the filters were refused. */
  listing: Listing | null;
  facets: FilterCount[] | null;
  isBlocked?: boolean;
}

@Injectable()
export class FilteredListings {
  constructor(
    private readonly blurbs: Blurbs,
    private readonly facets: WorkFacets,
    private readonly filters: WorkFilters,
    private readonly flags: Flags,
    private readonly search: WorkSearch,
  ) {}

  async fromSearch(visit: Visit, shelf: Shelf, scope: Scope, pageNumber: number): Promise<Page> {
    const form = filtersForm.read(visit.query);
    try {
      const filter = await this.filters.prepare(visit.viewer, form.values, scope);
      const [listing, facets] = await Promise.all([
        this.search.find(visit.viewer, filter, pageNumber),
        this.flags.isOn('facets', visit) ? this.facets.of(filter) : null,
      ]);
      return await this.show(visit, shelf, {
        form,
        tags: filter.tagsById,
        isBlocked: filter.sieve.blockedTagIds.includes(scope.tagId ?? 0),
        listing,
        facets: facets && facets.filter(({ id }) => !filter.sieve.blockedTagIds.includes(id)),
      });
    } catch (error) {
      return this.show(visit, shelf, {
        form: form.refusedBy(error),
        tags: await this.filters.tagsIn(form.values),
        listing: null,
        facets: null,
      });
    }
  }

  unfiltered(visit: Visit, shelf: Shelf, listing: Listing, facets: FilterCount[] | null): Promise<Page> {
    return this.show(visit, shelf, { form: filtersForm.with({}), tags: new Map(), listing, facets });
  }

  private async show({ viewer, member }: Visit, shelf: Shelf, found: Found): Promise<Page> {
    const { form, tags, listing } = found;
    const chips = chipsView(form, tags, shelf.path);
    const noMatch = {
      text: t('No work here matches all of those filters.'),
      path: shelf.path,
      action: t('Clear them'),
    };
    const results = listing && {
      heading: listingHeading(listing, shelf.counted(listing.total)),
      blurbs: await this.blurbs.of(viewer, listing.works),
      pager: pagerFor(listing, withQuery(shelf.path, queryOf(form.values, tags))),
      saving: member && chips && shelf.tag && saveSearchView(member, form.values, tags, chips, shelf.tag),
      ...(chips &&
        shelf.tag && {
          feedPath: searchFeedPath({ ...form.values, includedIds: [String(shelf.tag.id), ...form.values.includedIds] }),
        }),
      empty: found.isBlocked
        ? { text: t('This tag is on your blocklist, so its works are left out.') }
        : chips
          ? noMatch
          : shelf.view.empty,
    };
    return page(
      'filters/listing',
      { ...shelf.view, empty: null, ...results, chips, ...filtersView(viewer, shelf, found) },
      form.status,
    );
  }
}

function filtersView(viewer: Viewer, { path, form: target }: Shelf, { form, tags, listing, facets }: Found): object {
  const { values } = form;
  const { title, creators, singleChapter, words, hits, kudos, comments, bookmarks, revised } = values;
  const { fandomNames, characterNames, relationshipNames, freeformNames } = values;
  const unlisted = (ids: string[]): string[] =>
    ids.filter((id) => {
      const type = tags.get(Number(id))?.type;
      return !type || !(isFixedType(type) || isOpenType(type));
    });
  const kept = {
    title,
    creators,
    singleChapter,
    words,
    hits,
    kudos,
    comments,
    bookmarks,
    revised,
    fandomNames,
    characterNames,
    relationshipNames,
    freeformNames,
    collectionIds: values.collectionIds,
    includedIds: unlisted(values.includedIds),
    excludedIds: unlisted(values.excludedIds),
  };
  // A date field would drop any other spelling.
  const dateType = (typed: string): string =>
    !typed || (listing && /^\d{4}-\d\d-\d\d$/.test(typed)) ? 'date' : 'text';
  return {
    ...criteriaView(viewer, form, 'listing'),
    action: target?.action ?? path,
    clearPath: path,
    hidden: [...(target ? [target] : []), ...hiddenFieldsFor(kept, tags)],
    facets: facetsView(facets, values, tags),
    lacksCounts: listing && !facets,
    dateTypes: { from: dateType(values.dateFrom), to: dateType(values.dateTo) },
  };
}

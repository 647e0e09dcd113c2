import { Controller, Get, Param } from '@nestjs/common';
import { Challenges } from '#archive/challenges';
import { canAddTo, CollectedWorks, type Collection, CollectionReading, isMaintainer } from '#archive/collections';
import { FACET_SIZE } from '#archive/search';
import { type TagType, typeLabel, WORK_TAG_TYPES } from '#archive/tags';
import { asAdmin, asMember, type Viewer } from '#archive/users';
import { creatorName } from '#archive/works';
import { Flags } from '#platform/flags';
import { dayText, t } from '#platform/i18n';
import { safe } from '#platform/templates';
import { challengeView } from '../challenges/challenge.view.js';
import { FilteredListings, type Shelf } from '../filters/filtered-listings.js';
import { Access } from '../http/access.js';
import { CurrentViewer, CurrentVisit, Id, idFrom, PageNumber } from '../http/parameters.js';
import { lastingPicture, page, Page, redirect, Reply } from '../http/replies.js';
import type { Visit } from '../http/visit.js';
import { Blurbs } from '../listings/blurbs.js';
import { pagerFor } from '../listings/listing.view.js';
import { paths, withParameter, withQuery } from '../paths.js';
import { hasCriteria, idsParameter } from '../search/criteria.form.js';
import { cardsView, cardView, collectionView } from './collection.view.js';

const WORKS_ON_THE_HOME_PAGE = 5;
const MAX_FANDOMS = 1000;
const MAX_TAGS = 200;

/** The pages of a collection that anyone can read. */
@Controller()
export class CollectionsController {
  constructor(
    private readonly blurbs: Blurbs,
    private readonly challenges: Challenges,
    private readonly collected: CollectedWorks,
    private readonly collections: CollectionReading,
    private readonly filtered: FilteredListings,
    private readonly flags: Flags,
  ) {}

  @Get('collections/:name')
  @Access('anyone')
  async home(@CurrentViewer() viewer: Viewer, @Param('name') name: string): Promise<Page> {
    const collection = await this.collections.open(viewer, name);
    const challenge = collection.challenge && (await this.challenges.of(viewer, collection));
    return page('collections/home', {
      ...collectionView(viewer, collection, 'home', collection.title),
      card: cardView(viewer, collection),
      header: collection.headerUrl && { url: collection.headerUrl, alt: collection.headerAlt },
      challenge: challenge && challengeView(viewer, collection, challenge),
      postPath:
        !asAdmin(viewer) &&
        canAddTo(collection).allowed &&
        withParameter('/works/new', 'collection_id', collection.name),
      membership: asMember(viewer) && membershipButton(collection),
      reportedPath: !isMaintainer(collection) && paths.collection(collection),
      worksHeading: collection.showsRandom ? t('Some of its works') : t('Latest works'),
      blurbs: await this.blurbs.of(viewer, await this.collected.sampleOf(viewer, collection, WORKS_ON_THE_HOME_PAGE)),
      empty: { text: t('No work has been added yet.') },
    });
  }

  @Get('collections/:name/profile')
  @Access('anyone')
  async profile(@CurrentViewer() viewer: Viewer, @Param('name') name: string): Promise<Page> {
    const collection = await this.collections.open(viewer, name);
    const { intro, faq, rules } = await this.collections.profileOf(collection);
    const parts = [
      { id: 'intro', label: t('Introduction'), html: safe(intro) },
      { id: 'rules', label: t('Rules'), html: safe(rules) },
      { id: 'faq', label: t('Questions and answers'), html: safe(faq) },
    ];
    return page('collections/profile', {
      ...collectionView(viewer, collection, 'profile', t('Profile')),
      card: cardView(viewer, collection),
      since: dayText(collection.createdAt),
      email: collection.email || collection.parentEmail,
      parts: parts.filter(({ html }) => html),
    });
  }

  /** Until a filter is set, all but a large one need no search, which knows nothing of unrevealed works. */
  @Get('collections/:name/works')
  @Access('anyone')
  async works(
    @CurrentVisit() visit: Visit,
    @Param('name') name: string,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const { viewer, query } = visit;
    const collection = await this.collections.open(viewer, name);
    const shelf: Shelf = {
      path: paths.collection(collection, 'works'),
      counted: (total) => t('{total, plural, one {# Work} other {# Works}} in', { total }),
      view: {
        ...collectionView(viewer, collection, 'works', t('Works')),
        mainClass: 'works-index dashboard filtered',
        subject: collection.title,
        empty: {
          text:
            collection.unrevealed && hasCriteria(query)
              ? t('Filters leave out works that have not been revealed.')
              : t('There are no works to show here.'),
          path: paths.collection(collection),
          action: t('See how to take part'),
        },
      },
    };
    if (hasCriteria(query) || this.collected.needsSearch(collection)) {
      this.flags.require('work-search', visit);
      return this.filtered.fromSearch(visit, shelf, { collectionId: collection.id }, pageNumber);
    }
    const facets = this.flags.isOn('facets', visit)
      ? await this.collected.filtersOf(viewer, collection, WORK_TAG_TYPES, FACET_SIZE)
      : null;
    return this.filtered.unfiltered(visit, shelf, await this.collected.in(viewer, collection, pageNumber), facets);
  }

  /** A work has one address, so that it has one place in the page cache. */
  @Get(['collections/:name/works/:workId', 'collections/:name/works/:workId/chapters/:chapterId'])
  @Access('anyone')
  work(@CurrentVisit() { query }: Visit, @Id('workId') id: number, @Param('chapterId') chapterId?: string): Reply {
    return redirect(
      withQuery(chapterId ? paths.chapter({ id }, { id: idFrom(chapterId) }) : paths.work({ id }), query),
    );
  }

  @Get('collections/:name/collections')
  @Access('anyone')
  async subcollections(
    @CurrentVisit() { viewer, url }: Visit,
    @Param('name') name: string,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const collection = await this.collections.open(viewer, name);
    return page('collections/list', {
      ...collectionView(viewer, collection, 'collections', t('Subcollections')),
      ...cardsView(viewer, await this.collections.under(viewer, collection, pageNumber), url),
      empty: t('This collection has no subcollections.'),
    });
  }

  @Get('collections/:name/fandoms')
  @Access('anyone')
  fandoms(@CurrentViewer() viewer: Viewer, @Param('name') name: string): Promise<Page> {
    return this.tagsPage(viewer, name, 'fandoms', t('Fandoms'), ['fandom'], MAX_FANDOMS);
  }

  @Get('collections/:name/tags')
  @Access('anyone')
  tags(@CurrentViewer() viewer: Viewer, @Param('name') name: string): Promise<Page> {
    return this.tagsPage(viewer, name, 'tags', t('Tags'), ['relationship', 'character', 'freeform'], MAX_TAGS);
  }

  @Get('collections/:name/people')
  @Access('anyone')
  async people(
    @CurrentVisit() { viewer, url }: Visit,
    @Param('name') name: string,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const collection = await this.collections.open(viewer, name);
    const found = await this.collected.peopleOf(viewer, collection, pageNumber);
    return page('lists/page', {
      ...collectionView(viewer, collection, 'people', t('People')),
      intro: [t('Its members, and the creators of its works that are not anonymous.')],
      rows: found.items.map((person) => ({
        title: creatorName(person),
        path: paths.pseud(person, person.pseud),
        hint: person.works > 0 && t('{works, plural, one {# work} other {# works}}', { works: person.works }),
      })),
      pager: pagerFor(found, url),
    });
  }

  /** Its address changes with the picture, so a browser can keep it. */
  @Get('collection_icons/:collectionId/:file')
  @Access('anyone')
  async icon(@Id('collectionId') id: number, @Param('file') file: string): Promise<Reply> {
    return lastingPicture(await this.collections.iconOf(id, file.replace(/\.webp$/, '')));
  }

  private async tagsPage(
    viewer: Viewer,
    name: string,
    current: 'fandoms' | 'tags',
    heading: string,
    types: TagType[],
    limit: number,
  ): Promise<Page> {
    const collection = await this.collections.open(viewer, name);
    const tags = (await this.collected.filtersOf(viewer, collection, types, limit)).toSorted((a, b) =>
      a.name.localeCompare(b.name),
    );
    const groups = types.map((type) => ({
      label: types.length > 1 && typeLabel(type),
      tags: tags
        .filter((tag) => tag.type === type)
        .map((tag) => ({
          ...tag,
          path: withParameter(paths.collection(collection, 'works'), idsParameter('include', type), String(tag.id)),
        })),
    }));
    return page('collections/tags', {
      ...collectionView(viewer, collection, current, heading),
      groups: groups.filter((group) => group.tags.length > 0),
    });
  }
}

function membershipButton(collection: Collection): object | null {
  const action = paths.collection(collection, 'membership');
  if (isMaintainer(collection)) return null;
  if (collection.role === 'invited') return { action, label: t('Accept the invitation to join') };
  if (!collection.role) return { action, label: t('Ask to join') };
  return {
    action,
    method: 'delete',
    label: collection.role === 'member' ? t('Leave the collection') : t('Withdraw my request to join'),
  };
}

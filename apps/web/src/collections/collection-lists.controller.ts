import { Controller, Get, Param } from '@nestjs/common';
import { type ChallengeKind, CollectedWorks, CollectionReading } from '#archive/collections';
import { COLLECTION_SORTS, CollectionSearch } from '#archive/search';
import { t } from '#platform/i18n';
import { optionsFrom, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { sectionLinks } from '../frame/section-links.js';
import { Access } from '../http/access.js';
import { Feature } from '../http/admission.js';
import { CurrentVisit, idFrom, PageNumber, pageNumberIn } from '../http/parameters.js';
import { page, Page, redirect, Reply } from '../http/replies.js';
import type { Visit } from '../http/visit.js';
import { Blurbs } from '../listings/blurbs.js';
import { listingHeading, pagerFor } from '../listings/listing.view.js';
import { paths, withParameter } from '../paths.js';
import { Subjects } from '../users/subjects.js';
import { browsingLinks, cardsView, kindLabel, memberCollectionsView } from './collection.view.js';

const COLLECTIONS_IN_A_FACET = 10;

const searchForm = new FormDefinition({
  title: text('collection_search[title]', () => t('Title or name')),
  tags: text('collection_search[tag]', () => t('Tags')),
  challenge: text('collection_search[challenge_type]', () => t('Type')),
  multifandom: text('collection_search[multifandom]', () => t('Multifandom')),
  closed: text('collection_search[closed]', () => t('Closed')),
  moderated: text('collection_search[moderated]', () => t('Moderated')),
  sortColumn: text('collection_search[sort_column]', () => t('Sort by')),
  sortDirection: text('collection_search[sort_direction]', () => t('Order')),
});

@Controller()
export class CollectionListsController {
  constructor(
    private readonly blurbs: Blurbs,
    private readonly collected: CollectedWorks,
    private readonly collections: CollectionReading,
    private readonly search: CollectionSearch,
    private readonly subjects: Subjects,
  ) {}

  @Get('collections')
  @Access('anyone')
  @Feature('collection-search')
  async index(@CurrentVisit() { viewer, query, url }: Visit, @PageNumber() pageNumber: number): Promise<Page> {
    const form = searchForm.read(query);
    try {
      const found = await this.search.find(viewer, form.values, pageNumber);
      return searchPage(form, {
        ...cardsView(viewer, found, url),
        heading: listingHeading(
          found,
          t('{total, plural, one {# Collection} other {# Collections}}', { total: found.total }),
        ),
        empty:
          query.size > 0
            ? t('No collection matches all of that. Try fewer words and filters.')
            : t('There are no collections yet. Any member can start one.'),
      });
    } catch (error) {
      return searchPage(form.refusedBy(error));
    }
  }

  @Get('collections/list_challenges')
  @Access('anyone')
  challenges(): Reply {
    return redirect('/collections/list_ge_challenges');
  }

  @Get('collections/list_ge_challenges')
  @Access('anyone')
  exchanges(@CurrentVisit() visit: Visit): Promise<Page> {
    return this.takingSignUps(visit, 'exchange', t('Open gift exchanges'));
  }

  @Get('collections/list_pm_challenges')
  @Access('anyone')
  memes(@CurrentVisit() visit: Visit): Promise<Page> {
    return this.takingSignUps(visit, 'meme', t('Open prompt memes'));
  }

  @Get(['users/:username/collections', 'users/:username/pseuds/:pseud/collections'])
  @Access('anyone')
  async maintained(
    @CurrentVisit() { viewer, url }: Visit,
    @PageNumber() pageNumber: number,
    @Param('username') username: string,
    @Param('pseud') pseud?: string,
  ): Promise<Page> {
    const subject = await this.subjects.find(viewer, username, pseud);
    return page('collections/list', {
      ...memberCollectionsView(viewer, subject, 'collections', t('Collections run by {name}', { name: subject.name })),
      ...cardsView(viewer, await this.collections.maintainedBy(viewer, subject.author, pageNumber), url),
      links: subject.isOwn && [{ label: t('New collection'), path: '/collections/new' }],
      empty: subject.isOwn
        ? t('A collection gathers works and bookmarks, and can hold a gift exchange or a prompt meme.')
        : t('There are no collections to show here.'),
    });
  }

  @Get('users/:username/works/collected')
  @Access('anyone')
  async works(
    @CurrentVisit() { viewer, query, url }: Visit,
    @PageNumber() pageNumber: number,
    @Param('username') username: string,
  ): Promise<Page> {
    const subject = await this.subjects.find(viewer, username);
    const [userId, path, parameter] = [
      subject.user.id,
      `${paths.userWorks(subject.user)}/collected`,
      'work_search[collection_ids][]',
    ];
    const chosen = query.getAll(parameter).slice(0, 100).map(idFrom);
    const listing = await this.collected.by(viewer, userId, chosen, pageNumber);
    const facets = (await this.collected.collectionsBehind(viewer, userId, COLLECTIONS_IN_A_FACET)).map(
      ({ id, title, works }) => ({
        page: String(id),
        label: t('{label} ({count, number})', { label: title, count: works }),
        path: withParameter(path, parameter, String(id)),
      }),
    );
    return page('collections/collected', {
      ...memberCollectionsView(
        viewer,
        subject,
        'works/collected',
        t('Works by {name} in collections', { name: subject.name }),
      ),
      views:
        facets.length > 0 &&
        sectionLinks(t('Collections'), [{ page: '', label: t('All'), path }, ...facets], chosen.join()),
      blurbs: await this.blurbs.of(viewer, listing.works),
      pager: pagerFor(listing, url),
      empty: { text: t('There are no works to show here.'), path: '/collections', action: t('See the collections') },
    });
  }

  private async takingSignUps({ viewer, url, query }: Visit, kind: ChallengeKind, title: string): Promise<Page> {
    return page('collections/list', {
      ...cardsView(viewer, await this.collections.takingSignUps(viewer, kind, pageNumberIn(query)), url),
      title,
      mainClass: 'collections-list_challenges',
      dashboard: browsingLinks(kind),
      intro: [t('Those whose sign-ups close soonest come first.')],
      empty: t(
        'None is taking sign-ups with a closing date just now. Any member can start one, from a new collection.',
      ),
    });
  }
}

function searchPage(form: FormOf<typeof searchForm>, results?: object): Page {
  const options = {
    yesOrNo: [
      { value: '', label: t('Either') },
      { value: 'true', label: t('Yes') },
      { value: 'false', label: t('No') },
    ],
    challenges: [
      { value: '', label: t('Any') },
      { value: 'GiftExchange', label: kindLabel('exchange') },
      { value: 'PromptMeme', label: kindLabel('meme') },
      { value: 'no_challenge', label: t('No challenge') },
    ],
    sorts: optionsFrom(COLLECTION_SORTS),
    directions: [
      { value: '', label: t('The usual') },
      { value: 'asc', label: t('Ascending') },
      { value: 'desc', label: t('Descending') },
    ],
  };
  const view = {
    title: t('Collections'),
    heading: t('Collections'),
    mainClass: 'collections-index filtered',
    dashboard: browsingLinks('all'),
    options,
  };
  return page('collections/search', { ...view, ...form.view, ...results }, form.status);
}

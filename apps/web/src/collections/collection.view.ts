import { canSeeRequests } from '#archive/challenges';
import {
  canOversee,
  canSeeSettings,
  type ChallengeKind,
  type Collection,
  type CollectionCard,
} from '#archive/collections';
import type { TagRef } from '#archive/tags';
import type { Viewer } from '#archive/users';
import { type Creator, creatorName } from '#archive/works';
import { listFrom, type Paged } from '#platform/database';
import { t } from '#platform/i18n';
import { safe } from '#platform/templates';
import { withoutImages } from '#text';
import { momentView } from '../frame/dates.js';
import { type SectionLinks, sectionLinks } from '../frame/section-links.js';
import type { PageView } from '../http/replies.js';
import { pagerFor } from '../listings/listing.view.js';
import { paths, withParameter } from '../paths.js';
import { subjectView } from '../users/dashboard.view.js';
import type { Subject } from '../users/subjects.js';
import type { BylineView } from '../works/work-parts.view.js';

type PublicPage =
  'home' | 'profile' | 'works' | 'bookmarks' | 'collections' | 'fandoms' | 'tags' | 'people' | 'requests';
type ManagingPage =
  'manage' | 'items' | 'participants' | 'signups' | 'matching' | 'assignments' | 'claims' | 'challenge/edit' | 'edit';

/** What every page of a collection has. With no page named, it is under none of the links. */
export function collectionView(
  viewer: Viewer,
  collection: Collection,
  current: PublicPage | ManagingPage | null,
  heading: string,
): PageView {
  const { title, challenge, subcollections } = collection;
  const link = (page: string, label: string): { page: string; label: string; path: string } => ({
    page,
    label,
    path: paths.collection(collection, page === 'home' ? '' : page),
  });
  const oversees = canOversee(viewer, collection).allowed;
  const seesSettings = canSeeSettings(viewer, collection).allowed;
  const managing = [
    link('manage', t('Overview')),
    link('items', t('Items')),
    link('participants', t('Members')),
    challenge && link('signups', t('Sign-ups')),
    challenge === 'exchange' && link('matching', t('Matching')),
    challenge === 'exchange' && link('assignments', t('Assignments')),
    challenge === 'meme' && link('claims', t('Claims')),
    seesSettings && challenge && link('challenge/edit', t('Challenge')),
    seesSettings && link('edit', t('Settings')),
  ].filter((one) => one !== false && one !== null);
  const isManaging = oversees && managing.some(({ page }) => page === current);
  const counts = countsFor(viewer, collection);
  const links = [
    link('home', t('Home')),
    link('profile', t('Profile')),
    challenge &&
      canSeeRequests(viewer, collection).allowed &&
      link('requests', challenge === 'meme' ? t('Prompts') : t('Requests')),
    link('works', t('Works ({works, number})', counts)),
    link('bookmarks', t('Bookmarks ({bookmarks, number})', counts)),
    subcollections > 0 && link('collections', t('Subcollections ({subcollections, number})', { subcollections })),
    link('fandoms', t('Fandoms')),
    link('tags', t('Tags')),
    link('people', t('People')),
    oversees && link('manage', t('Manage')),
  ].filter((one) => one !== false && one !== null);
  return {
    title: current === 'home' ? title : `${heading} - ${title}`,
    heading,
    mainClass: `collections-${(current ?? 'show').replace('/', '-')} dashboard`,
    eyebrow: { label: title, path: paths.collection(collection) },
    feedPath: (current === 'home' || current === 'works') && paths.feedOf(paths.collection(collection)),
    dashboard: {
      ...sectionLinks(t('This collection’s pages'), links, isManaging ? 'manage' : (current ?? undefined)),
      within: isManaging ? sectionLinks(t('Managing the collection'), managing, current!) : undefined,
    },
  };
}

/** For collections/cards.hbs. */
export function cardView(viewer: Viewer, collection: CollectionCard): object {
  const { id, title, iconKey, iconAlt, challenge, parentName, parentTitle, isOpen, closesAt } = collection;
  return {
    title,
    name: collection.name,
    path: paths.collection(collection),
    icon: iconKey && { path: `/collection_icons/${id}/${iconKey}.webp`, alt: iconAlt },
    parent: parentName && { title: parentTitle, path: paths.collection({ name: parentName }) },
    byline: peopleByline(listFrom(collection.maintainers)),
    description: safe(withoutImages(collection.description)),
    tags: listFrom<TagRef>(collection.tags).map((tag) => ({
      name: tag.name,
      path: withParameter('/collections', 'collection_search[tag]', tag.name),
    })),
    marks: [
      challenge && kindLabel(challenge),
      collection.multifandom && t('Multifandom'),
      collection.closed && t('Closed'),
      collection.moderated && t('Moderated'),
      collection.unrevealed && t('Unrevealed'),
      collection.anonymous && t('Anonymous'),
    ].filter(Boolean),
    signUps: challenge &&
      isOpen && { path: paths.collection(collection, 'signups/new'), closes: closesAt && momentView(viewer, closesAt) },
    ...countsFor(viewer, collection),
  };
}

export function cardsView(viewer: Viewer, found: Paged<CollectionCard>, url: string): object {
  return { cards: found.items.map((collection) => cardView(viewer, collection)), pager: pagerFor(found, url) };
}

export function kindLabel(kind: ChallengeKind): string {
  return kind === 'exchange' ? t('Gift exchange') : t('Prompt meme');
}

export function peopleByline(people: Pick<Creator, 'pseud' | 'username'>[]): BylineView {
  return {
    anonymous: null,
    creators: people.map((person) => ({ name: creatorName(person), path: paths.pseud(person, person.pseud) })),
  };
}

export function browsingLinks(current: 'all' | 'exchange' | 'meme' | 'tag sets'): SectionLinks {
  const links = [
    { page: 'all', label: t('Collections'), path: '/collections' },
    { page: 'exchange', label: t('Open gift exchanges'), path: '/collections/list_ge_challenges' },
    { page: 'meme', label: t('Open prompt memes'), path: '/collections/list_pm_challenges' },
    { page: 'tag sets', label: t('Tag sets'), path: '/tag_sets' },
  ];
  return sectionLinks(t('Collections and challenges'), links, current);
}

/** What a member's pages about collections have. */
export function memberCollectionsView(
  viewer: Viewer,
  subject: Subject,
  current: 'collections' | 'works/collected' | 'collection_items' | 'signups' | 'assignments' | 'claims',
  title: string,
): PageView {
  const { user, counts, isOwn } = subject;
  const own = [
    {
      page: 'collection_items',
      label: counts.invitedItems ? t('Items ({count, number} invited)', { count: counts.invitedItems }) : t('Items'),
    },
    { page: 'signups', label: t('Sign-ups') },
    { page: 'assignments', label: t('Assignments') },
    { page: 'claims', label: t('Claims') },
  ];
  const links = [
    { page: 'collections', label: t('Maintained') },
    { page: 'works/collected', label: t('Works in collections') },
    ...(isOwn ? own : []),
  ];
  const view = subjectView(viewer, subject, 'collections');
  const within = sectionLinks(
    t('Collections and challenges'),
    links.map((link) => ({ ...link, path: `${paths.user(user)}/${link.page}` })),
    current,
  );
  return {
    ...view,
    title,
    mainClass: `${current.replace('/', '-')}-index dashboard`,
    dashboard: { ...view.dashboard, within },
  };
}

export function countsFor(viewer: Viewer, collection: Collection): Record<'works' | 'bookmarks', number> {
  return viewer
    ? { works: collection.works, bookmarks: collection.bookmarks }
    : { works: collection.publicWorks, bookmarks: collection.publicBookmarks };
}

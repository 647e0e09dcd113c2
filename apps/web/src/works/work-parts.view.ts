import { tagLabel, groupedTags, type TagName, type TagType } from '#archive/tags';
import { preferencesOf, type Viewer } from '#archive/users';
import { type Byline, type CollectionRef, creatorName, type ListedWork } from '#archive/works';
import { listFrom } from '#platform/database';
import { figure, languageName, t } from '#platform/i18n';
import { paths } from '../paths.js';
import { readingTime } from './reading.view.js';

/** The pieces that a work's page, its blurb and its preview share. */

export interface BylineView {
  anonymous: string | null;
  creators: { name: string; path: string; archivedFor?: string }[];
}

export function bylineView({ anonymous, creators }: Byline): BylineView {
  return {
    anonymous: anonymous ? t('Anonymous') : null,
    creators: creators.map((creator) => ({
      name: creatorName(creator),
      path: paths.pseud(creator, creator.pseud),
      archivedFor: creator.archivedFor,
    })),
  };
}

export interface TagLink {
  name: string;
  path: string;
}

export function tagLinks(tags: TagName[], type: TagType): TagLink[] {
  return tags.filter((tag) => tag.type === type).map(tagLink);
}

export function tagLink(tag: { name: string }): TagLink {
  return { name: tagLabel(tag), path: paths.tagWorks(tag) };
}

/** The types of tag that the viewer keeps folded away, but never on a work of their own. */
export function concealedTypesFor(viewer: Viewer, { viewerIsCreator }: { viewerIsCreator: boolean }): TagType[] {
  const { hideWarnings, hideFreeforms } = preferencesOf(viewerIsCreator ? null : viewer);
  return [...(hideWarnings ? (['warning'] as const) : []), ...(hideFreeforms ? (['freeform'] as const) : [])];
}

export function revealLabel(type: TagType, concealed: TagType[]): string | null {
  if (!concealed.includes(type)) return null;
  return type === 'warning' ? t('Show warnings') : t('Show additional tags');
}

/** reading.css folds a long list after its first twenty, which is worth it only if several are then hidden. */
export function longListOf(tags: number): number | null {
  return tags > 25 ? tags : null;
}

export interface TagGroup {
  type: TagType;
  label: string;
  tags: TagLink[];
}

export function tagGroups(all: TagName[], concealed: TagType[] = []): TagGroup[] {
  return groupedTags(all).map((group) => ({
    ...group,
    tags: group.tags.map(tagLink),
    reveal: revealLabel(group.type, concealed),
    longList: longListOf(group.tags.length),
  }));
}

export interface StatsView {
  languageCode: string;
  languageName: string;
  words: string;
  chapters: string;
  time: string;
  figures: object[];
}

export function statsView(viewer: Viewer, work: Omit<ListedWork, 'viewerIsCreator' | 'reading'>): StatsView {
  const { comments, kudos, bookmarks, hits } = work.figures;
  const figures = [
    { name: 'comments', label: t('Comments:'), count: comments },
    { name: 'kudos', label: t('Kudos:'), count: kudos },
    {
      name: 'bookmarks',
      label: t('Bookmarks:'),
      count: bookmarks,
      path: paths.bookmarksOf({ type: 'Work', id: work.id }),
    },
    { name: 'hits', label: t('Hits:'), count: hits },
  ].filter(({ name, count }) => (count > 0 || name === 'hits') && !preferencesOf(viewer).hideNumbers);
  return {
    languageCode: work.language,
    languageName: languageName(work.language),
    words: figure(work.wordCount),
    chapters: `${work.postedChapters}/${work.expectedChapters ?? '?'}`,
    time: readingTime(work.wordCount, work.language),
    figures: figures.map((shown) => ({ ...shown, count: figure(shown.count) })),
  };
}

/** From a column of `CollectionRef`s, or a list of them. */
export function collectionLinks(collections: string | null | CollectionRef[]): { title: string; path: string }[] {
  return (Array.isArray(collections) ? collections : listFrom<CollectionRef>(collections)).map((collection) => ({
    title: collection.title,
    path: paths.collection(collection),
  }));
}

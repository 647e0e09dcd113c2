import { type TagName, type TagType, displayName, groupedTags } from '#archive/tags';
import { type Viewer, preferencesOf } from '#archive/users';
import { ANONYMOUS, type Byline, type ListedWork, creatorName } from '#archive/works';
import { languageName, t } from '#platform/i18n';
import { paths } from '../paths.js';

/** The pieces that a work's page, its blurb and its preview share. */

export interface BylineView {
  anonymous: string | null;
  creators: { name: string; path: string }[];
}

export function bylineView({ anonymous, creators }: Byline): BylineView {
  return {
    anonymous: anonymous ? ANONYMOUS : null,
    creators: creators.map((creator) => ({ name: creatorName(creator), path: paths.pseud(creator, creator.pseud) })),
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
  return { name: displayName(tag), path: paths.tagWorks(tag) };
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
  }));
}

export interface StatsView {
  languageCode: string;
  languageName: string;
  words: string;
  chapters: string;
  hits: string;
}

export function statsView(work: Omit<ListedWork, 'viewerIsCreator'>): StatsView {
  return {
    languageCode: work.language,
    languageName: languageName(work.language),
    words: t('{count, number}', { count: work.wordCount }),
    chapters: `${work.postedChapters}/${work.expectedChapters ?? '?'}`,
    hits: t('{count, number}', { count: work.hits }),
  };
}

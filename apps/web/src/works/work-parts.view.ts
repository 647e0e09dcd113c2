import { type TagName, type TagType, displayName } from '#archive/tags';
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

const GROUP_LABELS: [TagType, (count: number) => string][] = [
  ['rating', () => t('Rating:')],
  ['warning', (count) => t('{count, plural, one {Archive Warning:} other {Archive Warnings:}}', { count })],
  ['category', (count) => t('{count, plural, one {Category:} other {Categories:}}', { count })],
  ['fandom', (count) => t('{count, plural, one {Fandom:} other {Fandoms:}}', { count })],
  ['relationship', (count) => t('{count, plural, one {Relationship:} other {Relationships:}}', { count })],
  ['character', (count) => t('{count, plural, one {Character:} other {Characters:}}', { count })],
  ['freeform', () => t('Additional Tags:')],
];

export interface TagGroup {
  type: TagType;
  label: string;
  tags: TagLink[];
}

export function tagGroups(all: TagName[]): TagGroup[] {
  return GROUP_LABELS.flatMap(([type, label]) => {
    const tags = tagLinks(all, type);
    return tags.length > 0 ? [{ type, label: label(tags.length), tags }] : [];
  });
}

export interface StatsView {
  languageCode: string;
  languageName: string;
  words: string;
  chapters: string;
  hits: string;
}

export function statsView(work: ListedWork): StatsView {
  return {
    languageCode: work.language,
    languageName: languageName(work.language),
    words: t('{count, number}', { count: work.wordCount }),
    chapters: `${work.postedChapters}/${work.expectedChapters ?? '?'}`,
    hits: t('{count, number}', { count: work.hits }),
  };
}

import {
  type FoundTag,
  MAX_RELATED_SHOWN,
  OPEN_TYPES,
  type Relations,
  type TagName,
  UNCATEGORIZED,
  canonicalOr,
  tagLabel,
  stateOf,
  typeLabel,
} from '#archive/tags';
import { t } from '#platform/i18n';
import { GROUP_LABELS } from '../filters/facets.view.js';
import { paths } from '../paths.js';
import type { TagLink } from '../works/work-parts.view.js';

interface TagList {
  class: string;
  label: string;
  tags: TagLink[];
  isCut: boolean;
}

/** Other people's programs read the first two sentences. */
const STATE_SENTENCES = {
  canonical: () => t("It's a canonical tag. Works can be filtered by it."),
  synonymous: () => t('It is a synonym, so its works are filed under another tag.'),
  unwrangleable: () => t('It has no one meaning, so works cannot be filtered by it.'),
  unfilterable: () => t('It is not canonical, so it is not offered in filters.'),
};

export function tagView(
  tag: FoundTag,
  { parents, synonyms, metatags, subtags }: Relations,
  children: TagName[],
): object {
  const isUncategorized = tag.type === 'fandom' && tag.canonical && parents.length === 0;
  return {
    name: tagLabel(tag),
    description: `${t('This tag belongs to the {type} Category.', { type: typeLabel(tag.type) })} ${STATE_SENTENCES[stateOf(tag)]()}`,
    worksPath: tag.canonical && tag.type !== 'media' && paths.tagWorks(tag),
    bookmarksPath: tag.type !== 'media' && paths.tagBookmarks(tag),
    collectionsPath: tag.type !== 'media' && `/collections?collection_search[tag]=${encodeURIComponent(tag.name)}`,
    fandomsPath: tag.canonical && tag.type === 'media' && paths.medium(tag),
    lists: [
      ...listOf('merger', t('Filed under'), tag.synonymOfId ? [canonicalOr(tag)] : []),
      ...listOf('parent', t('Belongs to'), isUncategorized ? [UNCATEGORIZED] : parents),
      ...listOf('synonym', t('Synonyms'), synonyms),
      ...listOf('meta', t('Broader tags (metatags)'), metatags),
      ...listOf('sub', t('Narrower tags (subtags)'), subtags),
    ],
    children: OPEN_TYPES.flatMap((type) =>
      listOf(
        `${type}s`,
        GROUP_LABELS[type](),
        children.filter((child) => child.type === type),
      ),
    ),
  };
}

function listOf(name: string, label: string, tags: { name: string }[]): TagList[] {
  const links = tags.map((tag) => ({ name: tagLabel(tag), path: paths.tag(tag) }));
  return tags.length > 0 ? [{ class: name, label, tags: links, isCut: tags.length === MAX_RELATED_SHOWN }] : [];
}

import type { Keeper, TagSet } from '#archive/tagsets';
import { creatorName } from '#archive/works';
import { listFrom } from '#platform/database';
import { t } from '#platform/i18n';
import { sectionLinks } from '../frame/section-links.js';
import type { PageView } from '../http/replies.js';
import { paths } from '../paths.js';

/** What every page of a tag set has. */
export function tagSetView(
  set: TagSet,
  current: '' | 'tags/new' | 'associations/new' | 'nominations' | 'review' | 'edit',
  heading: string,
): PageView {
  const links = [
    { page: '', label: t('Tags') },
    set.isNominating && { page: 'nominations', label: t('Nominate') },
    set.role && { page: 'review', label: t('Review nominations') },
    set.role && { page: 'tags/new', label: t('Add tags') },
    set.role && { page: 'associations/new', label: t('Add tags by fandom') },
    set.role === 'owner' && { page: 'edit', label: t('Settings') },
  ].filter((link) => link !== false && link !== null);
  return {
    title: current ? `${heading} - ${set.title}` : set.title,
    heading,
    mainClass: 'tag_sets-show dashboard',
    eyebrow: current ? { label: set.title, path: paths.tagSet(set) } : { label: t('Tag sets'), path: '/tag_sets' },
    dashboard: sectionLinks(
      t('This tag set’s pages'),
      links.map((link) => ({ ...link, path: paths.tagSet(set, link.page) })),
      current,
    ),
  };
}

export function keeperNames(set: TagSet, isOwner?: boolean): string {
  return listFrom<Keeper>(set.keepers)
    .filter((keeper) => (isOwner ?? Boolean(keeper.isOwner)) === Boolean(keeper.isOwner))
    .map(creatorName)
    .join(', ');
}

export function tagSetMarks({ isNominating, isUsable, isVisible }: TagSet): string[] {
  return [
    isNominating && t('Taking nominations'),
    isUsable && t('Any challenge can use it'),
    !isVisible && t('Tags not shown'),
  ].filter((mark) => mark !== false);
}

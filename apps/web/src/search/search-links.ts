import { t } from '#platform/i18n';
import { type SectionLinks, sectionLinks } from '../frame/section-links.js';

export function searchLinks(current: 'works' | 'bookmarks' | 'tags' | 'people' | 'collections'): SectionLinks {
  const links = [
    { page: 'works', label: t('Works'), path: '/works/search' },
    { page: 'bookmarks', label: t('Bookmarks'), path: '/bookmarks/search' },
    { page: 'tags', label: t('Tags'), path: '/tags/search' },
    { page: 'people', label: t('People'), path: '/people/search' },
    { page: 'collections', label: t('Collections'), path: '/collections' },
  ];
  return sectionLinks(t('Kinds of search'), links, current);
}

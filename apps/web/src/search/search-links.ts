import { t } from '#platform/i18n';
import { type SectionLinks, sectionLinks } from '../frame/section-links.js';

export function searchLinks(current: 'works' | 'bookmarks' | 'tags' | 'people'): SectionLinks {
  const links = [
    { page: 'works', label: t('Works'), path: '/works/search' },
    { page: 'bookmarks', label: t('Bookmarks'), path: '/bookmarks/search' },
    { page: 'tags', label: t('Tags'), path: '/tags/search' },
    { page: 'people', label: t('People'), path: '/people/search' },
  ];
  return sectionLinks(t('Kinds of search'), links, current);
}

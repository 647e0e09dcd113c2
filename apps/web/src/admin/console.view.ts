import { type Admin, type Permission, canAdmin } from '#archive/admins';
import { t } from '#platform/i18n';
import { type SectionLinks, sectionLinks } from '../frame/section-links.js';

const PAGES: { path: string; needs: Permission; label(): string }[] = [
  { path: '/admin', needs: 'use the console', label: () => t('Console') },
  { path: '/admin/settings', needs: 'use the console', label: () => t('Settings') },
  { path: '/admin/activities', needs: 'read the activity log', label: () => t('Activity log') },
  { path: '/admin/skins', needs: 'approve work skins', label: () => t('Skins') },
  { path: '/admin/wranglers', needs: 'appoint wranglers', label: () => t('Wranglers') },
  { path: '/tag_wranglings/queue', needs: 'see wrangling', label: () => t('Wrangling') },
];

/** The pages that this admin may open. */
export function consoleLinks(admin: Admin, currentPath: string): SectionLinks {
  const links = PAGES.filter(({ needs }) => canAdmin(admin, needs).allowed).map((link) => ({
    page: link.path,
    path: link.path,
    label: link.label(),
  }));
  return sectionLinks(t('The admin console'), links, currentPath);
}

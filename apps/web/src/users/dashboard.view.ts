import type { Member, Viewer } from '#archive/users';
import { canSeeDraftsOf } from '#archive/works';
import { t } from '#platform/i18n';
import { type SectionLinks, sectionLinks } from '../frame/section-links.js';
import { paths } from '../paths.js';

export type DashboardPage = 'home' | 'profile' | 'works' | 'drafts';

export function dashboardLinks(
  viewer: Viewer,
  user: Member,
  counts: { works: number; drafts: number },
  current: DashboardPage,
  home = paths.user(user),
): SectionLinks {
  const links = [
    { page: 'home', label: t('Dashboard'), path: home },
    { page: 'profile', label: t('Profile'), path: paths.profile(user) },
    { page: 'works', label: t('Works ({count, number})', { count: counts.works }), path: `${home}/works` },
  ];
  if (canSeeDraftsOf(viewer, user.id))
    links.push({
      page: 'drafts',
      label: t('Drafts ({count, number})', { count: counts.drafts }),
      path: paths.drafts(user),
    });
  return sectionLinks(t('This user’s pages'), links, current);
}

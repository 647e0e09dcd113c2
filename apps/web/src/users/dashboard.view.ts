import type { Member, Viewer } from '#archive/users';
import { t } from '#platform/i18n';
import { paths } from '../paths.js';

export type DashboardPage = 'home' | 'profile' | 'works' | 'drafts';

export interface DashboardLinks {
  links: { label: string; path: string; current: boolean }[];
}

export function dashboardLinks(
  viewer: Viewer,
  user: Member,
  counts: { works: number; drafts: number },
  current: DashboardPage,
  home = paths.user(user),
): DashboardLinks {
  const links = [
    { page: 'home', label: t('Dashboard'), path: home },
    { page: 'profile', label: t('Profile'), path: paths.profile(user) },
    { page: 'works', label: t('Works ({count, number})', { count: counts.works }), path: `${home}/works` },
  ];
  if (viewer?.id === user.id)
    links.push({
      page: 'drafts',
      label: t('Drafts ({count, number})', { count: counts.drafts }),
      path: paths.drafts(user),
    });
  return { links: links.map(({ page, ...link }) => ({ ...link, current: page === current })) };
}

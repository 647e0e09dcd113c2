import type { ShownPseud, Viewer } from '#archive/users';
import { canSeeDraftsOf } from '#archive/works';
import { t } from '#platform/i18n';
import { type SectionLinks, sectionLinks } from '../frame/section-links.js';
import { paths } from '../paths.js';
import type { Subject } from './subjects.js';

export type DashboardPage = 'home' | 'profile' | 'works' | 'drafts' | 'series' | 'gifts' | 'related' | 'invitations';

/** What every page about an account or a pseud has. */
export function subjectView(
  viewer: Viewer,
  subject: Subject,
  current: DashboardPage,
): { dashboard: SectionLinks; noIndex: boolean } {
  const { user, counts, home, isOwn } = subject;
  const links = [
    { page: 'home', label: t('Dashboard'), path: home },
    { page: 'profile', label: t('Profile'), path: paths.profile(user) },
    { page: 'works', label: t('Works ({works, number})', counts), path: `${home}/works` },
    canSeeDraftsOf(viewer, user.id) && {
      page: 'drafts',
      label: t('Drafts ({drafts, number})', counts),
      path: paths.drafts(user),
    },
    { page: 'series', label: t('Series ({series, number})', counts), path: `${home}/series` },
    { page: 'gifts', label: t('Gifts ({gifts, number})', counts), path: paths.userPage(user, 'gifts') },
    { page: 'related', label: t('Related'), path: paths.userPage(user, 'related_works') },
    isOwn &&
      (counts.invitations > 0 || current === 'invitations') && {
        page: 'invitations',
        label: t('Invitations ({invitations, number})', counts),
        path: paths.userPage(user, 'creatorships'),
      },
    isOwn && { page: 'settings', label: t('Settings'), path: paths.userPage(user, 'preferences') },
  ];
  return {
    dashboard: sectionLinks(
      t('This user’s pages'),
      links.filter((link) => link !== false),
      current,
    ),
    noIndex: user.noIndex,
  };
}

export function iconView(pseud: ShownPseud): object {
  return pseud.iconKey ? { path: paths.icon(pseud), alt: pseud.iconAlt, comment: pseud.iconComment } : { alt: '' };
}

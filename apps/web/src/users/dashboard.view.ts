import { MAX_UNREAD_COUNTED } from '#archive/comments';
import { ORPHAN_ACCOUNT, type ShownPseud, type Viewer, asMember } from '#archive/users';
import { canSeeDraftsOf } from '#archive/works';
import { t } from '#platform/i18n';
import { subscriptionButton } from '../following/subscription.view.js';
import { type SectionLinks, sectionLinks } from '../frame/section-links.js';
import { paths } from '../paths.js';
import { avoidanceLinks } from '../sifting/avoidance-links.js';
import type { Subject } from './subjects.js';

export type DashboardPage =
  | 'home'
  | 'profile'
  | 'works'
  | 'drafts'
  | 'series'
  | 'collections'
  | 'assignments'
  | 'gifts'
  | 'related'
  | 'invitations'
  | 'bookmarks'
  | 'inbox'
  | 'statistics';

/** What every page about an account or a pseud has. */
export function subjectView(
  viewer: Viewer,
  subject: Subject,
  current: DashboardPage,
): { dashboard: SectionLinks; noIndex: boolean; feedPath: string | false; ties: object | null } {
  const { user, counts, home, isOwn } = subject;
  const member = asMember(viewer);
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
    { page: 'bookmarks', label: t('Bookmarks ({bookmarks, number})', counts), path: `${home}/bookmarks` },
    { page: 'collections', label: t('Collections ({collections, number})', counts), path: `${home}/collections` },
    isOwn &&
      counts.assignments > 0 && {
        page: 'assignments',
        label: t('Assignments ({assignments, number})', counts),
        path: paths.userPage(user, 'assignments'),
      },
    { page: 'gifts', label: t('Gifts ({gifts, number})', counts), path: paths.userPage(user, 'gifts') },
    { page: 'related', label: t('Related'), path: paths.userPage(user, 'related_works') },
    isOwn &&
      (counts.invitations > 0 || current === 'invitations') && {
        page: 'invitations',
        label: t('Invitations ({invitations, number})', counts),
        path: paths.userPage(user, 'creatorships'),
      },
    isOwn && { page: 'inbox', label: inboxLabel(counts.unread), path: paths.userPage(user, 'inbox') },
    isOwn && { page: 'statistics', label: t('Statistics'), path: paths.userPage(user, 'stats') },
    isOwn && { page: 'settings', label: t('Settings'), path: paths.userPage(user, 'preferences') },
  ];
  return {
    dashboard: sectionLinks(
      t('This user’s pages'),
      links.filter((link) => link !== false),
      current,
    ),
    noIndex: user.noIndex,
    feedPath: ['home', 'profile', 'works'].includes(current) && paths.feedOf(home),
    ties: isOwn
      ? null
      : {
          subscription:
            member &&
            user.username !== ORPHAN_ACCOUNT &&
            subscriptionButton(member, { type: 'User', id: user.id }, counts.subscriptionId),
          links: member && avoidanceLinks(member, user, counts),
          reportedPath: home,
        },
  };
}

export function inboxLabel(unread: number): string {
  return unread < MAX_UNREAD_COUNTED
    ? t('Inbox ({unread, number})', { unread })
    : t('Inbox ({unread, number}+)', { unread });
}

export function iconView(pseud: ShownPseud): object {
  return pseud.iconKey ? { path: paths.icon(pseud), alt: pseud.iconAlt, comment: pseud.iconComment } : { alt: '' };
}

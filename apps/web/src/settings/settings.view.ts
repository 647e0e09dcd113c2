import type { Member } from '#archive/users';
import { t } from '#platform/i18n';
import { type SectionLinks, sectionLinks } from '../frame/section-links.js';
import { paths } from '../paths.js';

/** The pages on which a member looks after their account. */
export function settingsLinks(member: Member, current: string): SectionLinks {
  const own = (page: string, label: string): Parameters<typeof sectionLinks>[1][number] => ({
    page,
    label,
    path: paths.userPage(member, page),
  });
  const links = [
    own('preferences', t('Preferences')),
    own('pseuds', t('Pseuds')),
    { page: 'skins', label: t('Skins'), path: '/skins' },
    { ...own('blocked/users', t('Blocked')), page: 'blocked' },
    { ...own('muted/users', t('Muted')), page: 'muted' },
    own('change_username', t('Username')),
    own('change_email', t('Email')),
    own('change_password', t('Password')),
    own('totp', t('Two-step login')),
    own('logins', t('Logins')),
    own('invitations', t('Invite')),
    own('tokens', t('Tokens')),
    own('export', t('Your data')),
  ];
  return sectionLinks(t('Your settings'), links, current);
}

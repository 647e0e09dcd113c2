import { t } from '#platform/i18n';
import { type Verdict, allow, deny } from '#platform/rules';

export const ADMIN_ROLES = [
  'superadmin',
  'policy_and_abuse',
  'support',
  'legal',
  'tag_wrangling',
  'open_doors',
  'translation',
  'docs',
  'communications',
  'board',
  'board_assistants_team',
  'elections',
  'development_and_membership',
] as const;
export type AdminRole = (typeof ADMIN_ROLES)[number];

/** An admin who is logged in. It has no `id`, so that it can never be taken for the member with the same number. */
export interface Admin {
  adminId: number;
  name: string;
  roles: AdminRole[];
}

/** Who may do what, besides a superadmin, who may do it all. An admin's roles add up. */
export const PERMISSIONS = {
  'use the console': ADMIN_ROLES,
  'read the activity log': ['policy_and_abuse'],
  'change site settings': [],
  'approve work skins': ['support'],
  'see former creators': ['policy_and_abuse', 'legal'],
  'see refused gifts': ['policy_and_abuse'],
  'limit new accounts': ['policy_and_abuse'],
  'delete comments': ['policy_and_abuse', 'support', 'legal', 'board'],
  'mark spam': ['policy_and_abuse', 'support', 'board'],
  'freeze comments on works': ['policy_and_abuse'],
  'freeze comments on tags': ['tag_wrangling'],
  'hide comments on works': ['policy_and_abuse', 'legal'],
  'hide comments on tags': ['tag_wrangling', 'legal'],
  'see guests’ addresses': ['policy_and_abuse', 'support', 'legal'],
  'hide or delete bookmarks': ['policy_and_abuse', 'legal'],
  'switch wrangling off': ['tag_wrangling'],
  'see wrangling': ['tag_wrangling', 'policy_and_abuse'],
  wrangle: ['tag_wrangling'],
  'appoint wranglers': ['tag_wrangling'],
  'export wrangling reports': ['tag_wrangling'],
} satisfies Record<string, readonly AdminRole[]>;
export type Permission = keyof typeof PERMISSIONS;

export function canAdmin({ roles }: Admin, permission: Permission): Verdict {
  const enough: readonly AdminRole[] = ['superadmin', ...PERMISSIONS[permission]];
  return permission === 'use the console' || roles.some((role) => enough.includes(role))
    ? allow
    : deny(t('That needs one of these roles: {roles}.', { roles: enough.join(', ') }));
}

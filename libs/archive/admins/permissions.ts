import { t } from '#platform/i18n';
import { type Verdict, allow, deny, enforce } from '#platform/rules';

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
  'systems',
] as const;
export type AdminRole = (typeof ADMIN_ROLES)[number];

/** An admin who is logged in. It has no `id`, so that it can never be taken for the member with the same number. */
export interface Admin {
  adminId: number;
  name: string;
  roles: AdminRole[];
  /** The site requires two-step login, and they have not set it up. */
  mustEnrol?: boolean;
  /** The case that they are acting for, which the logs note. */
  caseId?: number;
}

const [ABUSE, SUPPORT, LEGAL, WRANGLING] = ['policy_and_abuse', 'support', 'legal', 'tag_wrangling'] as const;
const [OPEN_DOORS, TRANSLATION, DOCS, COMMUNICATIONS] = [
  'open_doors',
  'translation',
  'docs',
  'communications',
] as const;
const [BOARD, ASSISTANTS, ELECTIONS] = ['board', 'board_assistants_team', 'elections'] as const;
const [DEVELOPMENT, SYSTEMS] = ['development_and_membership', 'systems'] as const;

/** Who may do what, besides a superadmin, who may do it all. An admin's roles add up. /admin/roles shows this table. */
export const PERMISSIONS = {
  'use the console': ADMIN_ROLES,
  'manage admins': [],
  'read the activity log': [ABUSE],

  // Cases
  'open cases': [ABUSE, LEGAL, SUPPORT],
  'handle abuse reports': [ABUSE, LEGAL],
  'handle support requests': [SUPPORT],

  // Works, series and bookmarks
  'hide works and series': [ABUSE, LEGAL],
  'delete works': [ABUSE, LEGAL, SUPPORT],
  'delete series and external works': [ABUSE, LEGAL],
  'hide or delete bookmarks': [ABUSE, LEGAL],
  'remove content under seal': [ABUSE, LEGAL],
  'open sealed copies': [LEGAL],
  'edit works’ tags': [ABUSE, SUPPORT],
  'strip orphaned works’ pseuds': [ABUSE, SUPPORT],
  'edit external works': [ABUSE],
  'see network addresses': [ABUSE, LEGAL],
  'see former creators': [ABUSE, LEGAL],
  'see how collections are run': [ABUSE, SUPPORT],

  // Comments and spam
  'delete comments': [ABUSE, SUPPORT, LEGAL, BOARD],
  'delete comments on news': [ABUSE, SUPPORT, LEGAL, BOARD, ASSISTANTS, COMMUNICATIONS, ELECTIONS],
  'mark spam': [ABUSE, SUPPORT, BOARD],
  'mark spam on news': [ABUSE, SUPPORT, BOARD, ASSISTANTS, COMMUNICATIONS, ELECTIONS],
  'approve, freeze or hide comments on news': ADMIN_ROLES,
  'freeze comments on works': [ABUSE],
  'freeze comments on tags': [WRANGLING],
  'hide comments on works': [ABUSE, LEGAL],
  'hide comments on tags': [WRANGLING, LEGAL],
  'see guests’ addresses': [ABUSE, SUPPORT, LEGAL],
  'mark works as spam': [ABUSE],
  'limit new accounts': [ABUSE],
  'tune the spam check': [ABUSE],
  'keep the email blocklist': [ABUSE, SUPPORT],

  // Members
  'find and troubleshoot members': [ABUSE, SUPPORT, LEGAL, OPEN_DOORS, WRANGLING],
  'see past names and addresses': [ABUSE, SUPPORT, OPEN_DOORS, WRANGLING],
  'look after accounts': [ABUSE, SUPPORT],
  'warn, suspend and ban': [ABUSE],
  'rename members and edit profiles': [ABUSE],
  'see inboxes and all creations': [ABUSE],
  'see refused gifts': [ABUSE],
  'change members’ skins': [SUPPORT],
  'appoint wranglers': [WRANGLING],
  'appoint archivists': [OPEN_DOORS],
  'stop password resets': [OPEN_DOORS, ABUSE, SUPPORT],
  'protect members': [ABUSE],
  'make accounts official': [],

  // Invitations
  'look up invitations': [ABUSE, SUPPORT, OPEN_DOORS],
  'prune the invitation queue': [ABUSE, SUPPORT],
  'send invitations': [ABUSE],
  'give invitations to all members': [],

  // Tags
  'see wrangling': [WRANGLING, ABUSE],
  wrangle: [WRANGLING],
  'export wrangling reports': [WRANGLING],
  'switch wrangling off': [WRANGLING],
  'edit the wrangling guidelines': [WRANGLING],

  // What the site says
  'draft news': [BOARD, ASSISTANTS, COMMUNICATIONS, SUPPORT, TRANSLATION, ABUSE],
  'publish news': [BOARD, ASSISTANTS, COMMUNICATIONS, SUPPORT, TRANSLATION],
  'edit banners': [BOARD, ASSISTANTS, COMMUNICATIONS, SUPPORT, DEVELOPMENT],
  'add and delete banners': [BOARD, ASSISTANTS, COMMUNICATIONS, SUPPORT],
  'translate the FAQ': [DOCS, SUPPORT, TRANSLATION],
  'edit the FAQ and help': [DOCS, SUPPORT],
  'edit known issues and support notices': [SUPPORT],
  'edit the terms and policies': [LEGAL, BOARD],
  'add pages': [COMMUNICATIONS, BOARD],

  // How the site is set up
  'change site settings': [],
  'switch the support form off': [SUPPORT],
  'approve work skins': [SUPPORT],
  'manage site skins': [],
  'manage API keys': [],
  'add languages and locales': [TRANSLATION],
  'see languages': [TRANSLATION, SUPPORT, ABUSE],
  'edit languages': [TRANSLATION, SUPPORT],
  'choose the languages of abuse reports': [TRANSLATION, ABUSE],
  'run the systems': [SYSTEMS],
  'reindex a work or tag': [SYSTEMS, SUPPORT, WRANGLING],
} satisfies Record<string, readonly AdminRole[]>;
export type Permission = keyof typeof PERMISSIONS;

export function canAdmin({ roles }: Pick<Admin, 'roles'>, permission: Permission): Verdict {
  const enough: readonly AdminRole[] = ['superadmin', ...PERMISSIONS[permission]];
  return PERMISSIONS[permission] === ADMIN_ROLES || roles.some((role) => enough.includes(role))
    ? allow
    : deny(t('That needs one of these roles: {roles}.', { roles: enough.join(', ') }));
}

/** For a page that offers a button. */
export function may(admin: Pick<Admin, 'roles'> | null, permission: Permission): boolean {
  return admin !== null && canAdmin(admin, permission).allowed;
}

/** For a write. */
export function demand(admin: Admin, permission: Permission): void {
  enforce(canAdmin(admin, permission));
}

export function rolesFrom(stored: string): AdminRole[] {
  return stored.split(' ').filter(Boolean) as AdminRole[];
}

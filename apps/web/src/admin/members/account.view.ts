import { type Admin, type Permission, may } from '#archive/admins';
import {
  type Account,
  type AccountDetails,
  type HistoryEntry,
  MEASURES,
  type Measure,
  ROLE_NEEDS,
  type Remedy,
  remediesFor,
} from '#archive/moderation';
import { type HistoryAction, ORPHAN_ACCOUNT, type Role } from '#archive/users';
import { t, utcMinute } from '#platform/i18n';
import { paths } from '../../paths.js';
import type { Link, Row } from '../../lists/rows.view.js';

type Label = () => string;

export const MEASURE_TEXTS: Record<Measure, { label: Label; effect: Label }> = {
  note: { label: () => t('Add a note'), effect: () => t('Only admins see it, and the member is not told.') },
  warn: { label: () => t('Warn'), effect: () => t('Their account works as before.') },
  suspend: {
    label: () => t('Suspend'),
    effect: () =>
      t(
        'Until it ends they can read, but not post, edit, comment, leave kudos, or delete or orphan works. What they have posted stays up.',
      ),
  },
  ban: {
    label: () => t('Ban'),
    effect: () =>
      t(
        'For good, they can read, and delete or orphan their works, but nothing else. Their address cannot sign up again. What they have posted stays up.',
      ),
  },
  'spam ban': {
    label: () => t('Ban as a spammer'),
    effect: () => t('This is a ban. You are then asked whether to delete all that they have posted.'),
  },
  lift: { label: () => t('Lift'), effect: () => t('Their suspension or ban ends at once.') },
};

export const ROLE_LABELS: Record<Role, Label> = {
  tag_wrangler: () => t('Tag wrangler'),
  archivist: () => t('Archivist: imports for others'),
  opendoors: () => t('Open Doors: manages imports'),
  no_resets: () => t('No password resets'),
  protected_user: () => t('Protected: no resets, and no new citations of their works'),
  official: () => t('Official: labelled so, and cannot be blocked or muted'),
};

export const REMEDY_LABELS: Record<Remedy, Label> = {
  activate: () => t('Activate'),
  send_activation: () => t('Send the activation link again'),
  send_reset: () => t('Send a password reset link'),
  log_out: () => t('End their logins'),
  end_two_steps: () => t('Turn off their two-step login'),
  refresh: () => t('Refresh their search entries'),
};

const HISTORY: Record<HistoryAction, (detail: string) => string> = {
  activate: () => t('Activated'),
  'give role': (detail) => t('Given the role {detail}', { detail }),
  'take role': (detail) => t('Lost the role {detail}', { detail }),
  note: () => t('Note'),
  warn: () => t('Warned'),
  suspend: (detail) => t('Suspended for {days, plural, one {a day} other {# days}}', { days: Number(detail) }),
  ban: () => t('Banned'),
  'spam ban': () => t('Banned as a spammer'),
  lift: () => t('Suspension or ban ended'),
  rename: (detail) => (detail ? t('Renamed from {detail}', { detail }) : t('Renamed')),
  'change email': (detail) =>
    detail ? t('Email address changed from {detail}', { detail }) : t('Email address changed'),
  'change password': () => t('Password changed'),
  'reset password': () => t('Password reset'),
  'turn on two-step login': () => t('Two-step login turned on'),
  'turn off two-step login': () => t('Two-step login turned off'),
  'replace backup codes': () => t('Backup codes replaced'),
  'use a backup code': () => t('Backup code used'),
  'set next of kin': (detail) => (detail ? t('Next of kin set to {detail}', { detail }) : t('Next of kin removed')),
};

export function measureLink(user: { id: number }, measure: Measure, caseId?: number): Link {
  return {
    label: `${MEASURE_TEXTS[measure].label()}…`,
    path: paths.adminUser(user, `measures/${measure.replace(' ', '_')}`, caseId),
  };
}

export function accountMarks({ activatedAt, banned, suspendedUntil }: Account): string[] {
  return [
    !activatedAt && t('Not activated'),
    banned && t('Banned'),
    suspendedUntil && t('Suspended until {time}', { time: utcMinute(suspendedUntil) }),
  ].filter((mark) => typeof mark === 'string');
}

export function historyRow({ action, detail, note, admin, caseId, createdAt }: HistoryEntry): Row {
  return {
    title: HISTORY[action](detail),
    text: note,
    hint: [admin, utcMinute(createdAt)],
    links: [
      caseId !== null && { label: t('Case #{number}', { number: String(caseId) }), path: paths.case({ id: caseId }) },
    ],
  };
}

/** All that this admin can do to the account, or see of it. */
export function accountTools(admin: Admin, account: AccountDetails): object {
  const isOrphan = account.username === ORPHAN_ACCOUNT;
  const link = (needs: Permission, label: string, page: string): Link[] =>
    may(admin, needs) ? [{ label, path: paths.adminUser(account, page, admin.caseId) }] : [];
  const measures = MEASURES.filter((measure) =>
    may(admin, measure === 'note' ? 'look after accounts' : 'warn, suspend and ban'),
  ).filter((measure) =>
    measure === 'lift'
      ? account.banned || account.suspendedUntil
      : !account.banned || measure === 'note' || measure === 'warn',
  );
  const groups = [
    {
      label: t('See'),
      links: [
        ...(account.activatedAt ? [{ label: t('Public profile'), path: paths.profile(account) }] : []),
        ...link('see inboxes and all creations', t('All creations'), 'creations'),
        ...(may(admin, 'handle abuse reports')
          ? [{ label: t('Cases about what they posted'), path: `/admin/cases?q=by:${account.username}` }]
          : []),
        ...link('see inboxes and all creations', t('Inbox'), 'inbox'),
        ...link('look after accounts', t('Preferences, blocks and mutes'), 'preferences'),
        ...(may(admin, 'see refused gifts')
          ? [{ label: t('Refused gifts'), path: paths.userPage(account, 'gifts?refused=true') }]
          : []),
        ...(may(admin, 'look up invitations')
          ? [{ label: t('Invitations'), path: `/admin/invitations?q=${account.username}` }]
          : []),
      ],
    },
    !isOrphan && {
      label: t('Change'),
      links: [
        ...(Object.values(ROLE_NEEDS).some((needs) => may(admin, needs))
          ? link('find and troubleshoot members', t('Roles'), 'roles')
          : []),
        ...link('look after accounts', t('Email address'), 'email'),
        ...link('look after accounts', t('Next of kin'), 'next_of_kin'),
        ...link('change members’ skins', t('Site skin'), 'skin'),
        ...link('rename members and edit profiles', t('Profile and pseuds'), 'profile'),
        ...link('rename members and edit profiles', t('Username'), 'name'),
      ],
    },
    !isOrphan && {
      label: t('Moderate'),
      links: [
        ...measures.map((measure) => measureLink(account, measure, admin.caseId)),
        ...(account.banned ? link('warn, suspend and ban', t('Delete all that they posted…'), 'purge') : []),
        ...(may(admin, 'mark spam')
          ? [{ label: t('Their comments, as a wave'), path: `/admin/spam/waves?sender=${account.username}&days=365` }]
          : []),
      ],
    },
  ];
  return {
    groups: groups.filter((group) => group && group.links.length > 0),
    remedies: (isOrphan ? [] : remediesFor(admin, account)).map((remedy) => ({
      label: REMEDY_LABELS[remedy](),
      action: paths.adminUser(account, 'remedies', admin.caseId),
      field: 'remedy',
      value: remedy,
    })),
  };
}

import { t } from '#platform/i18n';

/** What admins set in the console, where keepsake.yml is for whoever runs the servers. The names are stored. */
export const SETTINGS = {
  signUpsOpen: { initial: true, group: 'accounts', label: () => t('People can make accounts') },
  invitationRequired: { initial: false, group: 'accounts', label: () => t('A new account needs an invitation') },
  weeksToActivate: {
    initial: 2,
    max: 52,
    group: 'accounts',
    label: () => t('Weeks before an account that was never activated is removed'),
  },

  queueOpen: { initial: true, group: 'invitations', label: () => t('People can join the queue for an invitation') },
  invitationsPerBatch: {
    initial: 10,
    max: 10_000,
    group: 'invitations',
    label: () => t('People invited from the queue at a time'),
  },
  hoursBetweenBatches: {
    initial: 12,
    max: 720,
    group: 'invitations',
    label: () => t('Hours between one such batch and the next'),
  },
  membersRequestInvitations: {
    initial: true,
    group: 'invitations',
    label: () => t('Members can ask for invitations to hand out'),
  },

  guestCommentsOff: { initial: false, group: 'spam', label: () => t('Guests cannot comment anywhere') },
  newAccountDays: {
    initial: 0,
    min: 0,
    max: 365,
    group: 'spam',
    label: () =>
      t('Days for which an account’s comments are checked for spam, and limited to 3 in 15 minutes (0 is off)'),
  },
  newAccountComments: {
    initial: 0,
    min: 0,
    max: 1000,
    group: 'spam',
    label: () => t('Comments that an account needs before it is free of that limit (0 is off)'),
  },
  spamWords: {
    initial: '',
    maxLength: 20_000,
    hasLines: true,
    group: 'spam',
    label: () => t('Words, phrases and web addresses that mark text as possible spam, one to a line'),
  },
  hideSpamWorks: {
    initial: false,
    group: 'spam',
    label: () => t('Works that look like spam are hidden until they are reviewed'),
  },

  downloadsOn: { initial: true, group: 'reading', label: () => t('Works can be downloaded') },

  wranglingOff: { initial: false, group: 'tags', label: () => t('Wrangling is off for everyone but admins') },
  autoCanonical: {
    initial: true,
    group: 'tags',
    label: () => t('New fandoms, and tags that a few works use, become canonical by themselves'),
  },
  autoCanonicalUses: {
    initial: 3,
    max: 1000,
    group: 'tags',
    label: () => t('Works that such a tag needs, if it is not a fandom'),
  },
  largeChangeWorks: {
    initial: 100,
    max: 1_000_000,
    group: 'tags',
    label: () => t('Works from which a wrangler is asked to confirm a change'),
  },

  supportFormOff: { initial: false, group: 'support', label: () => t('The support form is off') },
  supportOffText: {
    initial: '',
    maxLength: 2000,
    hasLines: true,
    group: 'support',
    label: () => t('What is shown in its place'),
  },

  totpRequired: { initial: false, group: 'safety', label: () => t('Every admin must use two-step login') },
  daysAddressesKept: {
    initial: 30,
    max: 365,
    group: 'safety',
    label: () => t('Days for which the network address of a new work or comment is kept'),
  },

  siteName: { initial: '', maxLength: 60, group: 'look', label: () => t('The archive’s name') },
  headline: { initial: '', maxLength: 100, group: 'look', label: () => t('Headline of the home page') },
  welcome: { initial: '', maxLength: 500, group: 'look', label: () => t('The sentence under it') },
  footerNote: { initial: '', maxLength: 300, group: 'look', label: () => t('The sentence at the foot of every page') },
  lightAccent: { initial: '', maxLength: 40, group: 'look', label: () => t('Links and buttons, in the light theme') },
  lightPaper: { initial: '', maxLength: 40, group: 'look', label: () => t('Background, in the light theme') },
  darkAccent: { initial: '', maxLength: 40, group: 'look', label: () => t('Links and buttons, in the dark theme') },
  darkPaper: { initial: '', maxLength: 40, group: 'look', label: () => t('Background, in the dark theme') },
};

export type SettingName = keyof typeof SETTINGS;
export type SettingValues = { [Name in SettingName]: (typeof SETTINGS)[Name]['initial'] };

export const INITIAL_SETTINGS = Object.fromEntries(
  Object.entries(SETTINGS).map(([name, { initial }]) => [name, initial]),
) as SettingValues;

import { t } from '#platform/i18n';

/** What admins set in the console, where keepsake.yml is for whoever runs the servers. The names are stored. */
export const SETTINGS = {
  signUpsOpen: { initial: true, label: () => t('People can make accounts') },
  weeksToActivate: {
    initial: 2,
    max: 52,
    label: () => t('Weeks before an account that was never activated is removed'),
  },
  downloadsOn: { initial: true, label: () => t('Works can be downloaded') },
  guestCommentsOff: { initial: false, label: () => t('Guests cannot comment anywhere') },
  newAccountDays: {
    initial: 0,
    min: 0,
    max: 365,
    label: () =>
      t('Days for which an account’s comments are checked for spam, and limited to 3 in 15 minutes (0 is off)'),
  },
  newAccountComments: {
    initial: 0,
    min: 0,
    max: 1000,
    label: () => t('Comments that an account needs before it is free of that limit (0 is off)'),
  },
  wranglingOff: { initial: false, label: () => t('Wrangling is off for everyone but admins') },
  autoCanonical: {
    initial: true,
    label: () => t('New fandoms, and tags that a few works use, become canonical by themselves'),
  },
  autoCanonicalUses: { initial: 3, max: 1000, label: () => t('Works that such a tag needs, if it is not a fandom') },
  largeChangeWorks: {
    initial: 100,
    max: 1_000_000,
    label: () => t('Works from which a wrangler is asked to confirm a change'),
  },
};

export type SettingName = keyof typeof SETTINGS;
export type SettingValues = { [Name in SettingName]: (typeof SETTINGS)[Name]['initial'] };

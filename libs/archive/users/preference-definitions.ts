import { type Sql, sql } from '#platform/database';
import { t } from '#platform/i18n';

/** The preferences that are on or off. The names are stored. */
export const SWITCHES = {
  noIndex: { initial: false, group: 'privacy', label: () => t('Ask search engines to leave out my pages and works') },
  history: {
    initial: true,
    group: 'privacy',
    label: () => t('Keep a history of what I read, with my place in each work'),
  },
  hideShare: { initial: false, group: 'privacy', label: () => t('Hide the Share link on my works') },
  allowCoCreation: { initial: false, group: 'others', label: () => t('Let others invite me to be a co-creator') },
  allowGifts: { initial: false, group: 'others', label: () => t('Let others give me works as gifts') },
  allowCollectionInvitations: {
    initial: false,
    group: 'others',
    label: () => t('Let others invite my works to collections'),
  },
  refuseGuestReplies: {
    initial: false,
    group: 'others',
    label: () => t('Do not let guests reply to my comments, except on my own works'),
  },
  commentInbox: { initial: true, group: 'others', label: () => t('Put comments and replies in my inbox') },
  collectionInbox: {
    initial: true,
    group: 'others',
    label: () => t('Tell me in my inbox when a work is invited to a collection'),
  },
  commentMail: { initial: true, group: 'mail', label: () => t('Email me comments and replies') },
  ownCommentMail: { initial: false, group: 'mail', label: () => t('Email me a copy of each comment that I write') },
  kudosMail: { initial: true, group: 'mail', label: () => t('Email me each day’s kudos') },
  giftMail: { initial: true, group: 'mail', label: () => t('Email me when I am given a work') },
  collectionMail: { initial: true, group: 'mail', label: () => t('Email me about collections') },
  skipAdultGate: { initial: false, group: 'reading', label: () => t('Show adult works without asking first') },
  entireWorks: { initial: false, group: 'reading', label: () => t('Show all of a work’s chapters on one page') },
  hideWarnings: { initial: false, group: 'reading', label: () => t('Hide warnings until I ask for them') },
  hideFreeforms: { initial: false, group: 'reading', label: () => t('Hide additional tags until I ask for them') },
  hideWorkSkins: { initial: false, group: 'reading', label: () => t('Show works without their creators’ styles') },
  hideNumbers: {
    initial: false,
    group: 'reading',
    label: () => t('Hide the numbers of hits, kudos, comments and bookmarks from me'),
  },
  siteBanner: { initial: true, group: 'site', label: () => t('Show the archive’s announcements') },
  helpBanner: { initial: true, group: 'site', label: () => t('Show tips for newcomers on my dashboard') },
};

export type SwitchName = keyof typeof SWITCHES;

export type PreferenceValues = Record<SwitchName, boolean> & {
  timeZone: string;
  /** Blank is the site's own. */
  language: string;
  titlePattern: string;
  /** With the skin's count of edits, so that a browser can keep its style sheet. */
  siteSkin: { id: number; edits: number } | null;
  /** The id and the showing of the last banner that they closed. */
  dismissedBanner: string;
};

export const DEFAULT_PREFERENCES = {
  ...Object.fromEntries(Object.entries(SWITCHES).map(([name, { initial }]) => [name, initial])),
  timeZone: 'UTC',
  language: '',
  titlePattern: 'TITLE - AUTHOR - FANDOM',
  siteSkin: null,
  dismissedBanner: '',
} as PreferenceValues;

export function preferencesFrom(stored: string): PreferenceValues {
  return { ...DEFAULT_PREFERENCES, ...(JSON.parse(stored) as Partial<PreferenceValues>) };
}

/** For a query with the users table as `u`. */
export function prefers(name: SwitchName): Sql {
  const path = `$.${name}`;
  // Inside COALESCE, MariaDB takes a missing value for false.
  return sql`IF(JSON_EXISTS(u.preferences, ${path}), JSON_CONTAINS(u.preferences, 'true', ${path}), ${SWITCHES[name].initial})`;
}

import { createHash } from 'node:crypto';
import type { JobQueue } from '#platform/events';

/** In the order in which to switch them off under load. */
const FEATURE_FLAGS = {
  facets: 'the counted tags in filters, and lists of fandoms beside works',
  autocomplete: 'suggestions while typing, and in the wrangling queue',
  'outside-feeds': 'following the feeds of other sites',
  hub: 'the WebSub hub, which pushes our feeds to subscribers',
  feeds: 'all of our own feeds, and the hub with them',
  api: 'the API, and the import API of Open Doors',
  'collection-search': 'the list of collections, and searching it',
  'people-search': 'searching for people',
  'tag-search': 'searching for tags',
  'bookmark-search': 'searching for bookmarks, and a tag’s bookmarks',
  'work-search': 'searching for works, and filtering a member’s',
  'tag-listings': 'a tag’s page, and the works of a tag or a language',
  'entire-work': 'all of a work’s chapters on one page',
  comments: 'reading and writing comments',
  'sign-ups': 'making new accounts',
};

const WORKER_FLAGS = {
  counts: 'taking in hits and downloads, and adding up feedback',
  'jobs-search': 'updating the search index',
  'jobs-search-bulk': 'rebuilding indexes, and indexing after wrangling',
  'jobs-tags': 'counting the tags of changed works',
  'jobs-wrangling': 'carrying wrangling to the works that it touches',
  'jobs-mail': 'sending mail',
  'jobs-mail-bulk': 'sending subscription mail and digests',
  'jobs-purge': 'removing the rows of deleted works',
  'jobs-spam': 'checking new members’ works for spam',
  'jobs-collections': 'revealing, counting and deleting collections',
  'jobs-matching': 'matching the sign-ups of gift exchanges',
  'jobs-feeds': 'noting which feeds have changed, and which are newly followed',
  'jobs-search-feeds': 'noting which feeds of tags and searches have changed',
  'jobs-page-cache': 'retrying markers that nginx did not get',
};

/** Every flag, with what it switches. Each is on until it is set. */
export const FLAGS = { ...FEATURE_FLAGS, ...WORKER_FLAGS };
export type FlagName = keyof typeof FLAGS;

export function jobQueueFlag(queue: JobQueue): FlagName {
  return `jobs-${queue}`;
}

/** The worker acts for nobody in particular, and a guest's share is fixed by page, which cannot divide one form. */
export function canBePartlyOn(name: FlagName): boolean {
  return Object.hasOwn(FEATURE_FLAGS, name) && !['sign-ups', 'outside-feeds', 'hub'].includes(name);
}

export interface FlagState {
  /** 0 is off, and 100 is on. */
  percent: number;
  /** Usernames, in lower case, for whom it is on whatever the percentage. */
  members: string[];
  /** In milliseconds. Where two copies differ, the later one is right. */
  changedAt: number;
}

export const ON: FlagState = { percent: 100, members: [], changedAt: 0 };

export interface Asker {
  member: { id: number; username: string } | null;
  url: string;
}

/** A member's share is fixed by their account. Guests all get the same page, so theirs is fixed by its address. */
export function isOnFor(name: FlagName, { percent, members }: FlagState, asker?: Asker): boolean {
  if (percent >= 100 || !asker) return percent >= 100;
  const { member, url } = asker;
  if (member && members.includes(member.username.toLowerCase())) return true;
  return (
    createHash('sha256')
      .update(`${name} ${member?.id ?? url}`)
      .digest()
      .readUInt32BE() %
      100 <
    percent
  );
}

import { createHash } from 'node:crypto';
import type { JobQueue } from '#platform/events';

/** In the order in which to switch them off under load. */
const FEATURE_FLAGS = {
  facets: 'lists of fandoms with their counts, beside works',
  'work-search': 'searching for works',
  'tag-listings': 'the list of a tag’s works',
  'entire-work': 'all of a work’s chapters on one page',
  'sign-ups': 'making new accounts',
};

const WORKER_FLAGS = {
  counts: 'taking in hits and downloads',
  'jobs-search': 'updating the search index',
  'jobs-mail': 'sending mail',
  'jobs-purge': 'removing the rows of deleted works',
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
  return Object.hasOwn(FEATURE_FLAGS, name) && name !== 'sign-ups';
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
  viewer: { id: number; username: string } | null;
  url: string;
}

/** A member's share is fixed by their account. Guests all get the same page, so theirs is fixed by its address. */
export function isOnFor(name: FlagName, { percent, members }: FlagState, asker?: Asker): boolean {
  if (percent >= 100 || !asker) return percent >= 100;
  const { viewer, url } = asker;
  if (viewer && members.includes(viewer.username.toLowerCase())) return true;
  return (
    createHash('sha256')
      .update(`${name} ${viewer?.id ?? url}`)
      .digest()
      .readUInt32BE() %
      100 <
    percent
  );
}

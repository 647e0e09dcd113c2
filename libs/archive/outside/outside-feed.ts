import { hashOf } from '#platform/credentials';
import { defineEvent } from '#platform/events';
import { hostOf } from '#platform/outbound';

export const MAX_FEED_BYTES = 5_000_000;

/** A feed on another site, shared by all who follow it. */
export interface OutsideFeed {
  id: number;
  url: string;
  host: string;
  title: string;
  etag: string | null;
  lastModified: string | null;
  /** Null until it has been read. */
  bodyHash: Buffer | null;
  /** Null once its site has said that it is gone. */
  ring: number | null;
  /** Why the last check failed, in words for its followers. */
  problem: string | null;
}

export const feedFollowed = defineEvent<{ feedId: number }>('outsideFeed.followed');
export const feedLeft = defineEvent<{ feedId: number }>('outsideFeed.left');
/** It may have changed, so it is checked out of its turn. */
export const feedPinged = defineEvent<{ feedId: number }>('outsideFeed.pinged');

/** The columns that say where a feed is. */
export function addressColumns({ href }: URL): { url: string; urlHash: Buffer; host: string } {
  const url = href.replace(/#.*/, '');
  return { url, urlHash: hashOf(url), host: hostOf(new URL(url)) };
}

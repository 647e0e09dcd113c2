export { FeedChecks } from './feed-checks.js';
export { OutsideModule } from './outside.module.js';
export { feedName, FeedFollows, type FeedFollow } from './feed-follows.js';
export { type OutsideEntry, entriesWithIds, entriesFollowedBy } from './followed-entries.js';
export { Leases } from './leases.js';
export { Pushes } from './pushes.js';
export { MAX_FEED_BYTES } from './outside-feed.js';
export { OutsideFeeds } from './outside-feeds.js';
export { SeenEntries, entryHash } from './seen-entries.js';

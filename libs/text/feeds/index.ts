export { feedLinksIn, webAddressFrom } from './feed-links.js';
export { keywordPattern, searchableWords } from './keywords.js';
export { type FeedDocument, type FeedEntry, MAX_ENTRIES, NotAFeed, readFeed } from './read-feed.js';
export { type AtomEntry, type AtomFeed, writeAtom } from './write-atom.js';

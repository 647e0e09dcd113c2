import { searchPath } from '../support/index.js';

/**
 * Who gets what, for each state of a work. A new state is a row of STATES, a new kind of viewer a column, and a new page
 * that can show a work an entry in PAGES, SIDE_PAGES or LISTS.
 */

export const VIEWERS = ['guest', 'member', 'maintainer', 'invited', 'creator', 'admin'];

/**
 * `opens`: for each viewer, the work's own pages are shown (S), denied (D), members-only (L), a notice that it is
 * unrevealed (U), or missing (M). `side` is for its side pages, where they differ.
 * `listed`: who sees it in site-wide lists. `credited`: who sees it in lists about its creator.
 */
export const STATES = {
  public: { is: {}, opens: 'SSSSSS', listed: 'everyone', credited: 'everyone' },
  draft: { is: { draft: true }, opens: 'DDDSSS', listed: 'nobody', credited: 'nobody' },
  restricted: { is: { restricted: true }, opens: 'LSSSSS', listed: 'members', credited: 'members' },
  hidden: { is: { hidden: true }, opens: 'DDDSSS', listed: 'nobody', credited: 'nobody' },
  unrevealed: { is: { unrevealed: true }, opens: 'UUSSSS', side: 'UUUSSS', listed: 'nobody', credited: 'nobody' },
  anonymous: { is: { anonymous: true }, opens: 'SSSSSS', listed: 'everyone', credited: 'nobody' },
  deleted: { is: { deleted: true }, opens: 'MMMMMM', listed: 'nobody', credited: 'nobody' },
  'restricted and anonymous': {
    is: { restricted: true, anonymous: true },
    opens: 'LSSSSS',
    listed: 'members',
    credited: 'nobody',
  },
  'restricted and unrevealed': {
    is: { restricted: true, unrevealed: true },
    opens: 'LUSSSS',
    side: 'LUUSSS',
    listed: 'nobody',
    credited: 'nobody',
  },
  'hidden and unrevealed': {
    is: { hidden: true, unrevealed: true },
    opens: 'DDDSSS',
    listed: 'nobody',
    credited: 'nobody',
  },
  'anonymous and unrevealed': {
    is: { anonymous: true, unrevealed: true },
    opens: 'UUSSSS',
    side: 'UUUSSS',
    listed: 'nobody',
    credited: 'nobody',
  },
};

/** The pages with a work's text. */
export const PAGES = {
  work: (work) => work.path,
  'entire work': (work) => `${work.path}?view_full_work=true&view_adult=true`,
  chapter: (work) => work.chapters[1].path,
  'bare chapter': (work) => `/chapters/${work.chapters[1].id}`,
};

export const SIDE_PAGES = {
  'chapter index': (work) => `${work.path}/navigate`,
  comments: (work) => `${work.path}/comments`,
  comment: (work) => work.comment.path,
  kudos: (work) => `${work.path}/kudos`,
  bookmarks: (work) => `${work.path}/bookmarks`,
  collections: (work) => `${work.path}/collections`,
};

const searchCount = (page) => page.textOf('h3.heading:contains("Found")');
const listCount = (page) => page.textOf('h2.heading:contains(" Work"), h3.heading:contains(" Work")');
const dashboardCount = (page) => page.textOf('#dashboard a:contains("Works")');
const bookmarkSearch = (words) => `/bookmarks/search?bookmark_search[bookmarkable_query]=${words}`;
const userPath = (work) => `/users/${work.creator.username}`;

/** `rule` is the column of STATES that applies. `count` reads the page's figure for how many works there are. */
export const LISTS = {
  home: { rule: 'listed', path: () => '/' },
  'latest works': { rule: 'listed', path: () => '/works' },
  tag: { rule: 'listed', path: (work) => `/tags/${work.fandoms}/works`, count: listCount },
  'tag’s bookmarks': {
    rule: 'listed',
    path: (work) => `/tags/${work.fandoms}/bookmarks`,
    count: (page) => page.textOf('h2.heading'),
  },
  'bookmark search by title': { rule: 'listed', path: (work) => bookmarkSearch(work.title), count: searchCount },
  'bookmark search by name': {
    rule: 'credited',
    path: (work) => bookmarkSearch(work.creator.username),
    count: searchCount,
  },
  'unwrangled tag': { rule: 'listed', path: (work) => `/tags/${work.freeforms}`, count: listCount },
  'search by title': { rule: 'listed', path: (work) => searchPath(work.title), count: searchCount },
  'search by name': { rule: 'credited', path: (work) => searchPath(work.creator.username), count: searchCount },
  'search by creator': {
    rule: 'credited',
    path: (work) => searchPath(work.creator.username, 'creators'),
    count: searchCount,
  },
  'collection’s works, filtered': {
    rule: 'listed',
    path: (work) => `${work.collection.path}/works?work_search[complete]=T`,
    count: listCount,
  },
  dashboard: { rule: 'credited', path: userPath, count: dashboardCount },
  'user’s works': { rule: 'credited', path: (work) => `${userPath(work)}/works`, count: listCount },
  'user’s works, filtered': {
    rule: 'credited',
    path: (work) => `${userPath(work)}/works?work_search[complete]=T`,
    count: listCount,
  },
  'pseud’s works': {
    rule: 'credited',
    path: (work) => `${userPath(work)}/pseuds/${work.creator.username}/works`,
    count: listCount,
  },
};

/**
 * The pages of a member who bookmarked the work, read it, followed its creator and was answered there, while it was
 * public. `rule` says when they show the work, and `mystery` whether an unrevealed one leaves a placeholder.
 */
export const OWN_LISTS = {
  bookmarks: { rule: 'listed', page: 'bookmarks', mystery: true },
  'filtered bookmarks': { rule: 'listed', page: 'bookmarks?bookmark_search[sort_column]=created_at', mystery: true },
  history: { rule: 'listed', page: 'readings', mystery: true },
  'searched history': { rule: 'listed', page: 'readings?work_search[query]=summary*' },
  'exported history': { rule: 'listed', page: 'readings.csv' },
  updates: { rule: 'credited', page: 'updates' },
  inbox: { rule: 'listed', page: 'inbox' },
};

/** Lists in which an unrevealed work stands as a mystery to all but its creator. Its tags are in no facet there. */
export const MYSTERY_LISTS = {
  'collection’s home': (work) => work.collection.path,
  'collection’s works': (work) => `${work.collection.path}/works`,
  gifts: (work) => `${work.recipient.path}/gifts`,
  prompt: (work) => work.promptPath,
};

/** Pages that show a part of a work: `mark`, when `rule` allows. They are the same for every member. */
export const TRACES = {
  feed: {
    rule: 'listed',
    path: (work) => work.feedPath,
    mark: (work) => work.title,
    isPublic: true,
  },
  'creator’s feed': {
    rule: 'credited',
    path: (work) => `${userPath(work)}/feed.atom`,
    mark: (work) => work.title,
    isPublic: true,
  },
  'collection’s feed': {
    rule: 'listed',
    path: (work) => `${work.collection.path}/feed.atom`,
    mark: (work) => work.title,
    isPublic: true,
  },
  'feed of a search by name': {
    rule: 'credited',
    path: (work) => `/works/search/feed.atom?work_search[creators]=${work.creator.username}`,
    mark: (work) => work.title,
    isPublic: true,
  },
  'feed of Updates': {
    rule: 'credited',
    path: (work) => work.updatesFeedPath,
    mark: (work) => work.title,
    isPublic: true,
  },
  'collection’s fandoms': {
    rule: 'listed',
    path: (work) => `${work.collection.path}/fandoms`,
    mark: (work) => work.fandoms,
  },
  'collection’s people': {
    rule: 'credited',
    path: (work) => `${work.collection.path}/people`,
    mark: (work) => work.creator.username,
  },
  'collected works': {
    rule: 'credited',
    path: (work) => `${userPath(work)}/works/collected`,
    mark: (work) => work.collection.title,
  },
  'user’s series': { rule: 'credited', path: (work) => `${userPath(work)}/series`, mark: (work) => work.seriesTitle },
  'people in its fandom': {
    rule: 'credited',
    path: (work) => `/people/search?people_search[fandom]=${work.fandoms}`,
    mark: (work) => work.creator.username,
  },
  'a work that cites it': { rule: 'listed', path: (work) => work.citing.path, mark: (work) => work.title },
};

/** The API, by the same rule. `column` is that of STATES which gives the answer. */
export const API_PAGES = {
  work: { column: 'opens', path: (work) => work.path },
  chapter: { column: 'opens', path: (work) => work.chapters[1].path },
  chapters: { column: 'side', path: (work) => `${work.path}/chapters` },
  comments: { column: 'side', path: (work) => `${work.path}/comments` },
  comment: { column: 'side', path: (work) => work.comment.path },
};

export const API_LISTS = {
  'search by title': { rule: 'listed', path: (work) => `works?title=${work.title}` },
  'search by creator': { rule: 'credited', path: (work) => `works?creators=${work.creator.username}` },
  tag: { rule: 'listed', path: (work) => `tags/${work.fandoms}/works` },
  user: { rule: 'credited', path: (work) => `users/${work.creator.username}/works` },
  collection: { rule: 'listed', path: (work) => `collections/${work.collection.name}/works` },
  series: { rule: 'listed', path: (work) => `series/${work.seriesId}/works` },
};

export const API_OWN_LISTS = { bookmarks: 'listed', history: 'listed', updates: 'credited' };

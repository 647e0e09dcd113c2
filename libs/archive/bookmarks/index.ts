export {
  BookmarkListings,
  type ListedBookmark,
  bookmarkCountFor,
  bookmarkedItemCountFor,
  publicBookmarkCountOf,
} from './bookmark-listings.js';
export {
  BOOKMARK_TAGS,
  ITEM_TYPES,
  type Item,
  type ItemColumns,
  type OwnBookmark,
  bookmarkChanged,
  bookmarkConcealed,
  columnOf,
  externalWorkChanged,
  itemOf,
  ownBookmarkOf,
} from './bookmark.js';
export {
  AlreadyBookmarked,
  Bookmarks,
  MAX_BOOKMARK_NOTES_LENGTH,
  canChangeBookmark,
  canModerateBookmark,
  type BookmarkInput,
} from './bookmarks.js';
export { BookmarksModule } from './bookmarks.module.js';
export {
  EXTERNAL_WORK,
  type ExternalWork,
  type ExternalWorkInput,
  ExternalWorks,
  externalWorkFrom,
} from './external-works.js';

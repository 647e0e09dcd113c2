export {
  BOOKMARK_SORTS,
  type BookmarkFilter,
  BookmarkFilters,
  type BookmarkScope,
} from './bookmarks/bookmark-filters.js';
export { BookmarkIndexer } from './bookmarks/bookmark-indexer.js';
export { BookmarkSearch } from './bookmarks/bookmark-search.js';
export { INDEX_KINDS, type IndexKind, Indexer } from './indexes/indexer.js';
export { SearchModule } from './search.module.js';
export type { Results } from './paging.js';
export { type PeopleCriteria, PeopleSearch, type Person } from './people/people-search.js';
export { type Suggestion, TagCompletion } from './tags/tag-completion.js';
export { TAG_SORTS, TAG_STATUSES, type TagCriteria, TagSearch } from './tags/tag-search.js';
export { READING_FILTERS } from './works/reading-filters.js';
export { SavedSearchRuns, criteriaOf } from './works/saved-search-runs.js';
export { type Scope, type WorkCriteria, type WorkFilter, WorkFilters } from './works/work-filters.js';
export { FACET_SIZE, WorkFacets } from './works/work-facets.js';
export { WorkSearch } from './works/work-search.js';
export { SORTS, type SortColumn } from './works/work-sorts.js';
export { CollectionSearch, COLLECTION_SORTS } from './collections/collection-search.js';
export { type Resuming } from './paging.js';
export { NO_CRITERIA } from './works/work-criteria.js';

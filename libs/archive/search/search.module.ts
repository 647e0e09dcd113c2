import { Module } from '@nestjs/common';
import { BookmarksModule } from '#archive/bookmarks';
import { CollectionsModule } from '#archive/collections';
import { SubscriptionsModule } from '#archive/subscriptions';
import { TagsModule } from '#archive/tags';
import { WorksModule } from '#archive/works';
import { BookmarkFilters } from './bookmarks/bookmark-filters.js';
import { BookmarkIndex } from './bookmarks/bookmark-index.js';
import { BookmarkIndexer } from './bookmarks/bookmark-indexer.js';
import { BookmarkSearch } from './bookmarks/bookmark-search.js';
import { ItemDocuments } from './bookmarks/item-documents.js';
import { CollectionIndex } from './collections/collection-index.js';
import { CollectionSearch } from './collections/collection-search.js';
import { Indexer } from './indexes/indexer.js';
import { PeopleIndex } from './people/people-index.js';
import { PeopleSearch } from './people/people-search.js';
import { TagCompletion } from './tags/tag-completion.js';
import { TagIndex } from './tags/tag-index.js';
import { TagSearch } from './tags/tag-search.js';
import { SavedSearchRuns } from './works/saved-search-runs.js';
import { WorkFacets } from './works/work-facets.js';
import { WorkFilters } from './works/work-filters.js';
import { WorkIndex } from './works/work-index.js';
import { WorkSearch } from './works/work-search.js';

const offered = [
  BookmarkFilters,
  BookmarkIndexer,
  BookmarkSearch,
  CollectionSearch,
  Indexer,
  PeopleSearch,
  SavedSearchRuns,
  TagCompletion,
  TagSearch,
  WorkFacets,
  WorkFilters,
  WorkSearch,
];

@Module({
  imports: [TagsModule, WorksModule, BookmarksModule, SubscriptionsModule, CollectionsModule],
  providers: [...offered, BookmarkIndex, CollectionIndex, ItemDocuments, PeopleIndex, TagIndex, WorkIndex],
  exports: offered,
})
export class SearchModule {}

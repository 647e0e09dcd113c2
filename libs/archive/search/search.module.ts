import { Module } from '@nestjs/common';
import { TagsModule } from '#archive/tags';
import { WorksModule } from '#archive/works';
import { Indexer } from './indexes/indexer.js';
import { PeopleIndex } from './people/people-index.js';
import { PeopleSearch } from './people/people-search.js';
import { TagCompletion } from './tags/tag-completion.js';
import { TagIndex } from './tags/tag-index.js';
import { TagSearch } from './tags/tag-search.js';
import { WorkFacets } from './works/work-facets.js';
import { WorkFilters } from './works/work-filters.js';
import { WorkIndex } from './works/work-index.js';
import { WorkSearch } from './works/work-search.js';

const offered = [Indexer, PeopleSearch, TagCompletion, TagSearch, WorkFacets, WorkFilters, WorkSearch];

@Module({
  imports: [TagsModule, WorksModule],
  providers: [...offered, PeopleIndex, TagIndex, WorkIndex],
  exports: offered,
})
export class SearchModule {}

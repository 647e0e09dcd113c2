export { SearchModule } from './search.module.js';
export { WorkIndexer } from './work-indexer.js';
export { type SearchCriteria, WorkSearch } from './work-search.js';

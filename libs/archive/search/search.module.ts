import { Module } from '@nestjs/common';
import { WorksModule } from '#archive/works';
import { WorkIndex } from './work-index.js';
import { WorkIndexer } from './work-indexer.js';
import { WorkSearch } from './work-search.js';

@Module({ imports: [WorksModule], providers: [WorkIndex, WorkIndexer, WorkSearch], exports: [WorkIndexer, WorkSearch] })
export class SearchModule {}

import { Module } from '@nestjs/common';
import { TagsModule } from '#archive/tags';
import { ChapterReading } from './chapter-reading.js';
import { RenamedCreators } from './renamed-creators.js';
import { WorkDeletion } from './work-deletion.js';
import { WorkListings } from './work-listings.js';
import { WorkReading } from './work-reading.js';
import { Works } from './works.js';

const offered = [ChapterReading, RenamedCreators, WorkDeletion, WorkListings, WorkReading, Works];

@Module({ imports: [TagsModule], providers: offered, exports: offered })
export class WorksModule {}

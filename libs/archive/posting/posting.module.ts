import { Module } from '@nestjs/common';
import { ChallengesModule } from '#archive/challenges';
import { CitationsModule } from '#archive/citations';
import { CoCreatorsModule } from '#archive/cocreators';
import { CollectionsModule } from '#archive/collections';
import { GiftsModule } from '#archive/gifts';
import { SeriesModule } from '#archive/series';
import { SkinsModule } from '#archive/skins';
import { UsersModule } from '#archive/users';
import { WorksModule } from '#archive/works';
import { BulkEditing } from './bulk-editing.js';
import { ChapterOrder } from './chapter-order.js';
import { ChapterPosting } from './chapter-posting.js';
import { PostingFields } from './posting-fields.js';
import { Revisions } from './revisions.js';
import { Scheduling } from './scheduling.js';
import { WorkLinks } from './work-links.js';
import { WorkPosting } from './work-posting.js';

const offered = [BulkEditing, ChapterOrder, ChapterPosting, PostingFields, Revisions, Scheduling, WorkPosting];

@Module({
  imports: [
    UsersModule,
    WorksModule,
    SkinsModule,
    SeriesModule,
    GiftsModule,
    CitationsModule,
    CoCreatorsModule,
    CollectionsModule,
    ChallengesModule,
  ],
  providers: [...offered, WorkLinks],
  exports: offered,
})
export class PostingModule {}

import { Module } from '@nestjs/common';
import { AdminsModule } from '#archive/admins';
import { BookmarksModule } from '#archive/bookmarks';
import { CoCreatorsModule } from '#archive/cocreators';
import { CollectionsModule } from '#archive/collections';
import { ImportingModule } from '#archive/importing';
import { LeavingModule } from '#archive/leaving';
import { WorksModule } from '#archive/works';
import { AuthorChoices } from './author-choices.js';
import { BookmarkRescue } from './bookmark-rescue.js';
import { ImportKeys } from './import-keys.js';
import { OriginalAuthors } from './original-authors.js';
import { WorkRescue } from './work-rescue.js';

const offered = [AuthorChoices, BookmarkRescue, ImportKeys, OriginalAuthors, WorkRescue];

@Module({
  imports: [
    AdminsModule,
    WorksModule,
    BookmarksModule,
    CoCreatorsModule,
    CollectionsModule,
    ImportingModule,
    LeavingModule,
  ],
  providers: offered,
  exports: offered,
})
export class OpenDoorsModule {}

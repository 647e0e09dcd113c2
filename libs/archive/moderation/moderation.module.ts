import { Module } from '@nestjs/common';
import { AdminsModule } from '#archive/admins';
import { BookmarksModule } from '#archive/bookmarks';
import { CollectionsModule } from '#archive/collections';
import { CommentsModule } from '#archive/comments';
import { LeavingModule } from '#archive/leaving';
import { PostingModule } from '#archive/posting';
import { SeriesModule } from '#archive/series';
import { SettingsModule } from '#archive/settings';
import { SkinsModule } from '#archive/skins';
import { TagSetsModule } from '#archive/tagsets';
import { UsersModule } from '#archive/users';
import { WorksModule } from '#archive/works';
import { AccountCare } from './account-care.js';
import { AccountLookup } from './account-lookup.js';
import { Copies } from './copies.js';
import { Corrections } from './corrections.js';
import { Discipline } from './discipline.js';
import { ItemActions } from './item-actions.js';
import { Items } from './items.js';
import { SpamWorks } from './spam-works.js';
import { SpammerPurge } from './spammer-purge.js';
import { WorkHiding } from './work-hiding.js';

const offered = [
  AccountCare,
  AccountLookup,
  Copies,
  Corrections,
  Discipline,
  ItemActions,
  Items,
  SpamWorks,
  SpammerPurge,
];

@Module({
  imports: [
    CollectionsModule,
    TagSetsModule,
    SettingsModule,
    AdminsModule,
    UsersModule,
    WorksModule,
    SkinsModule,
    SeriesModule,
    CommentsModule,
    BookmarksModule,
    PostingModule,
    LeavingModule,
  ],
  providers: [...offered, WorkHiding],
  exports: offered,
})
export class ModerationModule {}

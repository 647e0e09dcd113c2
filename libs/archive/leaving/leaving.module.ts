import { Module } from '@nestjs/common';
import { BookmarksModule } from '#archive/bookmarks';
import { ChallengesModule } from '#archive/challenges';
import { CoCreatorsModule } from '#archive/cocreators';
import { CollectionsModule } from '#archive/collections';
import { DownloadsModule } from '#archive/downloads';
import { ImportingModule } from '#archive/importing';
import { KudosModule } from '#archive/kudos';
import { SeriesModule } from '#archive/series';
import { SubscriptionsModule } from '#archive/subscriptions';
import { UsersModule } from '#archive/users';
import { WorksModule } from '#archive/works';
import { AccountDeletion } from './account-deletion.js';
import { AccountExport } from './account-export.js';
import { OrphanAccount } from './orphan-account.js';
import { Orphaning } from './orphaning.js';
import { PseudDeletion } from './pseud-deletion.js';
import { WorkPurge } from './work-purge.js';

const offered = [AccountDeletion, AccountExport, Orphaning, PseudDeletion, WorkPurge];

@Module({
  imports: [
    UsersModule,
    WorksModule,
    SeriesModule,
    KudosModule,
    BookmarksModule,
    SubscriptionsModule,
    CoCreatorsModule,
    CollectionsModule,
    ChallengesModule,
    ImportingModule,
    DownloadsModule,
  ],
  providers: [...offered, OrphanAccount],
  exports: [...offered, OrphanAccount],
})
export class LeavingModule {}

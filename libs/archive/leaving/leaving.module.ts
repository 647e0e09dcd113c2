import { Module } from '@nestjs/common';
import { CoCreatorsModule } from '#archive/cocreators';
import { DownloadsModule } from '#archive/downloads';
import { ImportingModule } from '#archive/importing';
import { SeriesModule } from '#archive/series';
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
  imports: [UsersModule, WorksModule, SeriesModule, CoCreatorsModule, ImportingModule, DownloadsModule],
  providers: [...offered, OrphanAccount],
  exports: offered,
})
export class LeavingModule {}

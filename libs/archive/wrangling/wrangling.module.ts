import { Module } from '@nestjs/common';
import { AdminsModule } from '#archive/admins';
import { SettingsModule } from '#archive/settings';
import { TagsModule } from '#archive/tags';
import { UsersModule } from '#archive/users';
import { WorksModule } from '#archive/works';
import { Assignments } from './assignments.js';
import { AutoCanonicals } from './auto-canonicals.js';
import { Bins } from './bins.js';
import { Refiltering } from './refiltering.js';
import { TagChanges } from './tag-changes.js';
import { TagCleanup } from './tag-cleanup.js';
import { TagTallies } from './tag-tallies.js';
import { WranglingLog } from './wrangling-log.js';
import { Wrangling } from './wrangling.js';

const offered = [Assignments, Bins, Refiltering, TagCleanup, TagTallies, Wrangling, WranglingLog];

@Module({
  imports: [SettingsModule, AdminsModule, UsersModule, TagsModule, WorksModule],
  providers: [...offered, AutoCanonicals, TagChanges],
  exports: offered,
})
export class WranglingModule {}

import { Module } from '@nestjs/common';
import { AdminsModule } from '#archive/admins';
import { ModerationModule } from '#archive/moderation';
import { SettingsModule } from '#archive/settings';
import { SiteModule } from '#archive/site';
import { CaseReading } from './case-reading.js';
import { CaseWork } from './case-work.js';
import { Reports } from './reports.js';

const offered = [CaseReading, CaseWork, Reports];

@Module({ imports: [SettingsModule, AdminsModule, SiteModule, ModerationModule], providers: offered, exports: offered })
export class CasesModule {}

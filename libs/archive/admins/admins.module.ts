import { Module } from '@nestjs/common';
import { SettingsModule } from '#archive/settings';
import { ActivityLog } from './activity-log.js';
import { AdminAccounts } from './admin-accounts.js';
import { AdminLogins } from './admin-logins.js';
import { AdminTokens } from './admin-tokens.js';
import { SettingChanges } from './setting-changes.js';
import { TwoStepLogin } from './two-step-login.js';

const offered = [ActivityLog, AdminAccounts, AdminLogins, AdminTokens, SettingChanges, TwoStepLogin];

@Module({ imports: [SettingsModule], providers: offered, exports: offered })
export class AdminsModule {}

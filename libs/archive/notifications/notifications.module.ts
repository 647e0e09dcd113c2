import { Module } from '@nestjs/common';
import { AdminsModule } from '#archive/admins';
import { SettingsModule } from '#archive/settings';
import { UsersModule } from '#archive/users';
import { WranglingModule } from '#archive/wrangling';
import { AccountMail } from './account-mail.js';
import { Letters } from './letters.js';
import { VolunteerMail } from './volunteer-mail.js';

@Module({
  imports: [SettingsModule, AdminsModule, UsersModule, WranglingModule],
  providers: [AccountMail, Letters, VolunteerMail],
})
export class NotificationsModule {}

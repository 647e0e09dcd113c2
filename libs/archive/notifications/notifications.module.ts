import { Module } from '@nestjs/common';
import { AdminsModule } from '#archive/admins';
import { CoCreatorsModule } from '#archive/cocreators';
import { DownloadsModule } from '#archive/downloads';
import { SettingsModule } from '#archive/settings';
import { UsersModule } from '#archive/users';
import { WorksModule } from '#archive/works';
import { WranglingModule } from '#archive/wrangling';
import { AccountMail } from './account-mail.js';
import { AnnouncementMail } from './announcement-mail.js';
import { CoCreatorMail } from './co-creator-mail.js';
import { DeletionCopies } from './deletion-copies.js';
import { Letters } from './letters.js';
import { VolunteerMail } from './volunteer-mail.js';

@Module({
  imports: [SettingsModule, AdminsModule, UsersModule, WorksModule, CoCreatorsModule, DownloadsModule, WranglingModule],
  providers: [AccountMail, AnnouncementMail, CoCreatorMail, DeletionCopies, Letters, VolunteerMail],
})
export class NotificationsModule {}

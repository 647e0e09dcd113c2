import { Module } from '@nestjs/common';
import { AdminsModule } from '#archive/admins';
import { CoCreatorsModule } from '#archive/cocreators';
import { CommentsModule } from '#archive/comments';
import { DownloadsModule } from '#archive/downloads';
import { SettingsModule } from '#archive/settings';
import { SubscriptionsModule } from '#archive/subscriptions';
import { UsersModule } from '#archive/users';
import { WorksModule } from '#archive/works';
import { AccountMail } from './account-mail.js';
import { AnnouncementMail } from './announcement-mail.js';
import { CoCreatorMail } from './co-creator-mail.js';
import { CommentMail } from './comment-mail.js';
import { DeletionCopies } from './deletion-copies.js';
import { KudosMail } from './kudos-mail.js';
import { Letters } from './letters.js';
import { SavedSearchMail } from './saved-search-mail.js';
import { SubscriptionMail } from './subscription-mail.js';
import { Unsubscribing } from './unsubscribing.js';
import { VolunteerMail } from './volunteer-mail.js';

@Module({
  imports: [
    SettingsModule,
    AdminsModule,
    UsersModule,
    WorksModule,
    CommentsModule,
    SubscriptionsModule,
    CoCreatorsModule,
    DownloadsModule,
  ],
  providers: [
    AccountMail,
    AnnouncementMail,
    CoCreatorMail,
    CommentMail,
    DeletionCopies,
    KudosMail,
    Letters,
    SavedSearchMail,
    SubscriptionMail,
    Unsubscribing,
    VolunteerMail,
  ],
  exports: [Unsubscribing],
})
export class NotificationsModule {}

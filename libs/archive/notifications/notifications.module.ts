import { Module } from '@nestjs/common';
import { AdminsModule } from '#archive/admins';
import { CasesModule } from '#archive/cases';
import { CoCreatorsModule } from '#archive/cocreators';
import { CommentsModule } from '#archive/comments';
import { DownloadsModule } from '#archive/downloads';
import { InvitationsModule } from '#archive/invitations';
import { ModerationModule } from '#archive/moderation';
import { OpenDoorsModule } from '#archive/opendoors';
import { SettingsModule } from '#archive/settings';
import { SubscriptionsModule } from '#archive/subscriptions';
import { UsersModule } from '#archive/users';
import { WorksModule } from '#archive/works';
import { AccountMail } from './account-mail.js';
import { AnnouncementMail } from './announcement-mail.js';
import { CaseMail } from './case-mail.js';
import { ChallengeMail } from './challenge-mail.js';
import { CoCreatorMail } from './co-creator-mail.js';
import { CollectionMail } from './collection-mail.js';
import { CommentMail } from './comment-mail.js';
import { DeletionCopies } from './deletion-copies.js';
import { InvitationMail } from './invitation-mail.js';
import { KudosMail } from './kudos-mail.js';
import { Letters } from './letters.js';
import { ModerationMail } from './moderation-mail.js';
import { OpenDoorsMail } from './open-doors-mail.js';
import { SavedSearchMail } from './saved-search-mail.js';
import { SubscriptionMail } from './subscription-mail.js';
import { TermsMail } from './terms-mail.js';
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
    OpenDoorsModule,
    InvitationsModule,
    ModerationModule,
    CasesModule,
  ],
  providers: [
    AccountMail,
    AnnouncementMail,
    CaseMail,
    ChallengeMail,
    CollectionMail,
    CoCreatorMail,
    CommentMail,
    DeletionCopies,
    InvitationMail,
    KudosMail,
    Letters,
    ModerationMail,
    OpenDoorsMail,
    SavedSearchMail,
    SubscriptionMail,
    TermsMail,
    Unsubscribing,
    VolunteerMail,
  ],
  exports: [Unsubscribing],
})
export class NotificationsModule {}

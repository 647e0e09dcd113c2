import { Module } from '@nestjs/common';
import { AdminsModule } from '#archive/admins';
import { SettingsModule } from '#archive/settings';
import { UsersModule } from '#archive/users';
import { EmailBlocklist } from './email-blocklist.js';
import { InvitationGrants } from './invitation-grants.js';
import { InvitationQueue } from './invitation-queue.js';
import { SignUpInvitations } from './invitations.js';

const offered = [EmailBlocklist, InvitationGrants, InvitationQueue, SignUpInvitations];

@Module({ imports: [SettingsModule, AdminsModule, UsersModule], providers: offered, exports: offered })
export class InvitationsModule {}

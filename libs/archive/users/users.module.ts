import { Module } from '@nestjs/common';
import { AdminsModule } from '#archive/admins';
import { SettingsModule } from '#archive/settings';
import { AccessTokens } from './access-tokens.js';
import { AccountChanges } from './account-changes.js';
import { AccountExpiry } from './account-expiry.js';
import { AccountMailRequests } from './account-mail-requests.js';
import { AccountTokens } from './account-tokens.js';
import { Avoidances } from './avoidances.js';
import { InvitationLinks } from './invitation-links.js';
import { LoginLimits } from './login-limits.js';
import { Logins } from './logins.js';
import { MemberTwoSteps } from './member-two-steps.js';
import { PasswordResets } from './password-resets.js';
import { Preferences } from './preferences.js';
import { Profiles } from './profiles.js';
import { Pseuds } from './pseuds.js';
import { Registration } from './registration.js';
import { Sessions } from './sessions.js';
import { Terms } from './terms.js';
import { Traces } from './traces.js';
import { Viewers } from './viewers.js';

const offered = [
  AccessTokens,
  AccountChanges,
  AccountExpiry,
  AccountTokens,
  Avoidances,
  InvitationLinks,
  Logins,
  MemberTwoSteps,
  PasswordResets,
  Preferences,
  Profiles,
  Pseuds,
  Registration,
  Sessions,
  Terms,
  Traces,
  Viewers,
];

@Module({
  imports: [SettingsModule, AdminsModule],
  providers: [...offered, AccountMailRequests, LoginLimits],
  exports: offered,
})
export class UsersModule {}

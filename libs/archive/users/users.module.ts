import { Module } from '@nestjs/common';
import { AccountExpiry } from './account-expiry.js';
import { AccountMailRequests } from './account-mail-requests.js';
import { AccountTokens } from './account-tokens.js';
import { LoginLimits } from './login-limits.js';
import { Logins } from './logins.js';
import { PasswordResets } from './password-resets.js';
import { Passwords } from './passwords.js';
import { Profiles } from './profiles.js';
import { Registration } from './registration.js';
import { Sessions } from './sessions.js';

const offered = [AccountExpiry, AccountTokens, Logins, PasswordResets, Profiles, Registration, Sessions];

@Module({ providers: [...offered, AccountMailRequests, LoginLimits, Passwords], exports: offered })
export class UsersModule {}

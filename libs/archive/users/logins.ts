import { Injectable } from '@nestjs/common';
import { MAX_PASSWORD_LENGTH, Passwords } from '#platform/credentials';
import { Database } from '#platform/database';
import { t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import { AccountMailRequests } from './account-mail-requests.js';
import { LoginLimits } from './login-limits.js';
import { type Session, Sessions } from './sessions.js';
import { User } from './user.entity.js';
import { activationRequested } from './user.events.js';

export interface Credentials {
  /** A username or an email address. */
  login: string;
  password: string;
  remember: boolean;
}

@Injectable()
export class Logins {
  constructor(
    private readonly db: Database,
    private readonly limits: LoginLimits,
    private readonly mailRequests: AccountMailRequests,
    private readonly passwords: Passwords,
    private readonly sessions: Sessions,
  ) {}

  async logIn(credentials: Credentials, clientAddress: string): Promise<Session> {
    const login = credentials.login.trim().slice(0, 255);
    const password = credentials.password.slice(0, MAX_PASSWORD_LENGTH * 4);
    const user = await this.db.read.findOneBy(User, login.includes('@') ? { email: login } : { username: login });

    const attempt = await this.limits.begin(user?.username ?? login.toLowerCase(), clientAddress);
    const matches = await this.passwords.matches(password, user?.passwordHash);
    if (!user || !matches) throw new Invalid({ password: t('That name and password do not match an account.') });
    await attempt.succeeded();

    if (!user.activatedAt) {
      await this.mailRequests.request(user.id, 'sign-up', activationRequested);
      throw new Invalid({
        login: t('This account is not activated yet. Follow the link in the email that we sent you.'),
      });
    }
    return this.sessions.start(user, credentials.remember);
  }
}

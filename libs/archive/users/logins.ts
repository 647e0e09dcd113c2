import { Injectable } from '@nestjs/common';
import { ATTEMPTS, CODES_A_DAY } from '#archive/admins';
import { MAX_PASSWORD_LENGTH, Passwords, Signatures, isLoginOf, loginFrom } from '#platform/credentials';
import { Database } from '#platform/database';
import { t } from '#platform/i18n';
import { RequestLimits } from '#platform/limits';
import { Invalid } from '#platform/rules';
import { AccountMailRequests } from './account-mail-requests.js';
import { LoginLimits } from './login-limits.js';
import { MemberTwoSteps } from './member-two-steps.js';
import { type Session, Sessions } from './sessions.js';
import { User } from './user.entity.js';
import { activationRequested } from './user.events.js';

const TIME_FOR_THE_CODE = 10 * 60_000;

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
    private readonly requestLimits: RequestLimits,
    private readonly sessions: Sessions,
    private readonly signatures: Signatures,
    private readonly twoSteps: MemberTwoSteps,
  ) {}

  /** With two-step login, it gives a pass for `finishLogIn` instead. */
  async logIn(credentials: Credentials, clientAddress: string): Promise<Session | { pass: string }> {
    const login = loginFrom(credentials.login);
    const password = credentials.password.slice(0, MAX_PASSWORD_LENGTH * 4);
    const found = await this.db.read.findOneBy(User, login.includes('@') ? { email: login } : { username: login });
    const user = found && isLoginOf(login, [found.username, found.email]) ? found : null;

    const attempt = await this.limits.begin(login, clientAddress);
    const matches = await this.passwords.matches(password, user?.passwordHash);
    if (!user || !matches) throw new Invalid({ password: t('That name and password do not match an account.') });
    await attempt.succeeded();

    if (!user.activatedAt) {
      await this.mailRequests.request(user.id, 'sign-up', activationRequested);
      throw new Invalid({
        login: t('This account is not activated yet. Follow the link in the email that we sent you.'),
      });
    }
    if (!user.hasTotp) return this.sessions.start(user, credentials.remember);
    const facts = [user.id, Date.now() + TIME_FOR_THE_CODE, Number(credentials.remember)];
    return { pass: this.signatures.sign(purposeOf(user), facts.join('-')) };
  }

  /** Null if the password was given too long ago, or has changed since. */
  async finishLogIn(pass: string, code: string): Promise<Session | null> {
    const [id, endsAt = 0, remember] = /^(\d{1,15})-(\d+)-([01])\./.exec(pass)?.slice(1).map(Number) ?? [];
    const user = endsAt > Date.now() ? await this.db.read.findOneBy(User, { id }) : null;
    if (!user || !this.signatures.verify(purposeOf(user), pass)) return null;
    // Counted by password, so that a new one frees the owner from whoever was guessing.
    for (const rate of [ATTEMPTS, CODES_A_DAY]) await this.requestLimits.consume(purposeOf(user), rate);
    await this.db.transaction((tx) => this.twoSteps.spend(tx, user, code));
    return this.sessions.start(user, remember === 1);
  }
}

function purposeOf({ passwordHash }: User): string {
  return `second step after ${passwordHash}`;
}

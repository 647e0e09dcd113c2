import { Injectable } from '@nestjs/common';
import { MAX_PASSWORD_LENGTH, Passwords, isLoginOf, loginFrom } from '#platform/credentials';
import { Database, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { RequestLimits } from '#platform/limits';
import { Invalid } from '#platform/rules';
import { visitorNetworkOf } from '#platform/traffic';
import { AdminTokens, TOKEN_PREFIX } from './admin-tokens.js';
import { TwoStepLogin } from './two-step-login.js';
import { ATTEMPTS, CODES_A_DAY } from './two-steps.js';

export interface AdminSession {
  token: string;
  days: number;
}

export function isAdminSession(token: string): boolean {
  return token.startsWith(TOKEN_PREFIX);
}

@Injectable()
export class AdminLogins {
  constructor(
    private readonly db: Database,
    private readonly limits: RequestLimits,
    private readonly passwords: Passwords,
    private readonly tokens: AdminTokens,
    private readonly twoSteps: TwoStepLogin,
  ) {}

  /** With two-step login, the token is only good for `finishLogIn`. */
  async logIn(
    credentials: { login: string; password: string },
    clientAddress: string,
  ): Promise<AdminSession & { needsCode: boolean }> {
    const login = loginFrom(credentials.login);
    await this.limits.consume(`admin login from ${visitorNetworkOf(clientAddress)}`, ATTEMPTS);
    await this.limits.consume(`admin login as ${login}`, ATTEMPTS);
    const found = await sql`
      SELECT id, name, email, passwordHash FROM admins WHERE (name = ${login} OR email = ${login}) AND NOT locked
    `.row<{ id: number; name: string; email: string; passwordHash: string | null }>(this.db.read);
    const admin = found && isLoginOf(login, [found.name, found.email]) ? found : null;

    const refusal = new Invalid({ password: t('That name and password do not match an admin.') });
    const password = credentials.password.slice(0, MAX_PASSWORD_LENGTH * 4);
    if (!(await this.passwords.matches(password, admin?.passwordHash ?? undefined)) || !admin) throw refusal;
    return this.db.transaction(async (tx) => {
      // A login must not outlive a password change made at the same moment.
      const unchanged =
        await sql`SELECT hasTotp FROM admins WHERE id = ${admin.id} AND passwordHash = ${admin.passwordHash} FOR UPDATE`.row<{
          hasTotp: boolean;
        }>(tx);
      if (!unchanged) throw refusal;
      return {
        ...(await this.tokens.issue(tx, admin.id, unchanged.hasTotp ? 'code' : 'session')),
        needsCode: unchanged.hasTotp,
      };
    });
  }

  /** Null if the first step was too long ago. */
  async finishLogIn(token: string, code: string): Promise<AdminSession | null> {
    const admin = await this.tokens.holderOf(token, 'code');
    if (!admin) return null;
    for (const rate of [ATTEMPTS, CODES_A_DAY]) await this.limits.consume(`admin code of ${admin.adminId}`, rate);
    return this.db.transaction(async (tx) => {
      await this.twoSteps.spend(tx, admin, code);
      return (await this.tokens.revoke(tx, token)) ? this.tokens.issue(tx, admin.adminId, 'session') : null;
    });
  }

  async logOut(token: string): Promise<void> {
    await this.db.transaction((tx) => this.tokens.revoke(tx, token));
  }
}

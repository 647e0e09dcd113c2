import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Passwords, email } from '#platform/credentials';
import { Database, sql } from '#platform/database';
import { Events } from '#platform/events';
import { validate } from '#platform/rules';
import { newPassword } from './account-fields.js';
import { activateAccount, noteInHistory } from './account-history.js';
import { AccountMailRequests } from './account-mail-requests.js';
import { AccountTokens } from './account-tokens.js';
import type { Role } from './roles.js';
import { Sessions } from './sessions.js';
import { accountActivated, passwordChanged, passwordResetRequested } from './user.events.js';

export const ROLES_WITHOUT_RESETS: Role[] = ['no_resets', 'protected_user'];

@Injectable()
export class PasswordResets {
  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly mailRequests: AccountMailRequests,
    private readonly passwords: Passwords,
    private readonly sessions: Sessions,
    private readonly tokens: AccountTokens,
  ) {}

  /** It ends alike whether or not a mail is sent. */
  async request(input: { email: string }): Promise<void> {
    const address = validate(z.object({ email }), input).email;
    const user = await sql`
      SELECT u.id FROM users u
      WHERE u.email = ${address} AND u.passwordHash <> ''
        AND NOT EXISTS (SELECT 1 FROM user_roles r WHERE r.userId = u.id AND r.role IN (${ROLES_WITHOUT_RESETS}))
    `.row<{ id: number }>(this.db.read);
    if (user) await this.mailRequests.request(user.id, 'reset', passwordResetRequested);
  }

  async isValidLink(token: string): Promise<boolean> {
    return (await this.tokens.ownerOf(token, 'reset')) !== undefined;
  }

  /** Sets the password and ends every session. False if the link is wrong, used or expired. */
  async complete(token: string, input: z.input<typeof newPassword>): Promise<boolean> {
    const userId = await this.tokens.ownerOf(token, 'reset');
    if (!userId) return false;
    const passwordHash = await this.passwords.hash(validate(newPassword, input).password);

    return this.db.transaction(async (tx) => {
      if (!(await this.tokens.redeem(tx, token, userId, 'reset'))) return false;
      await sql`UPDATE users SET passwordHash = ${passwordHash}, newEmail = NULL WHERE id = ${userId}`.run(tx);
      await noteInHistory(tx, userId, 'reset password');
      // Following the link proves the address, just as activation does.
      await activateAccount(tx, userId);
      await this.events.record(tx, accountActivated, { userId });
      await this.sessions.endAll(tx, userId);
      await this.events.record(tx, passwordChanged, { userId });
      return true;
    });
  }
}

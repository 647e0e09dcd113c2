import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import type { Admin, Proof } from '#archive/admins';
import { MAX_PASSWORD_LENGTH, Passwords, email, loginFrom } from '#platform/credentials';
import { Database, type Transaction, isDuplicate, sql } from '#platform/database';
import { Events } from '#platform/events';
import { t } from '#platform/i18n';
import { Invalid, validate } from '#platform/rules';
import { newPassword, username } from './account-fields.js';
import { noteInHistory } from './account-history.js';
import { AccountMailRequests } from './account-mail-requests.js';
import { AccountTokens } from './account-tokens.js';
import { LoginLimits } from './login-limits.js';
import type { Member } from './member.js';
import { Sessions } from './sessions.js';
import { updateBars } from './standing.js';
import { User } from './user.entity.js';
import { emailChangeRequested, namesChanged, passwordChanged, usernameChanged } from './user.events.js';

export const DAYS_BETWEEN_RENAMES = 7;

const emailTwice = z
  .object({ email, emailConfirmation: z.string().trim() })
  .refine((typed) => typed.email.toLowerCase() === typed.emailConfirmation.toLowerCase(), {
    path: ['emailConfirmation'],
    error: () => t('The two addresses are not the same.'),
  });

/** The changes to an account that need its password. */
@Injectable()
export class AccountChanges {
  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly limits: LoginLimits,
    private readonly mailRequests: AccountMailRequests,
    private readonly passwords: Passwords,
    private readonly sessions: Sessions,
    private readonly tokens: AccountTokens,
  ) {}

  /** Wrong guesses count as failed logins, so a browser left logged in is no way to find the password. */
  async checkPassword(member: Member, { currentPassword, clientAddress }: Proof): Promise<User> {
    const user = await this.db.read.findOneByOrFail(User, { id: member.id });
    const attempt = await this.limits.begin(loginFrom(user.username), clientAddress);
    if (!(await this.passwords.matches(currentPassword.slice(0, MAX_PASSWORD_LENGTH * 4), user.passwordHash)))
      throw new Invalid({ currentPassword: t('That is not your password.') });
    await attempt.succeeded();
    return user;
  }

  async addressesOf(member: Member): Promise<Pick<User, 'email' | 'newEmail'>> {
    const { email, newEmail } = await this.db.read.findOneByOrFail(User, { id: member.id });
    return { email, newEmail };
  }

  /** Returns the member under the new name. */
  async rename(member: Member, input: { username: string }, proof: Proof): Promise<Member> {
    const name = validate(z.object({ username }), input).username;
    const { username: before } = await this.checkPassword(member, proof);
    if (name === before) throw new Invalid({ username: t('That is your username already.') });
    await this.db.transaction(async (tx) => {
      const isDue = await sql`
        UPDATE users SET renamedAt = NOW()
        WHERE id = ${member.id} AND (renamedAt IS NULL OR renamedAt < NOW() - INTERVAL ${DAYS_BETWEEN_RENAMES} DAY)`.run(
        tx,
      );
      if (!isDue)
        throw new Invalid({
          username: t('A username can be changed once in {days} days.', { days: DAYS_BETWEEN_RENAMES }),
        });
      await this.writeName(tx, { id: member.id, username: before }, name);
    });
    return { id: member.id, username: name };
  }

  async writeName(
    tx: Transaction,
    { id: userId, username: before }: Member,
    name: string,
    admin?: Admin,
  ): Promise<void> {
    await sql`UPDATE users SET username = ${name} WHERE id = ${userId}`.run(tx).catch((error: unknown) => {
      throw isDuplicate(error) ? new Invalid({ username: t('That name is taken.') }) : error;
    });
    // Or a member could keep a name from an admin, by making a pseud of the one that they would be given.
    if (admin)
      await sql`UPDATE pseuds SET name = CONCAT(name, ' ', id) WHERE userId = ${userId} AND name = ${name} AND name <> ${before}`.run(
        tx,
      );
    await sql`UPDATE pseuds SET name = ${name} WHERE userId = ${userId} AND name = ${before}`
      .run(tx)
      .catch((error: unknown) => {
        throw isDuplicate(error)
          ? new Invalid({ username: t('The account has a pseud of that name. Rename or delete it first.') })
          : error;
      });
    await sql`UPDATE pseuds SET version = version + 1 WHERE userId = ${userId}`.run(tx);
    await noteInHistory(tx, userId, 'rename', { admin, detail: before });
    await this.events.record(tx, namesChanged, { userId });
    await this.events.record(tx, usernameChanged, { userId });
  }

  /** False if another account has the address. */
  async writeEmail(tx: Transaction, userId: number, address: string, admin?: Admin): Promise<boolean> {
    const { email: before } = await tx.findOneByOrFail(User, { id: userId });
    await sql`UPDATE IGNORE users SET email = ${address}, newEmail = NULL WHERE id = ${userId}`.run(tx);
    if ((await tx.findOneByOrFail(User, { id: userId })).email !== address) return false;
    for (const purpose of ['reset', 'email', 'activation'] as const) await this.tokens.revokeAll(tx, userId, purpose);
    await noteInHistory(tx, userId, 'change email', { admin, detail: before });
    await updateBars(tx, userId);
    return true;
  }

  /** It ends alike whether or not the address has an account. */
  async requestNewEmail(member: Member, input: z.input<typeof emailTwice>, proof: Proof): Promise<void> {
    const address = validate(emailTwice, input).email;
    const user = await this.checkPassword(member, proof);
    if (address.toLowerCase() === user.email.toLowerCase())
      throw new Invalid({ email: t('That is your address already.') });
    const isSent = await this.mailRequests.request(member.id, 'email', emailChangeRequested, async (tx) => {
      await this.tokens.revokeAll(tx, member.id, 'email');
      await tx.update(User, member.id, { newEmail: address });
    });
    if (!isSent) throw new Invalid({ email: t('You have asked for several changes today. Try again tomorrow.') });
  }

  async isAwaited(token: string): Promise<boolean> {
    return Boolean(await this.tokens.ownerOf(token, 'email'));
  }

  /** False if the link is wrong, used or expired, or the address has been taken meanwhile. */
  async confirmNewEmail(token: string): Promise<boolean> {
    const userId = await this.tokens.ownerOf(token, 'email');
    if (!userId) return false;
    return this.db.transaction(async (tx) => {
      if (!(await this.tokens.redeem(tx, token, userId, 'email'))) return false;
      const address = (await tx.findOneBy(User, { id: userId }))?.newEmail;
      return address ? this.writeEmail(tx, userId, address) : false;
    });
  }

  async changePassword(member: Member, input: z.input<typeof newPassword>, proof: Proof): Promise<void> {
    const { password } = validate(newPassword, input);
    await this.checkPassword(member, proof);
    const passwordHash = await this.passwords.hash(password);
    await this.db.transaction(async (tx) => {
      await tx.update(User, member.id, { passwordHash, newEmail: null });
      await this.tokens.revokeAll(tx, member.id, 'reset');
      await this.tokens.revokeAll(tx, member.id, 'email');
      await this.sessions.endAll(tx, member.id);
      await noteInHistory(tx, member.id, 'change password');
      await this.events.record(tx, passwordChanged, { userId: member.id });
    });
  }
}

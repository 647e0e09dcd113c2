import { Injectable } from '@nestjs/common';
import { IsNull, Not } from 'typeorm';
import { z } from 'zod';
import { SiteSettings } from '#archive/settings';
import { Passwords, email } from '#platform/credentials';
import { Database, type Transaction, isDuplicate, sql } from '#platform/database';
import { Events } from '#platform/events';
import { t } from '#platform/i18n';
import { Invalid, type Verdict, allow, deny, enforce, validate } from '#platform/rules';
import { newPassword, password, username } from './account-fields.js';
import { AccountMailRequests } from './account-mail-requests.js';
import { AccountTokens } from './account-tokens.js';
import type { Member } from './member.js';
import { Pseud } from './pseud.entity.js';
import type { Role } from './roles.js';
import { User } from './user.entity.js';
import { accountActivated, activationRequested, signUpRepeated } from './user.events.js';

const confirmation = z.boolean().refine(Boolean, { error: () => t('Tick this box to sign up.') });
const accountSchema = z.object({ username, email, password });
const signUpSchema = newPassword.safeExtend({
  username,
  email,
  isOldEnough: confirmation,
  acceptsTerms: confirmation,
  acceptsProcessing: confirmation,
});

type NewUser = Pick<User, 'username' | 'email' | 'passwordHash' | 'activatedAt'>;

@Injectable()
export class Registration {
  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly mailRequests: AccountMailRequests,
    private readonly passwords: Passwords,
    private readonly settings: SiteSettings,
    private readonly tokens: AccountTokens,
  ) {}

  async canSignUp(): Promise<Verdict> {
    return (await this.settings.read()).signUpsOpen
      ? allow
      : deny(t('This archive is not taking new accounts just now.'));
  }

  /** It ends alike whether or not the address has an account. Only the mail, which its owner reads, differs. */
  async signUp(input: z.input<typeof signUpSchema>): Promise<void> {
    enforce(await this.canSignUp());
    const account = await this.prepare(validate(signUpSchema, input));
    const created = await this.insert({ ...account, activatedAt: null }, (tx, userId) =>
      this.events.record(tx, activationRequested, { userId }),
    );
    if (created) return;

    const owner = await this.db.read.findOneBy(User, { email: account.email });
    await this.refuseTakenName(account.username, owner?.activatedAt === null ? owner.id : 0);
    if (!owner) throw new Invalid({ username: t('That name is taken.') });
    if (owner.activatedAt) {
      await this.mailRequests.request(owner.id, 'sign-up', signUpRepeated);
      return;
    }
    await this.mailRequests.request(owner.id, 'sign-up', activationRequested, (tx) =>
      this.replaceUnactivated(tx, owner.id, account),
    );
  }

  /** False if the link is wrong, used or expired. */
  async activate(token: string): Promise<boolean> {
    const userId = await this.tokens.ownerOf(token, 'activation');
    if (!userId) return false;
    await this.db.transaction(async (tx) => {
      await this.tokens.redeem(tx, token, userId, 'activation');
      await sql`UPDATE users SET activatedAt = COALESCE(activatedAt, NOW()) WHERE id = ${userId}`.run(tx);
      await this.events.record(tx, accountActivated, { userId });
    });
    return true;
  }

  /** For whoever runs the site: no mail is sent. */
  async createActivated(input: z.input<typeof accountSchema>, roles: Role[] = []): Promise<Member> {
    const account = await this.prepare(validate(accountSchema, input));
    const created = await this.insert({ ...account, activatedAt: new Date() }, async (tx, userId) => {
      for (const role of new Set(roles))
        await sql`INSERT INTO user_roles (userId, role) VALUES (${userId}, ${role})`.run(tx);
      await this.events.record(tx, accountActivated, { userId });
    });
    if (created) return created;
    await this.refuseTakenName(account.username);
    throw new Invalid({ email: t('That email address already has an account.') });
  }

  /** Whoever signed up last chooses the name and password, so nobody can claim an address ahead of its owner. */
  private async replaceUnactivated(
    tx: Transaction,
    userId: number,
    { username, passwordHash }: Omit<NewUser, 'activatedAt'>,
  ): Promise<void> {
    const { affected } = await tx.update(
      User,
      { id: userId, activatedAt: IsNull() },
      { username, passwordHash, createdAt: new Date() },
    );
    if (!affected) return;
    await tx.update(Pseud, { userId }, { name: username });
    await this.tokens.revokeAll(tx, userId, 'activation');
  }

  private async refuseTakenName(username: string, exceptUserId = 0): Promise<void> {
    if (await this.db.read.existsBy(User, { username, id: Not(exceptUserId) }))
      throw new Invalid({ username: t('That name is taken.') });
  }

  private async prepare(account: z.output<typeof accountSchema>): Promise<Omit<NewUser, 'activatedAt'>> {
    return {
      username: account.username,
      email: account.email,
      passwordHash: await this.passwords.hash(account.password),
    };
  }

  /** Null if the name or the email address is taken. */
  private async insert(
    account: NewUser,
    finish: (tx: Transaction, userId: number) => Promise<void>,
  ): Promise<Member | null> {
    try {
      return await this.db.transaction(async (tx) => {
        const { id } = await tx.save(tx.create(User, account));
        await tx.insert(Pseud, { userId: id, name: account.username, isDefault: true });
        await finish(tx, id);
        return { id, username: account.username };
      });
    } catch (error) {
      if (isDuplicate(error)) return null;
      throw error;
    }
  }
}

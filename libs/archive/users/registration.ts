import { Injectable } from '@nestjs/common';
import { IsNull, Not } from 'typeorm';
import { z } from 'zod';
import { SiteSettings } from '#archive/settings';
import { Passwords, email } from '#platform/credentials';
import { Database, type Transaction, isDuplicate, sql } from '#platform/database';
import { Events } from '#platform/events';
import { currentLanguage, isSiteLanguage, t } from '#platform/i18n';
import { Denied, Invalid, validate } from '#platform/rules';
import { newPassword, password, username } from './account-fields.js';
import { activateAccount } from './account-history.js';
import { AccountMailRequests } from './account-mail-requests.js';
import { AccountTokens } from './account-tokens.js';
import { InvitationLinks } from './invitation-links.js';
import type { Member } from './member.js';
import { Preferences } from './preferences.js';
import { Pseud } from './pseud.entity.js';
import type { Role } from './roles.js';
import { barOn, isBlockedEmail } from './standing.js';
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
    private readonly invitations: InvitationLinks,
    private readonly mailRequests: AccountMailRequests,
    private readonly passwords: Passwords,
    private readonly preferences: Preferences,
    private readonly settings: SiteSettings,
    private readonly tokens: AccountTokens,
  ) {}

  /** Refuses if nobody can sign up. */
  async needsInvitation(): Promise<boolean> {
    const { signUpsOpen, invitationRequired } = await this.settings.read();
    if (!signUpsOpen) throw new Denied(t('This archive is not taking new accounts just now.'));
    return invitationRequired;
  }

  /** It ends alike whether or not the address has an account. Only the mail, which its owner reads, differs. */
  async signUp(input: z.input<typeof signUpSchema> & { invitation?: string }): Promise<void> {
    const invitation = (await this.needsInvitation())
      ? await this.invitations.findUnused(input.invitation ?? '')
      : await this.invitations.findUnused(input.invitation ?? '').catch(() => null);
    const account = await this.prepare(validate(signUpSchema, input));
    if (await isBlockedEmail(this.db.read, account.email))
      throw new Invalid({ email: t('That address cannot be used here.') });
    // Saying that it belongs to a banned account would say that it belongs to an account.
    if ((await barOn(this.db.read, account.email)) === 'banned') {
      await this.refuseTakenName(account.username);
      return this.useUp(invitation);
    }

    const created = await this.insert({ ...account, activatedAt: null }, async (tx, userId) => {
      if (invitation) await this.invitations.redeem(tx, invitation.id, userId);
      // So that the mail comes in the language of the form.
      if (!isSiteLanguage()) await this.preferences.write(tx, userId, { language: currentLanguage() });
      await this.events.record(tx, activationRequested, { userId });
    });
    if (created) return;

    const owner = await this.db.read.findOneBy(User, { email: account.email });
    await this.refuseTakenName(account.username, owner?.activatedAt === null ? owner.id : 0);
    if (!owner) throw new Invalid({ username: t('That name is taken.') });
    if (owner.activatedAt) {
      await this.useUp(invitation);
      await this.mailRequests.request(owner.id, 'sign-up', signUpRepeated);
      return;
    }
    await this.mailRequests.request(owner.id, 'sign-up', activationRequested, async (tx) => {
      if (invitation) await this.invitations.redeem(tx, invitation.id, owner.id);
      await this.replaceUnactivated(tx, owner.id, account);
    });
  }

  /** Left unused, it would tell its giver that the address has an account. */
  private async useUp(invitation: { id: number } | null): Promise<void> {
    if (invitation) await this.db.transaction((tx) => this.invitations.redeem(tx, invitation.id, null));
  }

  /** For the invitation queue. If the address has an account, its owner is told so, and this returns true. */
  async remindOwnerOf(address: string): Promise<boolean> {
    const owner = await this.db.read.findOneBy(User, { email: address });
    if (owner)
      await this.mailRequests.request(owner.id, 'sign-up', owner.activatedAt ? signUpRepeated : activationRequested);
    return owner !== null;
  }

  /** False if the link is wrong, used or expired. */
  async activate(token: string): Promise<boolean> {
    const userId = await this.tokens.ownerOf(token, 'activation');
    if (!userId) return false;
    await this.db.transaction(async (tx) => {
      await this.tokens.redeem(tx, token, userId, 'activation');
      await activateAccount(tx, userId);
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

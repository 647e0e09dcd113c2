import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { type ActivityKind, ActivityLog, type Admin, demand, may, type Permission } from '#archive/admins';
import { Skins } from '#archive/skins';
import {
  AccountChanges,
  MemberTwoSteps,
  ROLES,
  ROLES_WITHOUT_RESETS,
  type Role,
  Sessions,
  accountActivated,
  activateAccount,
  activationRequested,
  lockAccount,
  namesChanged,
  noteInHistory,
  passwordResetRequested,
  usernameIn,
} from '#archive/users';
import { email } from '#platform/credentials';
import { Database, type Transaction, sql } from '#platform/database';
import { Events } from '#platform/events';
import { t } from '#platform/i18n';
import { Outbox } from '#platform/mail';
import { Denied, Invalid, validate } from '#platform/rules';
import { type Account, memberToActOn } from './account-lookup.js';
import { emailReplacedMail } from './moderation.mail.js';

export const ROLE_NEEDS: Record<Role, Permission> = {
  tag_wrangler: 'appoint wranglers',
  archivist: 'appoint archivists',
  opendoors: 'appoint archivists',
  no_resets: 'stop password resets',
  protected_user: 'protect members',
  official: 'make accounts official',
};

export const REMEDIES = ['activate', 'send_activation', 'send_reset', 'log_out', 'end_two_steps', 'refresh'] as const;
export type Remedy = (typeof REMEDIES)[number];

export function remediesFor(admin: Admin, { activatedAt, hasTotp, roles }: Account): Remedy[] {
  if (!activatedAt) return ['activate', 'send_activation'];
  const takesResets = !ROLES_WITHOUT_RESETS.some((role) => roles?.split(' ').includes(role));
  return [
    ...(takesResets ? ['send_reset' as const] : []),
    'log_out',
    ...(hasTotp && may(admin, 'look after accounts') ? ['end_two_steps' as const] : []),
    'refresh',
  ];
}

/** What admins do for a member. */
@Injectable()
export class AccountCare {
  constructor(
    private readonly accounts: AccountChanges,
    private readonly activities: ActivityLog,
    private readonly db: Database,
    private readonly events: Events,
    private readonly outbox: Outbox,
    private readonly sessions: Sessions,
    private readonly skins: Skins,
    private readonly twoSteps: MemberTwoSteps,
  ) {}

  remedy(admin: Admin, userId: number, remedy: Remedy): Promise<void> {
    return this.change(admin, 'find and troubleshoot members', userId, async (tx, account) => {
      if (!remediesFor(admin, account).includes(remedy))
        throw new Denied(t('That does not apply to this account as it is now.'));
      if (remedy === 'activate') await activateAccount(tx, userId, admin);
      if (remedy === 'log_out') await this.sessions.endAll(tx, userId);
      else if (remedy === 'end_two_steps') await this.twoSteps.reset(tx, account, admin);
      else {
        const event = {
          activate: accountActivated,
          send_activation: activationRequested,
          send_reset: passwordResetRequested,
          refresh: namesChanged,
        }[remedy];
        await this.events.record(tx, event, { userId });
      }
      return { action: `${remedy.replaceAll('_', ' ')} (account)` as ActivityKind };
    });
  }

  /** A role that is left out, or that stays as it is, needs no permission. */
  async setRoles(admin: Admin, userId: number, wanted: Partial<Record<Role, boolean>>): Promise<void> {
    await this.db.transaction(async (tx) => {
      await lockAccount(tx, { id: userId, username: '' });
      const { username, roles } = await memberToActOn(tx, userId);
      const held = roles?.split(' ') ?? [];
      for (const role of ROLES.filter((one) => wanted[one] === !held.includes(one))) {
        demand(admin, ROLE_NEEDS[role]);
        const action = wanted[role] ? 'give role' : 'take role';
        if (wanted[role]) await sql`INSERT INTO user_roles (userId, role) VALUES (${userId}, ${role})`.run(tx);
        else await sql`DELETE FROM user_roles WHERE userId = ${userId} AND role = ${role}`.run(tx);
        if (role === 'tag_wrangler') await sql`DELETE FROM wrangling_assignments WHERE userId = ${userId}`.run(tx);
        if (wanted[role] && ROLES_WITHOUT_RESETS.includes(role))
          await sql`DELETE FROM account_tokens WHERE userId = ${userId} AND purpose = 'reset'`.run(tx);
        await noteInHistory(tx, userId, action, { admin, detail: role });
        await this.activities.record(tx, admin, { action, target: `user ${userId}`, summary: `${username}: ${role}` });
      }
    });
  }

  async setEmail(admin: Admin, userId: number, input: { email: string }): Promise<void> {
    const address = validate(z.object({ email }), input).email;
    await this.change(admin, 'look after accounts', userId, async (tx, account) => {
      if (address === account.email) throw new Invalid({ email: t('That is their address already.') });
      if (!(await this.accounts.writeEmail(tx, userId, address, admin)))
        throw new Invalid({ email: t('That email address already has an account.') });
      const [historyId] =
        await sql`SELECT id FROM account_history WHERE userId = ${userId} ORDER BY createdAt DESC, id DESC LIMIT 1`.ids(
          tx,
        );
      const mails = (['old', 'new'] as const).map((to) => ({
        key: `${historyId}-${to}`,
        payload: { historyId: historyId!, to },
      }));
      await this.outbox.promise(tx, emailReplacedMail, mails);
      return { action: 'change email' };
    });
  }

  /** The member who may decide about the account if its owner dies. With both fields blank, there is none. */
  setNextOfKin(admin: Admin, userId: number, input: { kin: string; email: string }): Promise<void> {
    return this.change(admin, 'look after accounts', userId, async (tx) => {
      await sql`DELETE FROM next_of_kin WHERE userId = ${userId}`.run(tx);
      const name = usernameIn(input.kin);
      if (input.kin.trim() || input.email.trim()) {
        const [kinId] =
          await sql`SELECT id FROM users WHERE username = ${name} AND id <> ${userId} AND departure IS NULL`.ids(tx);
        if (!kinId) throw new Invalid({ kin: t('Give the username of another member.') });
        await sql`INSERT INTO next_of_kin (userId, kinUserId, email) VALUES (${[userId, kinId, validate(z.object({ email }), input).email]})`.run(
          tx,
        );
      }
      await noteInHistory(tx, userId, 'set next of kin', { admin, detail: name });
      return { action: 'set next of kin' };
    });
  }

  /** For a member whose skin has made the site unusable. */
  setSkin(admin: Admin, userId: number, skinId: number | null): Promise<void> {
    return this.change(admin, 'change members’ skins', userId, async (tx, account) => {
      await this.skins.dress(tx, account, skinId);
      return { action: 'change site skin' };
    });
  }

  private change(
    admin: Admin,
    needs: Permission,
    userId: number,
    write: (tx: Transaction, account: Account) => Promise<{ action: ActivityKind }>,
  ): Promise<void> {
    demand(admin, needs);
    return this.db.transaction(async (tx) => {
      await lockAccount(tx, { id: userId, username: '' });
      const account = await memberToActOn(tx, userId);
      await this.activities.record(tx, admin, {
        ...(await write(tx, account)),
        target: `user ${userId}`,
        summary: account.username,
      });
    });
  }
}

import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Passwords, Signatures, email, newPasswordOf, passwordOf } from '#platform/credentials';
import { Database, type Transaction, isDuplicate, sql } from '#platform/database';
import { Events, defineEvent } from '#platform/events';
import { t } from '#platform/i18n';
import { Denied, Invalid, validate } from '#platform/rules';
import { ActivityLog } from './activity-log.js';
import { AdminTokens } from './admin-tokens.js';
import { type Admin, type AdminRole, type Permission, demand, may, rolesFrom } from './permissions.js';
import { TwoStepLogin } from './two-step-login.js';

export const MIN_ADMIN_PASSWORD_LENGTH = 10;
const MINUTES_BETWEEN_LINKS = 10;
const FIRST_LINK_LASTS = 86_400_000;

export const adminLinkRequested = defineEvent<{ adminId: number }>('admin.linkRequested');

const accountSchema = z.object({
  name: z
    .string()
    .trim()
    .regex(/^[\w-]{3,40}$/, { error: () => t('Use 3 to 40 unaccented letters, digits, hyphens and underscores.') }),
  email,
  password: passwordOf(MIN_ADMIN_PASSWORD_LENGTH).optional(),
});
const newPassword = newPasswordOf(MIN_ADMIN_PASSWORD_LENGTH);
const firstAccount = newPassword.safeExtend(accountSchema.omit({ password: true }).shape);

export interface AdminAccount {
  id: number;
  name: string;
  email: string;
  /** With spaces between. */
  roles: string;
  locked: boolean;
  hasTotp: boolean;
  hasPassword: number;
}

/** Admins are apart from members, and have no pseuds. Where `by` is null, the change comes from the `keepsake` command. */
@Injectable()
export class AdminAccounts {
  constructor(
    private readonly activities: ActivityLog,
    private readonly db: Database,
    private readonly events: Events,
    private readonly passwords: Passwords,
    private readonly signatures: Signatures,
    private readonly tokens: AdminTokens,
    private readonly twoSteps: TwoStepLogin,
  ) {}

  /** With no password, they are mailed a link to choose one. */
  create(input: z.input<typeof accountSchema>, roles: AdminRole[], by: Admin | null = null): Promise<void> {
    return this.insert(validate(accountSchema, input), roles, by, (tx) => takeTurn(tx, by));
  }

  /** The secret of the link that makes a site's first admin, or null if it has one. */
  async firstAdminToken(): Promise<string | null> {
    return (await this.list()).length > 0
      ? null
      : this.signatures.sign('first admin', String(Date.now() + FIRST_LINK_LASTS));
  }

  async checkFirstAdminToken(token: string, reader = this.db.read): Promise<void> {
    if (await sql`SELECT 1 FROM admins LIMIT 1`.row(reader)) throw new Denied(t('This site has an admin already.'));
    if (Number(this.signatures.verify('first admin', token.trim())) < Date.now())
      throw new Denied(
        t('That link is not whole, or is more than a day old. Starting the site again prints a new one.'),
      );
  }

  async createFirst(token: string, input: z.input<typeof firstAccount>): Promise<void> {
    await this.checkFirstAdminToken(token);
    await this.insert(validate(firstAccount, input), ['superadmin'], null, async (tx) => {
      await takeTurn(tx, null);
      await this.checkFirstAdminToken(token, tx);
    });
  }

  list(): Promise<AdminAccount[]> {
    return sql`SELECT id, name, email, roles, locked, hasTotp, passwordHash IS NOT NULL AS hasPassword FROM admins ORDER BY name`.rows(
      this.db.read,
    );
  }

  async allowedTo(permission: Permission): Promise<AdminAccount[]> {
    return (await this.list()).filter(({ locked, roles }) => !locked && may({ roles: rolesFrom(roles) }, permission));
  }

  setRoles(name: string, roles: AdminRole[], by: Admin | null = null): Promise<void> {
    return this.change(name, by, async (tx, id) => {
      if (id === by?.adminId && !roles.includes('superadmin'))
        throw new Invalid({
          roles: t('Only another superadmin can take that role from you, so that one always remains.'),
        });
      await sql`UPDATE admins SET roles = ${textOf(roles)} WHERE id = ${id}`.run(tx);
      await this.activities.record(tx, by, { action: 'set admin roles', target: name, summary: textOf(roles) });
    });
  }

  setLocked(name: string, locked: boolean, by: Admin | null = null): Promise<void> {
    return this.change(name, by, async (tx, id) => {
      if (id === by?.adminId) throw new Denied(t('You cannot lock your own account.'));
      await sql`UPDATE admins SET locked = ${locked} WHERE id = ${id}`.run(tx);
      if (locked) await this.tokens.revokeAll(tx, id);
      await this.activities.record(tx, by, { action: locked ? 'lock admin' : 'unlock admin', target: name });
    });
  }

  /** For an admin who has lost both their app and their backup codes. It is not offered in the console. */
  resetTwoSteps(name: string): Promise<void> {
    return this.change(name, null, (tx, adminId) => this.twoSteps.reset(tx, { adminId, name }));
  }

  /** It ends alike whether or not a mail is sent. */
  async requestLink(input: { email: string }): Promise<void> {
    const address = validate(z.object({ email }), input).email;
    await this.db.transaction(async (tx) => {
      const admin = await sql`
        SELECT id FROM admins WHERE email = ${address} AND NOT locked
          AND (linkRequestedAt IS NULL OR linkRequestedAt < NOW() - INTERVAL ${MINUTES_BETWEEN_LINKS} MINUTE) FOR UPDATE
      `.row<{ id: number }>(tx);
      if (!admin) return;
      await sql`UPDATE admins SET linkRequestedAt = NOW() WHERE id = ${admin.id}`.run(tx);
      await this.events.record(tx, adminLinkRequested, { adminId: admin.id });
    });
  }

  /** Also ends every login. False if the link is wrong, used or expired. */
  async setPassword(token: string, input: z.input<typeof newPassword>): Promise<boolean> {
    const admin = await this.tokens.holderOf(token, 'password');
    if (!admin) return false;
    const passwordHash = await this.passwords.hash(validate(newPassword, input).password);
    return this.db.transaction(async (tx) => {
      if (!(await this.tokens.revoke(tx, token))) return false;
      await sql`UPDATE admins SET passwordHash = ${passwordHash} WHERE id = ${admin.adminId}`.run(tx);
      await this.tokens.revokeAll(tx, admin.adminId);
      await this.activities.record(tx, admin, { action: 'set password', target: admin.name });
      return true;
    });
  }

  private async insert(
    { name, email: address, password }: z.output<typeof accountSchema>,
    roles: AdminRole[],
    by: Admin | null,
    check: (tx: Transaction) => Promise<void>,
  ): Promise<void> {
    const row = [name, address, password ? await this.passwords.hash(password) : null, textOf(roles)];
    try {
      await this.db.transaction(async (tx) => {
        await check(tx);
        const [adminId] =
          await sql`INSERT INTO admins (name, email, passwordHash, roles) VALUES (${row}) RETURNING id`.ids(tx);
        await this.activities.record(tx, by, { action: 'create admin', target: name, summary: textOf(roles) });
        if (!password) await this.events.record(tx, adminLinkRequested, { adminId: adminId! });
      });
    } catch (error) {
      throw isDuplicate(error) ? new Invalid({ name: t('An admin has that name or email address already.') }) : error;
    }
  }

  private change(name: string, by: Admin | null, write: (tx: Transaction, id: number) => Promise<void>): Promise<void> {
    return this.db.transaction(async (tx) => {
      await takeTurn(tx, by);
      const [id] = await sql`SELECT id FROM admins WHERE name = ${name}`.ids(tx);
      if (!id) throw new Invalid({ name: t('There is no admin with that name.') });
      await write(tx, id);
    });
  }
}

/** One change at a time, or two superadmins could lock each other out, and one link could make two first admins. */
async function takeTurn(tx: Transaction, by: Admin | null): Promise<void> {
  await sql`INSERT INTO rounds (name) VALUES ('admins') ON DUPLICATE KEY UPDATE begunAt = NOW(3)`.run(tx);
  if (!by) return;
  const now = await sql`SELECT roles FROM admins WHERE id = ${by.adminId} AND NOT locked`.row<{ roles: string }>(tx);
  demand({ ...by, roles: rolesFrom(now?.roles ?? '') }, 'manage admins');
}

function textOf(roles: AdminRole[]): string {
  return [...new Set(roles)].join(' ');
}

import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Passwords, email, newPasswordOf, passwordOf } from '#platform/credentials';
import { Database, type Transaction, isDuplicate, sql } from '#platform/database';
import { Events, defineEvent } from '#platform/events';
import { t } from '#platform/i18n';
import { Invalid, validate } from '#platform/rules';
import { ActivityLog } from './activity-log.js';
import { AdminTokens } from './admin-tokens.js';
import type { AdminRole } from './permissions.js';

export const MIN_ADMIN_PASSWORD_LENGTH = 10;
const MINUTES_BETWEEN_LINKS = 10;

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

/** Admins are apart from members: they have no pseuds, and only whoever runs the site can make one. */
@Injectable()
export class AdminAccounts {
  constructor(
    private readonly activities: ActivityLog,
    private readonly db: Database,
    private readonly events: Events,
    private readonly passwords: Passwords,
    private readonly tokens: AdminTokens,
  ) {}

  /** With no password, they are mailed a link to choose one. */
  async create(input: z.input<typeof accountSchema>, roles: AdminRole[]): Promise<void> {
    const { name, email: address, password } = validate(accountSchema, input);
    const row = [name, address, password ? await this.passwords.hash(password) : null, textOf(roles)];
    try {
      await this.db.transaction(async (tx) => {
        await sql`INSERT INTO admins (name, email, passwordHash, roles) VALUES (${row})`.run(tx);
        await this.activities.record(tx, null, { action: 'create admin', target: name, summary: textOf(roles) });
        if (!password) await this.events.record(tx, adminLinkRequested, { adminId: await idOf(tx, name) });
      });
    } catch (error) {
      throw isDuplicate(error) ? new Invalid({ name: t('An admin has that name or email address already.') }) : error;
    }
  }

  list(): Promise<{ name: string; email: string; roles: string; locked: boolean }[]> {
    return sql`SELECT name, email, roles, locked FROM admins ORDER BY name`.rows(this.db.read);
  }

  setRoles(name: string, roles: AdminRole[]): Promise<void> {
    return this.db.transaction(async (tx) => {
      await sql`UPDATE admins SET roles = ${textOf(roles)} WHERE id = ${await idOf(tx, name)}`.run(tx);
      await this.activities.record(tx, null, { action: 'set admin roles', target: name, summary: textOf(roles) });
    });
  }

  setLocked(name: string, locked: boolean): Promise<void> {
    return this.db.transaction(async (tx) => {
      const id = await idOf(tx, name);
      await sql`UPDATE admins SET locked = ${locked} WHERE id = ${id}`.run(tx);
      if (locked) await this.tokens.revokeAll(tx, id);
      await this.activities.record(tx, null, {
        action: locked ? 'lock admin' : 'unlock admin',
        target: name,
        summary: '',
      });
    });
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
      await this.activities.record(tx, admin, { action: 'set password', target: admin.name, summary: '' });
      return true;
    });
  }
}

async function idOf(tx: Transaction, name: string): Promise<number> {
  const admin = await sql`SELECT id FROM admins WHERE name = ${name}`.row<{ id: number }>(tx);
  if (!admin) throw new Invalid({ name: t('There is no admin with that name.') });
  return admin.id;
}

function textOf(roles: AdminRole[]): string {
  return [...new Set(roles)].join(' ');
}

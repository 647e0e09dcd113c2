import { Injectable } from '@nestjs/common';
import { MAX_PASSWORD_LENGTH, Passwords, hashOf } from '#platform/credentials';
import { type Transaction, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { RequestLimits } from '#platform/limits';
import { Invalid } from '#platform/rules';
import { ActivityLog } from './activity-log.js';
import type { Admin } from './permissions.js';
import { ATTEMPTS, type Proof, type TwoStepAction, TwoSteps } from './two-steps.js';

/** Each admin manages their own. */
@Injectable()
export class TwoStepLogin extends TwoSteps<Admin> {
  protected readonly tables = { accounts: sql`admins`, codes: sql`admin_backup_codes`, owner: sql`adminId` };

  constructor(
    private readonly activities: ActivityLog,
    private readonly limits: RequestLimits,
    private readonly passwords: Passwords,
  ) {
    super();
  }

  /** For an operator, when the admin has lost both the app and the codes. */
  async reset(tx: Transaction, admin: Pick<Admin, 'adminId' | 'name'>): Promise<void> {
    await this.erase(tx, admin as Admin);
    await this.activities.record(tx, null, { action: 'turn off two-step login', target: admin.name });
  }

  protected accountOf({ adminId, name }: Admin): { id: number; name: string } {
    return { id: adminId, name };
  }

  protected async checkPassword({ adminId }: Admin, { currentPassword }: Proof): Promise<void> {
    await this.limits.consume(`admin password of ${adminId}`, ATTEMPTS);
    const row = await sql`SELECT passwordHash FROM admins WHERE id = ${adminId}`.row<{ passwordHash: string }>(
      this.db.read,
    );
    if (!(await this.passwords.matches(currentPassword.slice(0, MAX_PASSWORD_LENGTH * 4), row?.passwordHash)))
      throw new Invalid({ currentPassword: t('That is not your password.') });
  }

  protected endLoginsBut(tx: Transaction, { adminId }: Admin, session: string): Promise<unknown> {
    return sql`DELETE FROM admin_tokens WHERE adminId = ${adminId} AND tokenHash <> ${hashOf(session)}`.run(tx);
  }

  protected record(tx: Transaction, admin: Admin, action: TwoStepAction): Promise<unknown> {
    return this.activities.record(tx, admin, { action, target: admin.name });
  }
}

import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Secret, TOTP } from 'otpauth';
import { Site } from '#platform/config';
import { MAX_PASSWORD_LENGTH, Passwords, Signatures, hashOf, newToken } from '#platform/credentials';
import { Database, type Reader, type Transaction, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { RequestLimits } from '#platform/limits';
import { Denied, Invalid, NotFound } from '#platform/rules';
import { ActivityLog } from './activity-log.js';
import type { Admin } from './permissions.js';

export const ATTEMPTS = { requests: 10, seconds: 300 };
const BACKUP_CODES = 10;

interface Enrolment {
  totpSeed: string | null;
  hasTotp: boolean;
  /** The last half minute whose code has been used. */
  totpStep: number;
}

/** Codes from an authenticator app (RFC 6238), and backup codes for when it is lost. Each admin manages their own. */
@Injectable()
export class TwoStepLogin {
  constructor(
    private readonly activities: ActivityLog,
    private readonly db: Database,
    private readonly limits: RequestLimits,
    private readonly passwords: Passwords,
    private readonly signatures: Signatures,
    private readonly site: Site,
  ) {}

  async stateOf(admin: Admin): Promise<{ isOn: boolean; codesLeft: number }> {
    const codes = await sql`SELECT 1 FROM admin_backup_codes WHERE adminId = ${admin.adminId}`.rows(this.db.read);
    return { isOn: (await enrolmentOf(this.db.read, admin)).hasTotp, codesLeft: codes.length };
  }

  /** Returns a pass for the next two steps, which shows that the password was given. */
  async begin(admin: Admin, password: string): Promise<string> {
    await this.checkPassword(admin, password);
    const seed = newToken();
    if (
      !(await this.db.transaction((tx) =>
        sql`UPDATE admins SET totpSeed = ${seed} WHERE id = ${admin.adminId} AND NOT hasTotp`.run(tx),
      ))
    )
      throw new Denied(t('Two-step login is on already.'));
    return this.passFor(seed);
  }

  /** What the app is to be given. */
  async secretFor(admin: Admin, pass: string, reader = this.db.read): Promise<{ key: string; uri: string }> {
    const { totpSeed, hasTotp } = await enrolmentOf(reader, admin);
    if (!totpSeed || hasTotp || !hashOf(pass).equals(hashOf(this.passFor(totpSeed)))) throw new NotFound();
    const totp = this.totpOf(admin, totpSeed);
    return { key: totp.secret.base32, uri: totp.toString() };
  }

  /** Returns the backup codes, and ends every login but `session`. */
  async enable(admin: Admin, pass: string, code: string, session: string): Promise<string[]> {
    return this.db.transaction(async (tx) => {
      await this.spend(tx, admin, code);
      await this.secretFor(admin, pass, tx);
      await sql`UPDATE admins SET hasTotp = TRUE WHERE id = ${admin.adminId}`.run(tx);
      await sql`DELETE FROM admin_tokens WHERE adminId = ${admin.adminId} AND tokenHash <> ${hashOf(session)}`.run(tx);
      return this.replaceCodes(tx, admin, 'turn on two-step login');
    });
  }

  async newBackupCodes(admin: Admin, password: string): Promise<string[]> {
    await this.checkPassword(admin, password);
    return this.db.transaction(async (tx) => {
      if (!(await enrolmentOf(tx, admin)).hasTotp) throw new Denied(t('Two-step login is off.'));
      return this.replaceCodes(tx, admin, 'replace backup codes');
    });
  }

  async disable(admin: Admin, password: string): Promise<void> {
    await this.checkPassword(admin, password);
    await this.db.transaction((tx) => this.erase(tx, admin, admin));
  }

  async erase(tx: Transaction, by: Admin | null, { adminId, name }: Pick<Admin, 'adminId' | 'name'>): Promise<void> {
    await sql`UPDATE admins SET totpSeed = NULL, hasTotp = FALSE, totpStep = 0 WHERE id = ${adminId}`.run(tx);
    await sql`DELETE FROM admin_backup_codes WHERE adminId = ${adminId}`.run(tx);
    await this.activities.record(tx, by, { action: 'turn off two-step login', target: name });
  }

  /** Uses up a code of either kind, or refuses it. The app's clock may be half a minute out. */
  async spend(tx: Transaction, admin: Admin, typed: string): Promise<void> {
    await sql`SELECT 1 FROM admins WHERE id = ${admin.adminId} FOR UPDATE`.row(tx);
    const { totpSeed, totpStep } = await enrolmentOf(tx, admin);
    const [token, timestamp] = [typed.normalize('NFKC').replace(/[\s-]/g, '').toLowerCase(), Date.now()];
    const totp = totpSeed && /^\d{6}$/.test(token) ? this.totpOf(admin, totpSeed) : null;
    const drift = totp?.validate({ token, timestamp, window: 1 }) ?? null;
    if (totp && drift !== null) {
      const step = totp.counter({ timestamp }) + drift;
      if (step <= totpStep)
        throw new Invalid({ code: t('That code has been used. Wait for the app to show the next.') });
      await sql`UPDATE admins SET totpStep = ${step} WHERE id = ${admin.adminId}`.run(tx);
    } else if (
      await sql`DELETE FROM admin_backup_codes WHERE adminId = ${admin.adminId} AND codeHash = ${hashOf(token)}`.run(tx)
    ) {
      await this.activities.record(tx, admin, { action: 'use a backup code', target: admin.name });
    } else {
      throw new Invalid({ code: t('That code is not right. If it came from an app, check the time on its device.') });
    }
  }

  private async replaceCodes(tx: Transaction, admin: Admin, action: string): Promise<string[]> {
    const codes = Array.from({ length: BACKUP_CODES }, () => randomBytes(8).toString('hex'));
    await sql`DELETE FROM admin_backup_codes WHERE adminId = ${admin.adminId}`.run(tx);
    await sql`INSERT INTO admin_backup_codes (codeHash, adminId) VALUES ${codes.map((code) => [hashOf(code), admin.adminId])}`.run(
      tx,
    );
    await this.activities.record(tx, admin, { action, target: admin.name });
    return codes;
  }

  private async checkPassword({ adminId }: Admin, password: string): Promise<void> {
    await this.limits.consume(`admin password of ${adminId}`, ATTEMPTS);
    const row = await sql`SELECT passwordHash FROM admins WHERE id = ${adminId}`.row<{ passwordHash: string }>(
      this.db.read,
    );
    if (!(await this.passwords.matches(password.slice(0, MAX_PASSWORD_LENGTH * 4), row?.passwordHash)))
      throw new Invalid({ password: t('That is not your password.') });
  }

  /** The secret needs the site's signing key as well, so a copy of the database does not give it away. */
  private totpOf({ name }: Admin, seed: string): TOTP {
    const secret = Secret.fromHex(this.signatures.markOf('totp', seed).toString('hex', 0, 20));
    return new TOTP({ issuer: this.site.name.replaceAll(':', ''), label: name, secret });
  }

  private passFor(seed: string): string {
    return this.signatures.markOf('totp pass', seed).toString('hex', 0, 16);
  }
}

async function enrolmentOf(reader: Reader, { adminId }: Admin): Promise<Enrolment> {
  return (await sql`SELECT totpSeed, hasTotp, totpStep FROM admins WHERE id = ${adminId}`.row<Enrolment>(reader))!;
}

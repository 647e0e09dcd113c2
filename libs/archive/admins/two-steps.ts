import { randomBytes } from 'node:crypto';
import { Inject } from '@nestjs/common';
import { Secret, TOTP } from 'otpauth';
import { Site } from '#platform/config';
import { Signatures, hashOf, newToken } from '#platform/credentials';
import { Database, type Reader, type Sql, type Transaction, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { Denied, Invalid, NotFound } from '#platform/rules';

export const ATTEMPTS = { requests: 10, seconds: 300 };
/** Or someone who has the password would guess a code within months. */
export const CODES_A_DAY = { requests: 40, seconds: 86_400 };
const BACKUP_CODES = 10;

/** The present password, and where it was typed. */
export interface Proof {
  currentPassword: string;
  clientAddress: string;
}

export type TwoStepAction =
  'turn on two-step login' | 'turn off two-step login' | 'replace backup codes' | 'use a backup code';

interface Enrolment {
  totpSeed: string | null;
  hasTotp: boolean;
  /** The last half minute whose code has been used. */
  totpStep: number;
}

/** Codes from an authenticator app (RFC 6238), and backup codes for when it is lost, for either kind of account. */
export abstract class TwoSteps<Holder> {
  @Inject() protected readonly db!: Database;
  @Inject() protected readonly signatures!: Signatures;
  @Inject() private readonly site!: Site;

  /** `owner` is the column of `codes` that names the account. */
  protected abstract readonly tables: { accounts: Sql; codes: Sql; owner: Sql };
  protected abstract accountOf(holder: Holder): { id: number; name: string };
  protected abstract checkPassword(holder: Holder, proof: Proof): Promise<unknown>;
  protected abstract endLoginsBut(tx: Transaction, holder: Holder, session: string): Promise<unknown>;
  protected abstract record(tx: Transaction, holder: Holder, action: TwoStepAction): Promise<unknown>;

  async stateOf(holder: Holder): Promise<{ isOn: boolean; codesLeft: number }> {
    const codes = await sql`SELECT 1 FROM ${this.codesOf(holder)}`.rows(this.db.read);
    return { isOn: (await this.enrolmentOf(this.db.read, holder)).hasTotp, codesLeft: codes.length };
  }

  /** Returns a pass for the next two steps, which shows that the password was given. */
  async begin(holder: Holder, proof: Proof): Promise<string> {
    await this.checkPassword(holder, proof);
    const seed = newToken();
    const seeding = sql`${this.updating(holder, sql`totpSeed = ${seed}`)} AND NOT hasTotp`;
    if (!(await this.db.transaction((tx) => seeding.run(tx)))) throw new Denied(t('Two-step login is on already.'));
    return this.passFor(seed);
  }

  /** What the app is to be given. */
  async secretFor(holder: Holder, pass: string, reader = this.db.read): Promise<{ key: string; uri: string }> {
    const { totpSeed, hasTotp } = await this.enrolmentOf(reader, holder);
    if (!totpSeed || hasTotp || !hashOf(pass).equals(hashOf(this.passFor(totpSeed)))) throw new NotFound();
    const totp = this.totpOf(holder, totpSeed);
    return { key: totp.secret.base32, uri: totp.toString() };
  }

  /** Returns the backup codes, and ends every login but `session`. */
  enable(holder: Holder, pass: string, code: string, session: string): Promise<string[]> {
    return this.db.transaction(async (tx) => {
      await this.spend(tx, holder, code);
      await this.secretFor(holder, pass, tx);
      await this.updating(holder, sql`hasTotp = TRUE`).run(tx);
      await this.endLoginsBut(tx, holder, session);
      return this.replaceCodes(tx, holder, 'turn on two-step login');
    });
  }

  async newBackupCodes(holder: Holder, proof: Proof): Promise<string[]> {
    await this.checkPassword(holder, proof);
    return this.db.transaction(async (tx) => {
      if (!(await this.enrolmentOf(tx, holder)).hasTotp) throw new Denied(t('Two-step login is off.'));
      return this.replaceCodes(tx, holder, 'replace backup codes');
    });
  }

  async disable(holder: Holder, proof: Proof): Promise<void> {
    await this.checkPassword(holder, proof);
    await this.db.transaction(async (tx) => {
      if ((await this.enrolmentOf(tx, holder)).hasTotp) await this.record(tx, holder, 'turn off two-step login');
      await this.erase(tx, holder);
    });
  }

  /** The caller records who did it. */
  async erase(tx: Transaction, holder: Holder): Promise<void> {
    await this.updating(holder, sql`totpSeed = NULL, hasTotp = FALSE, totpStep = 0`).run(tx);
    await sql`DELETE FROM ${this.codesOf(holder)}`.run(tx);
  }

  /** Uses up a code of either kind, or refuses it. The app's clock may be half a minute out. */
  async spend(tx: Transaction, holder: Holder, typed: string): Promise<void> {
    const { totpSeed, totpStep } = await this.enrolmentOf(tx, holder, sql`FOR UPDATE`);
    const [token, timestamp] = [typed.normalize('NFKC').replace(/[\s-]/g, '').toLowerCase(), Date.now()];
    const totp = totpSeed && /^\d{6}$/.test(token) ? this.totpOf(holder, totpSeed) : null;
    const drift = totp?.validate({ token, timestamp, window: 1 }) ?? null;
    if (totp && drift !== null) {
      const step = totp.counter({ timestamp }) + drift;
      if (step <= totpStep)
        throw new Invalid({ code: t('That code has been used. Wait for the app to show the next.') });
      await this.updating(holder, sql`totpStep = ${step}`).run(tx);
    } else if (await sql`DELETE FROM ${this.codesOf(holder)} AND codeHash = ${this.markOf(token)}`.run(tx)) {
      await this.record(tx, holder, 'use a backup code');
    } else {
      throw new Invalid({ code: t('That code is not right. If it came from an app, check the time on its device.') });
    }
  }

  private async replaceCodes(tx: Transaction, holder: Holder, action: TwoStepAction): Promise<string[]> {
    const codes = Array.from({ length: BACKUP_CODES }, () => randomBytes(8).toString('hex'));
    const rows = codes.map((code) => [this.markOf(code), this.accountOf(holder).id]);
    await sql`DELETE FROM ${this.codesOf(holder)}`.run(tx);
    await sql`INSERT INTO ${this.tables.codes} (codeHash, ${this.tables.owner}) VALUES ${rows}`.run(tx);
    await this.record(tx, holder, action);
    return codes;
  }

  /** The secret needs the site's signing key as well, so a copy of the database does not give it away. */
  private totpOf(holder: Holder, seed: string): TOTP {
    const secret = Secret.fromHex(this.signatures.markOf('totp', seed).toString('hex', 0, 20));
    return new TOTP({ issuer: this.site.name.replaceAll(':', ''), label: this.accountOf(holder).name, secret });
  }

  /** A code is short enough to be found from a plain hash. */
  private markOf(code: string): Buffer {
    return this.signatures.markOf('backup code', code);
  }

  private passFor(seed: string): string {
    return this.signatures.markOf('totp pass', seed).toString('hex', 0, 16);
  }

  private async enrolmentOf(reader: Reader, holder: Holder, lock = sql``): Promise<Enrolment> {
    const account = sql`${this.tables.accounts} WHERE id = ${this.accountOf(holder).id}`;
    return (await sql`SELECT totpSeed, hasTotp, totpStep FROM ${account} ${lock}`.row<Enrolment>(reader))!;
  }

  private updating(holder: Holder, changes: Sql): Sql {
    return sql`UPDATE ${this.tables.accounts} SET ${changes} WHERE id = ${this.accountOf(holder).id}`;
  }

  private codesOf(holder: Holder): Sql {
    return sql`${this.tables.codes} WHERE ${this.tables.owner} = ${this.accountOf(holder).id}`;
  }
}

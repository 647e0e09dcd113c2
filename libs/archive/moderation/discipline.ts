import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { ActivityLog, type Admin, demand } from '#archive/admins';
import { lockAccount, noteInHistory, updateBars } from '#archive/users';
import { Database, sql } from '#platform/database';
import type { BackgroundWork } from '#platform/events';
import { t } from '#platform/i18n';
import { Outbox } from '#platform/mail';
import { Invalid, required, textLines, validate, wholeNumber } from '#platform/rules';
import { memberToActOn } from './account-lookup.js';
import { standingMail } from './moderation.mail.js';

export const MEASURES = ['note', 'warn', 'suspend', 'ban', 'spam ban', 'lift'] as const;
export type Measure = (typeof MEASURES)[number];

export const MAX_NOTE_LENGTH = 10_000;
const MAX_DAYS = 3650;

/** Notes, warnings, suspensions and bans. Each enters the account's history, and all but a note are mailed to the member. */
@Injectable()
export class Discipline implements BackgroundWork {
  readonly schedules = [{ name: 'lift suspensions', everyMilliseconds: 3_600_000, run: () => this.liftExpired() }];

  constructor(
    private readonly activities: ActivityLog,
    private readonly db: Database,
    private readonly outbox: Outbox,
  ) {}

  async apply(admin: Admin, userId: number, measure: Measure, input: { note: string; days: string }): Promise<void> {
    demand(admin, measure === 'note' ? 'look after accounts' : 'warn, suspend and ban');
    const { note, days } = validate(
      z.object({ note: required(textLines(MAX_NOTE_LENGTH)), days: wholeNumber(1, MAX_DAYS) }),
      {
        note: input.note.trim() || (measure === 'spam ban' ? t('This account has been used for spam.') : ''),
        days: measure === 'suspend' ? input.days : '1',
      },
    );
    await this.db.transaction(async (tx) => {
      await lockAccount(tx, { id: userId, username: '' });
      const member = await memberToActOn(tx, userId);
      if (measure === 'lift' && !member.isRestricted)
        throw new Invalid({ note: t('This account is neither suspended nor banned.') });
      if (measure === 'suspend' && member.banned)
        throw new Invalid({ days: t('This account is banned. Lift that first.') });
      if (measure !== 'note' && measure !== 'warn') {
        const until = measure === 'suspend' ? sql`NOW() + INTERVAL ${days} DAY` : null;
        await sql`UPDATE users SET banned = ${measure.endsWith('ban')}, suspendedUntil = ${until} WHERE id = ${userId}`.run(
          tx,
        );
        await updateBars(tx, userId);
      }
      const detail = measure === 'suspend' ? String(days) : '';
      const historyId = await noteInHistory(tx, userId, measure, { admin, detail, note });
      if (measure !== 'note')
        await this.outbox.promise(tx, standingMail, [{ key: String(historyId), payload: { historyId } }]);
      await this.activities.record(tx, admin, {
        action: measure,
        target: `user ${userId}`,
        summary: `${member.username}: ${note}`,
      });
    });
  }

  async liftExpired(): Promise<void> {
    for (const userId of await sql`SELECT id FROM users WHERE suspendedUntil <= NOW()`.ids(this.db.read)) {
      await this.db.transaction(async (tx) => {
        if (
          !(await sql`UPDATE users SET suspendedUntil = NULL WHERE id = ${userId} AND suspendedUntil <= NOW()`.run(tx))
        )
          return;
        await updateBars(tx, userId);
        await noteInHistory(tx, userId, 'lift');
      });
    }
  }
}

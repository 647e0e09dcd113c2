import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { sql, type Transaction } from '#platform/database';
import { momentAt, t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import { type Challenge, type ChallengeDate, STEPS } from './challenge.js';

/** The keys are `STEP.at`, as clocks in the challenge's zone show it, and `STEP.automatic`. */
export function datesFrom(
  input: Record<string, unknown>,
  { timeZone, isOpen }: Pick<Challenge, 'timeZone' | 'isOpen'>,
  earlier: ChallengeDate[],
): ChallengeDate[] {
  const problems: Record<string, string> = {};
  const now = new Date();
  const dates = STEPS.flatMap((step) => {
    const typed = z.string().catch('').parse(input[`${step}.at`]).trim();
    const isAutomatic = input[`${step}.automatic`] === true;
    const moment = typed ? momentAt(typed, timeZone) : null;
    if (moment instanceof Date && moment.getUTCFullYear() >= 2000 && moment.getUTCFullYear() < 3000)
      return [{ step, moment, isAutomatic }];
    if (moment === 'skipped') problems[`${step}.at`] = t('The clocks skip that time in {zone}.', { zone: timeZone });
    else if (moment) problems[`${step}.at`] = t('Give a date and a time, such as 2030-03-09 17:00.');
    else if (isAutomatic) problems[`${step}.at`] = t('Give the date on which this is to happen by itself.');
    return [];
  });

  // A slip of the year must not reveal an exchange.
  for (const date of dates) {
    if (date.isAutomatic && date.moment <= now && !earlier.some((other) => isDeepStrictEqual(other, date)))
      problems[`${date.step}.at`] = t('That time has passed, so it cannot be made automatic.');
  }
  const [open, close] = (['open', 'close'] as const).map((step) => dates.find((date) => date.step === step));
  if (isOpen && open && open.moment > now)
    problems['open.at'] = t('Sign-ups are switched on, but this date is still to come.');
  if (isOpen && close && close.moment <= now)
    problems['close.at'] = t('Sign-ups are switched on, but this date has passed.');
  if ((isOpen || open?.isAutomatic) && open && close && close.moment < open.moment)
    problems['close.at'] = t('Sign-ups cannot close before they open.');
  if (Object.keys(problems).length > 0) throw new Invalid(problems);
  return dates;
}

/** A step whose date is unchanged is not carried out a second time. */
export async function saveDates(tx: Transaction, collectionId: number, dates: ChallengeDate[]): Promise<void> {
  await sql`DELETE FROM challenge_dates WHERE collectionId = ${collectionId} AND step NOT IN (${['', ...dates.map(({ step }) => step)]})`.run(
    tx,
  );
  if (dates.length === 0) return;
  await sql`
    INSERT INTO challenge_dates (collectionId, step, moment, isAutomatic) VALUES ${dates.map(({ step, moment, isAutomatic }) => [collectionId, step, moment, isAutomatic])}
    ON DUPLICATE KEY UPDATE isDone = isDone AND moment = VALUES(moment), moment = VALUES(moment), isAutomatic = VALUES(isAutomatic)`.run(
    tx,
  );
}

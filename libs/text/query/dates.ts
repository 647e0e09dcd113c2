/** From the first moment, up to but not including `before`. */
export interface Period {
  from?: Date;
  before?: Date;
}

type Unit = 'hour' | 'day' | 'week' | 'month' | 'year';

const RELATIVE = /^([<>]?) ?(\d{1,5})(?: ?[-–—] ?(\d{1,5}))? ?(hour|day|week|month|year)s?(?: ago)?$/;
const HOURS_IN = { hour: 1, day: 24, week: 168 };
const HOUR = 3_600_000;
const MAX_YEARS = 1000;
const MONTHS = 'january february march april may june july august september october november december'.split(' ');

/** `< 7 days` is newer than that, `> 8 weeks ago` older, `13-21 months` between, and `2 years ago` that calendar year. */
export function periodFrom(typed: string, now: Date): Period | null {
  const match = RELATIVE.exec(typed.normalize('NFKC').trim().toLowerCase().replace(/\s+/g, ' '));
  if (!match || (match[1] && match[3])) return null;
  const [, sign, first, second = first] = match;
  const unit = match[4] as Unit;
  const older = shifted(now, unit, -Math.max(Number(first), Number(second)));
  if (now.getUTCFullYear() - older.getUTCFullYear() > MAX_YEARS) return null;

  if (sign) return sign === '<' ? { from: older } : { before: older };
  if (match[3]) return { from: older, before: shifted(now, unit, -Math.min(Number(first), Number(second))) };
  const from = startOf(older, unit);
  return { from, before: shifted(from, unit, 1) };
}

/** `2024-03-09`, `9 March 2024` or `Mar 9, 2024`. Also `25/3/2024`, but not `3/9/2024`, which can be read two ways. */
export function calendarDayFrom(typed: string): Required<Period> | null {
  const text = typed
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(?<=\d)(?:st|nd|rd|th)\b/, '')
    .replace(/^\s*(\d{4})(\d\d)(\d\d)\s*$/, '$1-$2-$3');
  const parts = text.split(/[\s,./年月日-]+/).filter(Boolean);
  const yearIsFirst = /^\d{4}$/.test(parts[0] ?? '');
  const year = yearIsFirst ? parts.shift() : parts.pop();
  if (parts.length !== 2 || !/^[1-9]\d{3}$/.test(year!)) return null;

  const orders = yearIsFirst ? [parts] : [parts, parts.toReversed()];
  const readings = orders.flatMap(([month, day]) => dayOf(Number(year), month!, day!) ?? []);
  const [from] = readings;
  return from && new Set(readings.map(Number)).size === 1 ? { from, before: shifted(from, 'day', 1) } : null;
}

function dayOf(year: number, monthText: string, dayText: string): Date | null {
  const named = MONTHS.findIndex((name) => monthText.length >= 3 && name.startsWith(monthText));
  const month = /^\d\d?$/.test(monthText) ? Number(monthText) - 1 : named;
  const date = new Date(Date.UTC(year, month, Number(dayText)));
  return /^\d\d?$/.test(dayText) && date.getUTCMonth() === month ? date : null;
}

function shifted(moment: Date, unit: Unit, count: number): Date {
  if (unit !== 'month' && unit !== 'year') return new Date(moment.getTime() + count * HOURS_IN[unit] * HOUR);
  const result = new Date(moment);
  result.setUTCMonth(moment.getUTCMonth() + count * (unit === 'year' ? 12 : 1));
  // A month before 31 March is the last of February.
  if (result.getUTCDate() !== moment.getUTCDate()) result.setUTCDate(0);
  return result;
}

function startOf(moment: Date, unit: Unit): Date {
  const [year, month, day] = [moment.getUTCFullYear(), moment.getUTCMonth(), moment.getUTCDate()];
  const daysSinceMonday = (moment.getUTCDay() + 6) % 7;
  const starts = {
    hour: Date.UTC(year, month, day, moment.getUTCHours()),
    day: Date.UTC(year, month, day),
    week: Date.UTC(year, month, day - daysSinceMonday),
    month: Date.UTC(year, month),
    year: Date.UTC(year, 0),
  };
  return new Date(starts[unit]);
}

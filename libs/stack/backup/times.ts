import { DateTime } from 'luxon';
import { SetupProblem, duration } from '#platform/config';

const EXAMPLES = 'Write it as "2027-03-01 14:05:30", which is in UTC, as "2027-03-01 14:05+01:00", or as "20m ago".';

export function timeText(time: number): string {
  return `${new Date(time).toISOString().slice(0, 19).replace('T', ' ')} UTC`;
}

/** A moment as someone types it, to the second, since the binary log is no finer. */
export function momentIn(typed: string, now = Date.now()): number {
  const text = typed.trim().replace(/\s+/g, ' ');
  const ago = duration.safeParse(/^(.*) ago$/i.exec(text)?.[1]).data;
  const time = ago ? now - ago : dateIn(text);
  if (time > now) throw new SetupProblem(`${timeText(time)} has not come yet: it is ${timeText(now)}. ${EXAMPLES}`);
  return Math.floor(time / 1000) * 1000;
}

function dateIn(text: string): number {
  if (/^\d{1,2}[./-]\d{1,2}[./-]\d{2,4}\b/.test(text))
    throw new SetupProblem(`In "${text}" the day and the month could be either way round. ${EXAMPLES}`);
  const [, year, month, day, hour, rest, zone] =
    /^(\d{4})[./-](\d\d?)[./-](\d\d?),?[ T](\d\d?)(:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?$/i.exec(
      text,
    ) ?? [];
  const two = (figure = ''): string => figure.padStart(2, '0');
  const iso = `${year}-${two(month)}-${two(day)}T${two(hour)}${rest}${/^[+-]/.test(zone ?? '') ? zone : 'Z'}`;
  const time = [DateTime.fromISO(iso), DateTime.fromRFC2822(text)].find(({ isValid }) => isValid);
  if (!time) throw new SetupProblem(`"${text}" is not a date with a time of day. ${EXAMPLES}`);
  return time.toMillis();
}

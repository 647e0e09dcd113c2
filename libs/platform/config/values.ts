import { z } from 'zod';

// An environment variable is always text, so each kind of value can also be read from text.

export function wholeNumber(min: number, max: number): z.ZodType<number> {
  const message = `expected a whole number from ${min} to ${max}`;
  const number = z.int(message).min(min, message).max(max, message);
  return z.preprocess((value) => (typeof value === 'string' ? Number(value) : value), number);
}

export const yesOrNo = z.union([z.boolean(), z.stringbool()], 'expected true or false');

const MILLISECONDS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const DURATION = /^(\d+(?:\.\d+)?) ?(?:(ms)|(s)(?:ec(?:ond)?s?)?|(m)(?:in(?:ute)?s?)?|(h)(?:ours?)?|(d)(?:ays?)?)$/i;
const NOT_A_DURATION = 'expected a length of time with its unit, such as 250ms, 8s, 5m, 12h or 14d';

/** `8s` and the like, as milliseconds. */
export const duration = z
  .string(NOT_A_DURATION)
  .regex(DURATION, NOT_A_DURATION)
  .transform((text) => {
    const [, amount, ...units] = DURATION.exec(text) ?? [];
    return Math.round(Number(amount) * (MILLISECONDS[units.join('').toLowerCase()] ?? 0));
  })
  .refine((milliseconds) => milliseconds > 0, 'expected a length of time above zero');

/** Of an address such as `10.0.0.5:3306`. */
export function hostAndPortIn(address: string): { host: string; port: number } {
  const [host = '', port] = address.split(':');
  return { host, port: Number(port) };
}

export function bytesIn(size: string): number {
  return megabytesIn(size) * 2 ** 20;
}

/** Of a size such as `512m` or `4g`. */
export function megabytesIn(size: string): number {
  return Number.parseInt(size) * (size.endsWith('g') ? 1024 : 1);
}

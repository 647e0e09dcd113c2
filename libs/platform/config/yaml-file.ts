import { existsSync, readFileSync } from 'node:fs';
import { parseDocument } from 'yaml';
import { z } from 'zod';
import { SetupProblem } from './setup-problem.js';

/** A missing or empty file reads as no settings, and so does a key with nothing under it. */
export function readYamlFile(path: string): Record<string, unknown> {
  const document = parseDocument(existsSync(path) ? readFileSync(path, 'utf8') : '');
  const [error] = document.errors;
  if (error) throw new SetupProblem(`${path}: ${error.message.split(/:?\n/)[0]}`);
  const content: unknown = document.toJS({ reviver: (_key, value) => value ?? undefined });
  return checked(
    z.record(z.string(), z.unknown(), 'expected lines of the form "name: value"'),
    content ?? {},
    () => path,
  );
}

/** Parses configuration, or fails with one message that names the setting and where it came from. */
export function checked<T>(schema: z.ZodType<T>, input: unknown, sourceOf: (setting: string[]) => string): T {
  const result = schema.safeParse(input);
  if (result.success) return result.data;

  const issue = result.error.issues[0]!;
  const unknownKeys = issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
  const setting = [...issue.path.map(String), ...unknownKeys];
  const cause = unknownKeys.length > 0 ? 'there is no such setting' : issue.message;
  throw new SetupProblem([sourceOf(setting), setting.join('.'), cause].filter(Boolean).join(': '));
}

const MILLISECONDS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const DURATION = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|d)$/i;
const NOT_A_DURATION = 'expected a length of time with its unit, such as 250ms, 8s, 5m, 12h or 14d';

/** `8s` and the like, as milliseconds. */
export const duration = z
  .string(NOT_A_DURATION)
  .regex(DURATION, NOT_A_DURATION)
  .transform((text) => {
    const [, amount, unit = ''] = DURATION.exec(text) ?? [];
    return Math.round(Number(amount) * (MILLISECONDS[unit.toLowerCase()] ?? 0));
  })
  .refine((milliseconds) => milliseconds > 0, 'expected a length of time above zero');

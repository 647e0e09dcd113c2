import { z } from 'zod';
import { duration, wholeNumber, yesOrNo } from '#platform/config';
import { parseRange } from './addresses.js';
import { parseRule } from './url-rules.js';

export const MAX_QUEUES = 40;
export const MAX_PROCESSES = 40;
const MAX_LIST_LENGTH = 100_000;
/** nginx reads no longer a word. Each letter of a rule becomes about 13 characters. */
const MAX_PATTERN_LENGTH = 4000;
const MAX_WAIT = 60_000;

const NOT_A_NAME = 'expected a name of up to 40 lower-case letters, digits and hyphens';
const name = z.string(NOT_A_NAME).regex(/^[a-z][a-z0-9-]{0,39}$/, NOT_A_NAME);
const count = wholeNumber(1, 10_000);
const wait = duration.refine((milliseconds) => milliseconds <= MAX_WAIT, 'expected at most 60s');

/** Text that `parse` understands. */
function readBy<Value>(parse: (text: string) => Value | null, expected: string): z.ZodType<Value> {
  return z.string(expected).transform((text, context) => {
    const value = parse(text);
    if (value === null) context.addIssue({ code: 'custom', message: `${expected}, but found "${text.slice(0, 80)}"` });
    return value ?? z.NEVER;
  });
}

/** A list of one needs no brackets. */
function listOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  const list = z.array(item, 'expected a list').max(MAX_LIST_LENGTH, `expected at most ${MAX_LIST_LENGTH} items`);
  return z.preprocess(
    (value) =>
      Array.isArray(value)
        ? value.filter((one) => one !== undefined)
        : typeof value === 'string'
          ? [value]
          : (value ?? []),
    list,
  );
}

function entriesOf<Entry>(entry: z.ZodType<Entry>): z.ZodType<Record<string, Entry>> {
  return z.record(name, entry, {
    error: (issue) => (issue.code === 'invalid_key' ? NOT_A_NAME : 'expected named entries under it, indented'),
  });
}

function settings<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, 'expected settings under it, indented');
}

export interface Rate {
  requests: number;
  seconds: number;
}

/** `60/5m`, `10/s` or `none`. */
function parseRate(text: string): Rate | 'none' | null {
  if (/^(?:none|off)$/i.test(text.trim())) return 'none';
  const [, requests, amount, unit] = /^([1-9]\d{0,8})\s*\/\s*([\d.]*)\s*(\D+)$/.exec(text.trim()) ?? [];
  const seconds = (duration.safeParse(`${amount || 1}${unit}`).data ?? 0) / 1000;
  return Number.isInteger(seconds) && seconds >= 1 && seconds <= 86_400
    ? { requests: Number(requests), seconds }
    : null;
}

const rate = readBy(parseRate, 'expected requests and a time from 1s to 1d, such as 60/5m, or none');
const ranges = listOf(readBy(parseRange, 'expected an address or a range, such as 203.0.113.0/24'));
const agents = listOf(
  readBy(
    (text) => (/^[ -~]{3,400}$/.test(text.trim()) ? text.trim() : null),
    'expected a part of a user agent, of 3 to 400 ASCII characters',
  )
    // In a [list], YAML cuts an agent at the comma of "(KHTML, like Gecko)", and the first half matches most browsers.
    .refine(
      (text) => text.split('(').length === text.split(')').length,
      'this has half a pair of brackets. Put quotes around an agent that has a comma',
    )
    .refine((text) => !text.includes('*'), 'leave out the *: any part of a user agent matches'),
);
const rule = readBy(parseRule, 'expected a method and a path, such as "GET /tags/*/works"').refine(
  ({ pattern }) => pattern.length <= MAX_PATTERN_LENGTH,
  'this rule is too long for nginx. Keep only the parameters that matter, or put * for a segment',
);

const urlClass = settings({
  match: listOf(rule).refine((rules) => rules.length > 0, 'expected at least one rule, such as "GET /tags/*/works"'),
  queue: name.optional(),
  limits: settings({ address: rate.optional(), member: rate.optional() }).default({}),
  blocked: yesOrNo.default(false),
  membersOnly: yesOrNo.default(false),
}).refine(({ queue, blocked }) => queue ?? blocked, 'expected a queue, or blocked: true');

const queue = settings({
  pool: name,
  minconn: count,
  maxconn: count,
  fullconn: count,
  timeout: wait,
  maxqueue: count.default(100),
}).superRefine(({ minconn, maxconn }, context) => {
  const message = `must not be above maxconn, but they would be ${minconn} and ${maxconn}. Set both`;
  if (minconn > maxconn) context.addIssue({ code: 'custom', path: ['minconn'], message });
});

const visitorGroup = settings({
  addresses: ranges,
  agents,
  queue: name.optional(),
  blocked: yesOrNo.optional(),
}).refine(({ queue, blocked }) => queue !== undefined || blocked !== undefined, 'expected a queue, or blocked: true');

const lane = settings({ maxconn: count, timeout: wait });

/** The shape of traffic.yml, once merged. docs/traffic-reference.md explains it. */
export const trafficSchema = z
  .strictObject({
    classes: entriesOf(urlClass),
    queues: entriesOf(queue).refine((all) => Object.keys(all).length <= MAX_QUEUES, `at most ${MAX_QUEUES} queues`),
    pools: entriesOf(settings({ processes: count, lowPriority: yesOrNo.default(false) })).refine(
      (pools) => Object.values(pools).reduce((sum, pool) => sum + pool.processes, 0) <= MAX_PROCESSES,
      `at most ${MAX_PROCESSES} processes in all`,
    ),
    searchLanes: settings({ queries: lane, indexing: lane, autocomplete: lane }),
    visitors: entriesOf(visitorGroup),
    safelist: ranges,
    proxies: settings({
      ranges,
      header: z.string().regex(/^[A-Za-z][A-Za-z0-9-]*$/, 'expected the name of a header, such as CF-Connecting-IP'),
    }),
    robots: settings({
      disallow: listOf(z.string().regex(/^\/[!-~]*$/, 'expected a path that begins with /')),
      allowAiTraining: yesOrNo,
      aiTrainingAgents: agents,
    }),
  })
  .superRefine(({ classes, queues, pools, visitors }, context) => {
    const mustExist = (kind: string, all: object, wanted: string | undefined, path: string[]): void => {
      if (wanted === undefined || Object.hasOwn(all, wanted)) return;
      const message = `there is no ${kind} "${wanted}". Choose from: ${Object.keys(all).join(', ')}`;
      context.addIssue({ code: 'custom', path: [...path, kind], message });
    };
    for (const [key, entry] of Object.entries(classes)) mustExist('queue', queues, entry.queue, ['classes', key]);
    for (const [key, entry] of Object.entries(visitors)) mustExist('queue', queues, entry.queue, ['visitors', key]);
    for (const [key, entry] of Object.entries(queues)) mustExist('pool', pools, entry.pool, ['queues', key]);
  });

export type Traffic = z.output<typeof trafficSchema>;
export type UrlClass = z.output<typeof urlClass>;
export type VisitorGroup = z.output<typeof visitorGroup>;

import { z } from 'zod';
import { type DataFolder, checked, duration, projectPath, readYamlFile } from '#platform/config';

const name = z.string().regex(/^[a-z][a-z0-9-]*$/, 'expected a name of lower-case letters, digits and hyphens');
const count = z.int().min(1).max(10_000);

/** In a path, `*` stands for one segment and a closing `**` for any number. */
const RULE = /^(\*|GET|POST|PUT|PATCH|DELETE) ((?:\/(?:[\w.-]+|\*))*(?:\/\*\*|\/)?)$/;

const urlClass = z.strictObject({
  match: z.array(z.string().regex(RULE, 'expected a method and a path, such as "GET /tags/*/works"')).min(1),
  queue: name,
});
const queue = z
  .strictObject({ pool: name, minconn: count, maxconn: count, fullconn: count, timeout: duration })
  .refine(({ minconn, maxconn }) => minconn <= maxconn, { path: ['minconn'], error: 'must not be above maxconn' });

const trafficSchema = z
  .strictObject({
    classes: z.record(name, urlClass),
    queues: z.record(name, queue).refine((queues) => Object.keys(queues).length <= 40, 'at most 40 queues'),
    pools: z
      .record(name, z.strictObject({ processes: count }))
      .refine(
        (pools) => Object.values(pools).reduce((sum, pool) => sum + pool.processes, 0) <= 40,
        'at most 40 processes in all',
      ),
  })
  .superRefine(({ classes, queues, pools }, context) => {
    for (const [className, { queue }] of Object.entries(classes)) {
      if (!Object.hasOwn(queues, queue))
        context.addIssue({
          code: 'custom',
          path: ['classes', className, 'queue'],
          message: `there is no queue "${queue}"`,
        });
    }
    for (const [queueName, { pool }] of Object.entries(queues)) {
      if (!Object.hasOwn(pools, pool))
        context.addIssue({
          code: 'custom',
          path: ['queues', queueName, 'pool'],
          message: `there is no pool "${pool}"`,
        });
    }
  });

export type Traffic = z.output<typeof trafficSchema>;
export type UrlClass = z.output<typeof urlClass>;

type Entries = Record<string, Record<string, unknown>>;
const sections = z.record(z.string(), z.record(z.string(), z.looseObject({})).optional());

/** The shipped defaults, with the data folder's traffic.yml merged over them. */
export function readTraffic(folder: DataFolder): Traffic {
  const file = folder.path('traffic.yml');
  const shipped = sections.parse(readYamlFile(projectPath('config/traffic.yml')));
  const local = checked(sections, readYamlFile(file), () => file);

  const merged = Object.keys({ ...shipped, ...local }).map((key) => [key, merge(shipped[key], local[key])]);
  return checked(trafficSchema, Object.fromEntries(merged), () => file);
}

/** New entries come first. One that changes a shipped entry keeps its place, or `reading` would catch everything. */
function merge(shipped: Entries = {}, local: Entries = {}): Entries {
  const added = Object.keys(local).filter((key) => !Object.hasOwn(shipped, key));
  return Object.fromEntries(
    [...added, ...Object.keys(shipped)].map((key) => [key, { ...shipped[key], ...local[key] }]),
  );
}

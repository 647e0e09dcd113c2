import { existsSync, readFileSync } from 'node:fs';
import { z } from 'zod';
import type { DataFolder } from './folders.js';
import { consistentSettings } from './settings-rules.js';
import { settingsSchema } from './settings-schema.js';
import { checked, readYamlFile } from './yaml-file.js';

export type Settings = z.output<typeof settingsSchema>;
type Values = Record<string, unknown>;

/** `start --cluster` writes the addresses of its servers here, in the shape of keepsake.yml. They override all else. */
export const LOCAL_CLUSTER_FILE = 'local-cluster.json';

/** Reads keepsake.yml. An environment variable such as KEEPSAKE_LISTEN_PORT overrides `listen.port`. */
export function readSettings(folder: DataFolder, overrides = localClusterOf(folder)): Settings {
  const file = folder.path('keepsake.yml');
  const values = withEnvironment(settingsSchema, readYamlFile(file), []);
  const settings = checked(consistentSettings, overridden(values, overrides), (setting) =>
    process.env[variableFor(setting)] ? variableFor(setting) : file,
  );
  const { host = '', hosts } = settings.cluster;
  settings.listen.privatePorts = hosts?.[host]?.privatePorts ?? settings.listen.privatePorts;
  return settings;
}

function localClusterOf(folder: DataFolder): Values {
  const file = folder.path(LOCAL_CLUSTER_FILE);
  return existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as Values) : {};
}

function overridden(value: unknown, override: unknown): unknown {
  if (value?.constructor !== Object || override?.constructor !== Object) return override;
  const values: Values = { ...value };
  for (const [key, inner] of Object.entries(override)) values[key] = overridden(values[key], inner);
  return values;
}

function withEnvironment(schema: z.core.$ZodType, value: unknown, setting: string[]): unknown {
  const inner = schema instanceof z.ZodPrefault ? schema.unwrap() : schema;
  if (!(inner instanceof z.ZodObject)) return process.env[variableFor(setting)] || value;
  if (value !== undefined && typeof value !== 'object') return value;

  const values: Values = { ...value };
  for (const [key, child] of Object.entries(inner.shape as z.ZodRawShape)) {
    values[key] = withEnvironment(child, values[key], [...setting, key]);
  }
  return values;
}

function variableFor(setting: string[]): string {
  return ['KEEPSAKE', ...setting]
    .join('_')
    .replace(/(?<=[a-z])(?=[A-Z])/g, '_')
    .toUpperCase();
}

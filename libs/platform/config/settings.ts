import { z } from 'zod';
import type { DataFolder } from './folders.js';
import { settingsSchema } from './settings-schema.js';
import { checked, readYamlFile } from './yaml-file.js';

export type Settings = z.output<typeof settingsSchema>;
type Values = Record<string, unknown>;

/** Reads keepsake.yml. An environment variable such as KEEPSAKE_LISTEN_PORT overrides `listen.port`. */
export function readSettings(folder: DataFolder): Settings {
  const file = folder.path('keepsake.yml');
  const values = withEnvironment(settingsSchema, readYamlFile(file), []);
  return checked(settingsSchema, values, (setting) =>
    process.env[variableFor(setting)] ? variableFor(setting) : file,
  );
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

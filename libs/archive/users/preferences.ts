import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Database, type Transaction, sql } from '#platform/database';
import { interfaceLanguages, t, timeZone } from '#platform/i18n';
import { textLine, validate } from '#platform/rules';
import { type Member, type Viewer, asMember } from './member.js';
import { DEFAULT_PREFERENCES, type PreferenceValues, SWITCHES, preferencesFrom } from './preference-definitions.js';

const schema = z
  .object({
    ...Object.fromEntries(Object.keys(SWITCHES).map((name) => [name, z.boolean()])),
    timeZone,
    dismissedBanner: textLine(40),
    language: z.string().refine((code) => code === '' || interfaceLanguages().includes(code), {
      error: () => t('Choose a language.'),
    }),
    titlePattern: textLine(255).transform((pattern) => pattern || DEFAULT_PREFERENCES.titlePattern),
  })
  .partial();

/** A guest and an admin have the defaults. */
export function preferencesOf(viewer: Viewer): PreferenceValues {
  return asMember(viewer)?.preferences ?? DEFAULT_PREFERENCES;
}

@Injectable()
export class Preferences {
  constructor(private readonly db: Database) {}

  async of(userId: number, reader = this.db.read): Promise<PreferenceValues> {
    const row = await sql`SELECT preferences FROM users WHERE id = ${userId}`.row<{ preferences: string }>(reader);
    return preferencesFrom(row?.preferences ?? '{}');
  }

  async update(member: Member, input: Partial<PreferenceValues>): Promise<void> {
    const values = Object.fromEntries(Object.entries(validate(schema, input)).filter(([name]) => name in input));
    await this.db.transaction((tx) => this.write(tx, member.id, values));
  }

  /** Leaves the others as they are. */
  async write(tx: Transaction, userId: number, values: Partial<PreferenceValues>): Promise<void> {
    await sql`UPDATE users SET preferences = JSON_MERGE_PATCH(preferences, ${JSON.stringify(values)}) WHERE id = ${userId}`.run(
      tx,
    );
  }
}

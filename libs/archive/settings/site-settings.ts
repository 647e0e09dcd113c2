import { Injectable } from '@nestjs/common';
import { Database, type Reader, Sql, type Transaction, sql } from '#platform/database';
import { Events, defineEvent } from '#platform/events';
import { INITIAL_SETTINGS, SETTINGS, type SettingName, type SettingValues } from './setting-definitions.js';

export const settingChanged = defineEvent<{ name: SettingName }>('settings.changed');

export async function settingsIn(reader: Reader): Promise<SettingValues> {
  const rows = await sql`SELECT name, value FROM site_settings`.rows<{ name: string; value: string }>(reader);
  return {
    ...INITIAL_SETTINGS,
    ...Object.fromEntries(rows.map(({ name, value }) => [name, JSON.parse(value) as unknown])),
  };
}

/** A column, for a page that has no query to spare. */
export function isSwitchedOn(name: SettingName): Sql {
  return sql`COALESCE((SELECT value = 'true' FROM site_settings WHERE name = ${name}), ${SETTINGS[name].initial})`;
}

/** Settings are read where they are used, so a change applies at once. */
@Injectable()
export class SiteSettings {
  constructor(
    private readonly db: Database,
    private readonly events: Events,
  ) {}

  read(reader: Reader = this.db.read): Promise<SettingValues> {
    return settingsIn(reader);
  }

  lastChanges(): Promise<{ name: SettingName; changedBy: string; changedAt: Date }[]> {
    return sql`SELECT name, changedBy, changedAt FROM site_settings`.rows(this.db.read);
  }

  /** `SettingChanges` checks who may. */
  async write(tx: Transaction, name: SettingName, value: SettingValues[SettingName], changedBy: string): Promise<void> {
    await sql`REPLACE INTO site_settings (name, value, changedBy) VALUES (${[name, JSON.stringify(value), changedBy]})`.run(
      tx,
    );
    await this.events.record(tx, settingChanged, { name });
  }
}

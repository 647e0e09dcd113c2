import { Injectable } from '@nestjs/common';
import { SETTINGS, type SettingName, SiteSettings } from '#archive/settings';
import { Database } from '#platform/database';
import { t } from '#platform/i18n';
import { Invalid, type Verdict, enforce } from '#platform/rules';
import { wholeNumberFrom } from '#text';
import { ActivityLog } from './activity-log.js';
import { type Admin, canAdmin } from './permissions.js';

export function canChangeSetting(admin: Admin, name: SettingName): Verdict {
  if (name.startsWith('newAccount')) return canAdmin(admin, 'limit new accounts');
  return canAdmin(admin, name === 'wranglingOff' ? 'switch wrangling off' : 'change site settings');
}

@Injectable()
export class SettingChanges {
  constructor(
    private readonly activities: ActivityLog,
    private readonly db: Database,
    private readonly settings: SiteSettings,
  ) {}

  /** Numbers are as typed. A setting that keeps its value needs no permission. */
  save(admin: Admin, typed: Partial<Record<SettingName, boolean | string>>): Promise<void> {
    return this.db.transaction(async (tx) => {
      const before = await this.settings.read(tx);
      for (const [name, sent] of Object.entries(typed) as [SettingName, boolean | string][]) {
        const value = valueFor(name, sent);
        if (value === before[name]) continue;
        enforce(canChangeSetting(admin, name));
        await this.settings.write(tx, name, value, admin.name);
        await this.activities.record(tx, admin, {
          action: 'change setting',
          target: name,
          summary: `${before[name]} → ${value}`,
        });
      }
    });
  }
}

function valueFor(name: SettingName, sent: boolean | string): boolean | number {
  const definition = SETTINGS[name];
  if (!('max' in definition)) return sent === true;
  const value = wholeNumberFrom(String(sent));
  const limits = { min: 'min' in definition ? definition.min : 1, max: definition.max };
  if (value !== null && value >= limits.min && value <= limits.max) return value;
  throw new Invalid({ [name]: t('Give a whole number from {min} to {max, number}.', limits) });
}

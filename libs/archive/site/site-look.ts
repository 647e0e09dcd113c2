import { Injectable } from '@nestjs/common';
import { ActivityLog, type Admin, SettingChanges, demand } from '#archive/admins';
import type { SettingName } from '#archive/settings';
import { iconFrom } from '#archive/users';
import { sql } from '#platform/database';

/** The site's name, colours and logo. */
@Injectable()
export class SiteLook {
  constructor(
    private readonly activities: ActivityLog,
    private readonly settings: SettingChanges,
  ) {}

  /** With no `logo`, it stays as it is. */
  async save(admin: Admin, settings: Partial<Record<SettingName, string>>, logo?: Buffer | 'remove'): Promise<void> {
    demand(admin, 'change site settings');
    const icon = logo instanceof Buffer ? await iconFrom(logo) : null;
    await this.settings.save(admin, settings, async (tx) => {
      if (!logo) return;
      await sql`DELETE FROM site_logo`.run(tx);
      if (icon) await sql`INSERT INTO site_logo (id, logoKey, image) VALUES (1, ${icon.key}, ${icon.image})`.run(tx);
      await this.activities.record(tx, admin, { action: icon ? 'change logo' : 'remove logo', target: 'logo' });
    });
  }
}

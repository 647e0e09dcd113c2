import { Controller, Get } from '@nestjs/common';
import { ActivityLog, type Admin, PERMISSIONS, type Permission, canAdmin } from '#archive/admins';
import { SETTINGS, type SettingName } from '#archive/settings';
import { t } from '#platform/i18n';
import { isoMinute } from '../frame/dates.js';
import { Access, BeforeId, CurrentViewer, type Page, page } from '../http/index.js';
import { consoleLinks } from './console.view.js';

@Controller('admin')
export class ConsoleController {
  constructor(private readonly activities: ActivityLog) {}

  @Get()
  @Access({ admin: 'use the console' })
  home(@CurrentViewer() admin: Admin): Page {
    return page('admin/console', {
      title: t('Admin console'),
      mainClass: 'admins-index',
      dashboard: consoleLinks(admin, '/admin'),
      name: admin.name,
      roles: admin.roles.join(', '),
      permissions: (Object.keys(PERMISSIONS) as Permission[])
        .filter((permission) => canAdmin(admin, permission).allowed)
        .map((permission) => t(permission)),
    });
  }

  @Get('activities')
  @Access({ admin: 'read the activity log' })
  async log(@CurrentViewer() admin: Admin, @BeforeId() beforeId: number): Promise<Page> {
    const { activities, nextBefore } = await this.activities.page(beforeId);
    return page('admin/activities', {
      title: t('Activity log'),
      mainClass: 'activities-index',
      dashboard: consoleLinks(admin, '/admin/activities'),
      activities: activities.map((entry) => ({
        ...entry,
        target:
          entry.action === 'change setting' && entry.target in SETTINGS
            ? SETTINGS[entry.target as SettingName].label()
            : entry.target,
        admin: entry.admin ?? t('The keepsake command'),
        time: isoMinute(entry.createdAt),
      })),
      olderPath: nextBefore && `/admin/activities?before=${nextBefore}`,
    });
  }
}

import { Controller, Get } from '@nestjs/common';
import {
  ADMIN_ROLES,
  ActivityLog,
  type Admin,
  AdminAccounts,
  PERMISSIONS,
  type Permission,
  TwoStepLogin,
  may,
} from '#archive/admins';
import { casesIn } from '#archive/cases';
import { Database, type Sql, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { singleLine } from '#text';
import { type Option, text } from '../forms/fields.js';
import { FormDefinition } from '../forms/form.js';
import { Access, BeforeId, CurrentViewer, CurrentVisit, Page, type Visit } from '../http/index.js';
import { withParameter } from '../paths.js';
import { activityView } from './activity.view.js';
import { consolePage } from './console.view.js';

const MAX_COUNTED = 1000;

const logFilter = new FormDefinition({
  target: text('target', () => t('About, such as “work 12”')),
  action: text('action_name', () => t('Action')),
  admin: text('admin', () => t('Admin')),
});

@Controller('admin')
export class ConsoleController {
  constructor(
    private readonly activities: ActivityLog,
    private readonly admins: AdminAccounts,
    private readonly db: Database,
    private readonly twoSteps: TwoStepLogin,
  ) {}

  @Get()
  @Access({ admin: 'use the console' })
  async home(@CurrentViewer() admin: Admin): Promise<Page> {
    const piles = pilesFor(admin).filter(([needs]) => may(admin, needs));
    const counting = piles.map(async ([, label, path, rows]) => {
      const found = await sql`SELECT COUNT(*) AS count FROM (${rows} LIMIT ${MAX_COUNTED}) some_`.row<{
        count: number;
      }>(this.db.read);
      return { label, path, count: Number(found?.count), isMore: Number(found?.count) === MAX_COUNTED };
    });
    return consolePage(admin, '/admin', 'admin/console', {
      title: t('Admin console'),
      name: admin.name,
      roles: admin.roles.join(', '),
      piles: await Promise.all(counting),
      hasTotp: (await this.twoSteps.stateOf(admin)).isOn,
    });
  }

  @Get('roles')
  @Access({ admin: 'use the console' })
  roles(@CurrentViewer() admin: Admin): Page {
    const permissions = (Object.entries(PERMISSIONS) as [Permission, readonly string[]][]).map(
      ([permission, roles]) => ({
        label: t(permission),
        roles: roles === ADMIN_ROLES ? t('any admin') : roles.join(', ') || t('superadmin only'),
        isYours: may(admin, permission),
      }),
    );
    return consolePage(admin, '/admin/roles', 'admin/roles', { title: t('Who may do what'), permissions });
  }

  @Get('activities')
  @Access({ admin: 'read the activity log' })
  async log(
    @CurrentViewer() admin: Admin,
    @CurrentVisit() { query, url }: Visit,
    @BeforeId() beforeId: number,
  ): Promise<Page> {
    const filter = logFilter.read(query);
    const { activities, nextBefore } = await this.activities.page(admin, beforeId, {
      ...filter.values,
      target: singleLine(filter.values.target),
    });
    const menu = (names: string[], labelOf = (name: string): string => name): Option[] => [
      { value: '', label: t('Any') },
      ...names.map((name) => ({ value: name, label: labelOf(name) })),
    ];
    return consolePage(admin, '/admin/activities', 'admin/activities', {
      ...filter.view,
      title: t('Activity log'),
      actions: menu(await this.activities.actions(), t),
      admins: menu((await this.admins.list()).map(({ name }) => name)),
      activities: activities.map(activityView),
      olderPath: nextBefore && withParameter(url, 'before', String(nextBefore)),
    });
  }
}

/** What may be waiting for someone. */
function pilesFor(admin: Admin): [Permission, label: string, path: string, rows: Sql][] {
  return [
    ['open cases', t('Open cases'), '/admin/cases', casesIn(admin, 'open')],
    ['open cases', t('Cases assigned to you'), '/admin/cases?view=mine', casesIn(admin, 'mine')],
    [
      'open cases',
      t('Cases that may be spam'),
      '/admin/cases?view=spam',
      sql`${casesIn(admin, 'spam')} AND c.changedAt > NOW() - INTERVAL 7 DAY`,
    ],
    ['mark spam', t('Held comments'), '/admin/spam/comments', sql`SELECT 1 FROM comments WHERE review = 'held'`],
    [
      'mark works as spam',
      t('Suspect works'),
      '/admin/spam/works',
      sql`SELECT 1 FROM work_spam WHERE verdict = 'suspect'`,
    ],
    [
      'use the console',
      t('Comments on news to approve'),
      '/admin/news_comments',
      sql`SELECT 1 FROM comments WHERE newsId IS NOT NULL AND review IN ('unreviewed', 'held')`,
    ],
    [
      'send invitations',
      t('Requests for invitations'),
      '/admin/invitation_requests',
      sql`SELECT 1 FROM invitation_requests`,
    ],
    ['approve work skins', t('Offered skins'), '/admin/skins', sql`SELECT 1 FROM skins WHERE sharing = 'offered'`],
    ['run the systems', t('Failed jobs'), '/admin/systems/jobs', sql`SELECT 1 FROM events WHERE failure IS NOT NULL`],
    [
      'run the systems',
      t('Refused mail'),
      '/admin/systems/jobs#mail',
      sql`SELECT 1 FROM mails WHERE failure IS NOT NULL`,
    ],
  ];
}

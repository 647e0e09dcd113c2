import { Controller, Get } from '@nestjs/common';
import type { Admin } from '#archive/admins';
import { Site } from '#platform/config';
import { clockTime, t, utcMinute } from '#platform/i18n';
import { Unavailable } from '#platform/rules';
import { rateText } from '#platform/traffic';
import type { Figures } from '#stack';
import { askSite, problemsIn } from '#stack/running';
import { optionsFrom } from '../../forms/fields.js';
import { barChart } from '../../frame/bar-chart.js';
import { Access, CurrentViewer, CurrentVisit, Page, type Visit } from '../../http/index.js';
import { withParameter } from '../../paths.js';
import { filterMenu } from '../console-lists.js';
import { consolePage } from '../console.view.js';

const PATH = '/admin/systems';

const RANGES = {
  hour: { count: 60, minutesEach: 1, label: () => t('The last hour, by the minute') },
  day: { count: 72, minutesEach: 20, label: () => t('The last day, in steps of 20 minutes') },
};

/** The figures come from the `keepsake start` that runs the site. */
@Controller(PATH)
export class ServersController {
  constructor(private readonly site: Site) {}

  @Get()
  @Access({ admin: 'run the systems' })
  async servers(@CurrentViewer() admin: Admin): Promise<Page> {
    const readings = await askSite(this.site, 'readings').catch(unreachable);
    const { answering, haproxy, backlog, hosts } = readings;
    const backup = Object.values(hosts).find(({ upkeep }) => upkeep.backup)?.upkeep.backup;
    const { mail, webhook } = this.site.settings.alerts;
    const { queues, searchLanes } = await askSite(this.site, 'traffic').catch(unreachable);
    return consolePage(admin, PATH, 'admin/systems/servers', {
      title: t('Servers'),
      servers: Object.entries(answering).map(([name, isUp]) => ({ name, isUp })),
      problems: problemsIn(this.site, readings),
      backup: backup && {
        until: utcMinute(new Date(backup.shippedAt)),
        base: backup.baseAt && utcMinute(new Date(backup.baseAt)),
      },
      hasAlerts: mail.length > 0 || Boolean(webhook),
      disks: Object.entries(hosts).map(([name, { upkeep }]) => ({
        host: this.site.isCluster && name,
        gigabytes: Math.floor((upkeep.freeBytes / 2 ** 30) * 10) / 10,
      })),
      backlog,
      queues: [
        ...Object.entries(queues).map(([name, queue]) => ({ ...queue, key: `queue-${name}`, name })),
        ...Object.entries(searchLanes).map(([name, lane]) => ({
          ...lane,
          key: `search-${name}`,
          name: t('to search: {name}', { name }),
        })),
      ].map((queue) => ({
        waiting: 0,
        running: 0,
        ...haproxy?.queues.find(({ name }) => name === queue.key),
        ...queue,
        seconds: queue.timeout / 1000,
      })),
    });
  }

  @Get('traffic')
  @Access({ admin: 'run the systems' })
  async traffic(@CurrentViewer() admin: Admin, @CurrentVisit() visit: Visit): Promise<Page> {
    const [range, urlClass] = [
      RANGES[visit.query.get('range') === 'day' ? 'day' : 'hour'],
      visit.query.get('class') || null,
    ];
    const { periods, classes } = await askSite(this.site, 'history', range.count, range.minutesEach, urlClass).catch(
      unreachable,
    );
    const traffic = await askSite(this.site, 'traffic').catch(unreachable);
    const names = [...new Set([...classes.map(({ name }) => name), ...Object.keys(traffic.classes)])];
    const chart = (label: string, figure: keyof Figures): object =>
      barChart(
        label,
        label,
        periods.map((period) => [`${clockTime(new Date(period.from), 'UTC').slice(11)} UTC`, period[figure]]),
      );

    return consolePage(admin, `${PATH}/traffic`, 'admin/systems/traffic', {
      title: t('Traffic'),
      filters: [
        filterMenu(visit, 'class', t('Class of address'), [
          { value: '', label: t('All') },
          ...names.toSorted().map((name) => ({ value: name, label: name })),
        ]),
        filterMenu(visit, 'range', t('Period'), optionsFrom(RANGES)),
      ],
      charts: [
        chart(t('Requests'), 'requests'),
        chart(t('Milliseconds within which 95% were answered'), 'p95'),
        chart(t('Refusals'), 'refused'),
      ],
      classes: names.map((name) => {
        const rules = traffic.classes[name];
        return {
          requests: 0,
          ...classes.find((one) => one.name === name),
          name,
          path: withParameter(visit.url, 'class', name),
          queue:
            rules &&
            [rules.queue ?? t('switched off'), rules.membersOnly && t('members only')].filter(Boolean).join(', '),
          limits: rules && [rateText(rules.limits?.address), rateText(rules.limits?.member)],
        };
      }),
      groups: Object.entries(traffic.visitors).map(([name, { blocked, queue }]) =>
        blocked ? t('{name}: blocked', { name }) : t('{name}: sent to the queue {queue}', { name, queue: queue ?? '' }),
      ),
    });
  }
}

function unreachable(): never {
  throw new Unavailable(t('The process that runs the servers does not answer. Try again in a moment.'));
}

import { Controller, Get, Param, Post } from '@nestjs/common';
import { ActivityLog, type Admin } from '#archive/admins';
import { Database } from '#platform/database';
import { EventBacklog, JobCounts } from '#platform/events';
import { Flags, jobQueueFlag } from '#platform/flags';
import { t, utcMinute } from '#platform/i18n';
import { MailQueue } from '#platform/mail';
import { Access, CurrentViewer, Fields, Page, type Reply, idFrom, redirect, wordFrom } from '../../http/index.js';
import { consolePage } from '../console.view.js';
import { type Button, rowsView } from '../../lists/rows.view.js';

const PATH = '/admin/systems/jobs';

@Controller(PATH)
export class JobsController {
  constructor(
    private readonly activities: ActivityLog,
    private readonly backlog: EventBacklog,
    private readonly db: Database,
    private readonly flags: Flags,
    private readonly jobs: JobCounts,
    private readonly mail: MailQueue,
  ) {}

  @Get()
  @Access({ admin: 'run the systems' })
  async index(@CurrentViewer() admin: Admin): Promise<Page> {
    const [events, failures, mail, jobs] = await Promise.all([
      this.backlog.byKind(),
      this.backlog.failures(),
      this.mail.status(),
      this.jobs.byQueue(),
    ]);
    const retry = (kind: string, id?: number): Button => ({
      label: id ? t('Try again') : t('Try them all again'),
      action: `${PATH}/${kind}/retries`,
      field: 'id',
      value: id,
    });
    return consolePage(admin, PATH, 'admin/systems/jobs', {
      title: t('Jobs and mail'),
      queues: jobs?.map((queue) => ({ ...queue, isPaused: !this.flags.isOn(jobQueueFlag(queue.name)) })),
      events: events.map((kind) => ({ name: kind.name, count: Number(kind.events), since: utcMinute(kind.oldest) })),
      lanes: mail.waiting.map((lane) => ({
        name: lane.lane,
        count: Number(lane.mails),
        since: utcMinute(lane.oldest),
      })),
      failedJobs: rowsView(
        failures.map(({ id, name, payload, failure, attempts, dueAt }) => ({
          title: name,
          text: failure,
          hint: [
            payload,
            t('{attempts, plural, one {# try} other {# tries}}, next at {time}', { attempts, time: utcMinute(dueAt) }),
          ],
          buttons: [retry('events', id)],
        })),
      ),
      failedMail: rowsView(
        mail.failures.map(({ id, recipient, failure, doneAt }) => ({
          title: recipient || `#${id}`,
          text: failure,
          hint: [utcMinute(doneAt)],
          buttons: [retry('mail', id)],
        })),
      ),
      retryJobs: failures.length > 1 && retry('events'),
      retryMail: mail.failures.length + mail.waiting.length > 0 && retry('mail'),
    });
  }

  @Post(':pile/retries')
  @Access({ admin: 'run the systems' })
  async retry(
    @CurrentViewer() admin: Admin,
    @Param('pile') name: string,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const [pile, id] = [wordFrom(['events', 'mail'], name), fields.get('id') ? idFrom(fields.get('id')) : undefined];
    await (pile === 'mail' ? this.mail : this.backlog).retry(id);
    await this.db.transaction((tx) =>
      this.activities.record(tx, admin, { action: `retry ${pile}`, target: id ? `#${id}` : 'all' }),
    );
    return redirect(PATH, t('It is being tried again.'));
  }
}

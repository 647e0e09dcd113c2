import { randomUUID } from 'node:crypto';
import { statSync, writeFileSync } from 'node:fs';
import Handlebars from 'handlebars';
import type { Site } from '#platform/config';
import { t } from '#platform/i18n';
import type { Report } from '../stack.js';
import { type Problem, problemsIn } from './problems.js';
import { loginIn, takeReadings } from './readings.js';

const WEBHOOK_DEADLINE = 10_000;
/** The most that Discord takes. */
const MAX_CONTENT_LENGTH = 2000;

export const FAILED_START_FILE = 'start-failed';

interface Alert {
  subject: string;
  lines: string[];
  problems: Problem[];
  mended: Problem[];
}

interface Channel {
  name: string;
  send(alert: Alert): Promise<void>;
  /** What its readers know of, and when they were last told. */
  told: Problem[];
  toldAt: number;
}

/** Tells people of problems, by mail and by webhook. It goes straight to them, since MariaDB may be the problem. */
export class Alerts {
  private readonly channels: Channel[];
  private lastSeen: Problem[] = [];

  constructor(
    private readonly site: Site,
    private readonly say: Report,
  ) {
    const { mail, webhook } = site.settings.alerts;
    const senders = [
      ...mail.map((address) => ({ name: address, send: (alert: Alert) => this.mail(address, alert) })),
      ...(webhook ? [{ name: 'the webhook', send: (alert: Alert) => this.post(webhook, alert) }] : []),
    ];
    this.channels = senders.map((sender) => ({ ...sender, told: [], toldAt: 0 }));
  }

  async check(): Promise<void> {
    if (this.channels.length === 0) return;
    const readings = await takeReadings(this.site);
    const seen = problemsIn(this.site, readings);
    // A server that is started again within one interval wakes nobody.
    const lasting = among(seen, this.lastSeen);
    this.lastSeen = seen;
    // Every host sees the whole site, so the first one that answers speaks for all.
    if (this.site.hosts.find(({ name }) => name in readings.hosts) === this.site.here)
      await Promise.all(this.channels.map((channel) => this.tell(channel, lasting)));
    else for (const channel of this.channels) channel.told = [];
  }

  /** Returns the names of those that it was sent to. */
  async sendTest(): Promise<string[]> {
    const line = t('This is a test of the alerts. Nothing is wrong.');
    const alert = { subject: t('{site}: a test', { site: this.site.name }), lines: [line], problems: [], mended: [] };
    const sent = await Promise.all(this.channels.map((channel) => this.deliver(channel, alert)));
    return this.channels.filter((_, index) => sent[index]).map(({ name }) => name);
  }

  /** systemd tries a failed start again every few seconds, so the time of the last such alert is kept in a file. */
  async tellOfFailedStart(cause: string): Promise<void> {
    const { folder, settings, here, name } = this.site;
    const note = folder.path(FAILED_START_FILE);
    if (
      this.channels.length === 0 ||
      (statSync(note, { throwIfNoEntry: false })?.mtimeMs ?? 0) > Date.now() - settings.alerts.repeat
    )
      return;
    const message = t('Keepsake could not start on the host {host}: {cause}', { host: here.name, cause });
    const alert = {
      subject: t('{site} could not start', { site: name }),
      lines: [message],
      problems: [{ key: 'server start', kind: 'server' as const, message }],
      mended: [],
    };
    if ((await Promise.all(this.channels.map((channel) => this.deliver(channel, alert)))).includes(true))
      writeFileSync(note, '');
  }

  private async tell(channel: Channel, problems: Problem[]): Promise<void> {
    const stillThere = among(channel.told, problems);
    const mended = channel.told.filter((problem) => !stillThere.includes(problem));
    const isReminderDue = problems.length > 0 && Date.now() > channel.toldAt + this.site.settings.alerts.repeat;
    if (mended.length === 0 && stillThere.length === problems.length && !isReminderDue) return;

    const subject = t('{site}: {count, plural, =0 {all is well again} one {# problem} other {# problems}}', {
      site: this.site.name,
      count: problems.length,
    });
    const lines = [
      ...problems.map(({ message }) => message),
      ...mended.map(({ message }) => t('No longer so: {message}', { message })),
    ];
    if (await this.deliver(channel, { subject, lines, problems, mended }))
      Object.assign(channel, { told: problems, toldAt: Date.now() });
  }

  private deliver(channel: Channel, alert: Alert): Promise<boolean> {
    return channel.send(alert).then(
      () => true,
      (error: Error) => {
        this.say(
          `An alert could not be sent to ${channel.name}: ${(error.cause as Error | undefined)?.message ?? error.message}`,
        );
        return false;
      },
    );
  }

  private async mail(recipient: string, { subject, lines }: Alert): Promise<void> {
    // Loaded only here, so that small commands stay quick.
    const { PostBox } = await import('#platform/mail');
    const box = new PostBox(this.site);
    const html = [...lines, `${this.site.url}/admin/systems`]
      .map((line) => `<p>${Handlebars.escapeExpression(line)}</p>`)
      .join('\n');
    await box
      .post({ id: `alert-${randomUUID()}`, mailKey: randomUUID(), createdAt: new Date(), recipient, subject, html })
      .finally(() => box.close());
  }

  /** Slack and Mattermost read `text`, and Discord reads `content`. */
  private async post(webhook: string, { subject, lines, problems, mended }: Alert): Promise<void> {
    const text = [subject, ...lines].join('\n');
    const response = await fetch(Object.assign(new URL(webhook), { username: '', password: '' }), {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...loginIn(new URL(webhook)) },
      body: JSON.stringify({ text, content: text.slice(0, MAX_CONTENT_LENGTH), site: this.site.url, problems, mended }),
      redirect: 'error',
      signal: AbortSignal.timeout(WEBHOOK_DEADLINE),
    });
    await response.body?.cancel();
    if (!response.ok) throw new Error(`It answered ${response.status}.`);
  }
}

function among(problems: Problem[], others: Problem[]): Problem[] {
  return problems.filter(({ key }) => others.some((other) => other.key === key));
}

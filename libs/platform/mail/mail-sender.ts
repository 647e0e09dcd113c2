import { Site } from '#platform/config';
import type { BackgroundWork } from '#platform/events';
import { log, logOutage } from '#platform/logging';
import { MailQueue, type QueuedMail } from './mail-queue.js';
import type { Mail, MailLane, MailWriter } from './mail.js';
import { PostBox } from './post-box.js';
import { type SmtpError, extentOf } from './smtp-failures.js';

/** So that the next mails are being written while the connections are busy. */
const MAILS_PER_CONNECTION = 4;
const MAX_REST_DOUBLINGS = 4;
/** For a mail that fails by itself. While the server is away, none is given up. */
const DAYS_OF_TRYING = 7;

/** Sends the mail of one lane. */
export class MailSender implements BackgroundWork {
  readonly schedules = [
    {
      name: `hold ${this.lane} mail`,
      runsOn: 'every worker' as const,
      everyMilliseconds: this.site.settings.events.firstRetry,
      run: () => this.queue.renewHold([...this.underWay.keys()]),
    },
  ];

  private readonly box = new PostBox(this.site);
  private readonly underWay = new Map<number, Promise<void>>();
  /** While the server is away, the whole lane rests, and does not try each of its mails. */
  private rest = { count: 0, until: 0 };
  private isAwake = false;
  private isClosing = false;

  constructor(
    readonly lane: MailLane,
    private readonly queue: MailQueue,
    private readonly site: Site,
    private readonly writers: MailWriter[],
    private readonly isPaused: () => boolean,
  ) {}

  /** Lets the mails under way finish, so that none is sent again. */
  async close(): Promise<void> {
    this.isClosing = true;
    await Promise.all(this.underWay.values());
    this.box.close();
  }

  /** It goes on by itself until the lane is empty, so that no other lane waits for it. */
  wake(): void {
    if (this.isAwake) return;
    this.isAwake = true;
    void this.sendDue()
      .catch((err: unknown) => logOutage(err, 'Mail could not be taken from the queue'))
      .finally(() => (this.isAwake = false));
  }

  private async sendDue(): Promise<void> {
    const window = this.site.settings.mail.connections * MAILS_PER_CONNECTION;
    while (!this.isClosing && !this.isPaused() && Date.now() >= this.rest.until) {
      if (this.underWay.size > window / 2) {
        await Promise.race(this.underWay.values());
        continue;
      }
      const mails = await this.queue.take(this.lane, window - this.underWay.size);
      if (mails.length === 0 || this.isClosing) return;
      for (const mail of mails.filter(({ id }) => !this.underWay.has(id))) {
        const delivery = this.deliver(mail).catch((err: unknown) => logOutage(err, 'A mail could not be recorded'));
        this.underWay.set(
          mail.id,
          delivery.finally(() => this.underWay.delete(mail.id)),
        );
      }
    }
  }

  private async deliver(queued: QueuedMail): Promise<void> {
    let mail: Mail | null;
    try {
      mail = await this.write(queued);
    } catch (err) {
      logOutage(err, `A mail of the kind "${queued.kind}" could not be written, and will be tried again`);
      return hasBeenTriedLongEnough(queued)
        ? this.queue.recordFailure(queued, '', 'It could not be written.')
        : this.queue.postpone(this.lane, queued);
    }
    try {
      if (mail) await this.box.post({ ...queued, ...mail });
    } catch (error) {
      return this.handleRefusal(queued, mail!, error as SmtpError);
    }
    if (mail) this.rest.count = 0;
    await this.queue.finish(queued);
  }

  private async write(queued: QueuedMail): Promise<Mail | null> {
    if (!queued.kind) return { ...queued, attachments: await this.queue.attachmentsOf(queued) };
    return this.writers.find(({ kind }) => kind === queued.kind)!.write(JSON.parse(queued.payload!));
  }

  private handleRefusal(queued: QueuedMail, { recipient }: Mail, error: SmtpError): Promise<void> {
    const extent = extentOf(error);
    if (extent === 'for good' || (extent === 'this mail' && hasBeenTriedLongEnough(queued))) {
      log.warn('The mail server refused a recipient or a message for good. See: keepsake mail status');
      return this.queue.recordFailure(queued, recipient, error.response ?? '');
    }
    if (extent === 'every mail' && Date.now() >= this.rest.until) {
      log.warn({ err: error }, 'The mail server is not taking mail');
      const doublings = Math.min(this.rest.count++, MAX_REST_DOUBLINGS);
      this.rest.until = Date.now() + this.site.settings.events.firstRetry * 2 ** doublings;
    }
    return this.queue.postpone(this.lane, queued);
  }
}

function hasBeenTriedLongEnough({ createdAt }: QueuedMail): boolean {
  return Date.now() - createdAt.getTime() > DAYS_OF_TRYING * 86_400_000;
}

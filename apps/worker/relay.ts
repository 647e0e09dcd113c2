import { type Job, Queue, Worker } from 'bullmq';
import {
  type EventBacklog,
  type Events,
  type JobQueue,
  LOW_PRIORITY_QUEUES,
  type Listener,
  type PendingEvent,
  isKnownEvent,
} from '#platform/events';
import { log } from '#platform/logging';
import type { RedisConnections } from '#platform/redis';
import { FinishedJobs } from './finished-jobs.js';
import type { Pauses } from './pauses.js';

const BATCH_SIZE = 500;
const JOBS_AT_ONCE = 4;

/**
 * Carries events from MariaDB to their listeners, through a BullMQ queue for each kind of listener. BullMQ never
 * retries: an event that is not finished falls due again, which also covers a job that Redis has lost.
 */
export class Relay {
  private readonly queues: Queue<PendingEvent>[] = [];
  private readonly workers: Worker<PendingEvent>[] = [];
  private readonly finished: FinishedJobs;

  constructor(
    private readonly events: Events,
    backlog: EventBacklog,
    redis: RedisConnections,
    private readonly pauses: Pauses,
    private readonly listeners: Listener[],
    lostAfter: number,
  ) {
    this.finished = new FinishedJobs(events);
    for (const name of new Set(listeners.map((listener) => listener.queue))) {
      const connection = redis.forBackground('jobs');
      const queue = new Queue<PendingEvent>(name, {
        connection,
        defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
      });
      const worker = new Worker<PendingEvent>(name, (job) => this.perform(job, name), {
        connection,
        concurrency: LOW_PRIORITY_QUEUES.includes(name) ? 1 : JOBS_AT_ONCE,
        lockDuration: lostAfter,
        stalledInterval: Math.ceil(lostAfter / 3),
      });
      worker.on('failed', (job, err) => {
        log.warn({ err, queue: name, event: job?.name }, 'A listener failed, and will be tried again');
        // If MariaDB is what failed, the log has said so.
        if (job) backlog.noteFailure(job.data.id, name, err).catch(() => {});
      });
      // The connection logs its own errors.
      queue.on('error', () => {});
      worker.on('error', () => {});
      this.queues.push(queue);
      this.workers.push(worker);
    }
  }

  async relayDue(): Promise<void> {
    let due: PendingEvent[];
    do {
      await this.finished.noteAll();
      // One that a newer release has recorded falls due again, until a worker of that release takes it.
      due = (await this.events.takeDue(BATCH_SIZE)).filter(({ name }) => isKnownEvent(name));
      for (const queue of this.queues) {
        const events = due.filter((event) => this.waitingQueues(event).includes(queue.name));
        // BullMQ ignores a job whose id it already holds.
        if (events.length > 0)
          await queue.addBulk(
            events.map((event) => ({ name: event.name, data: event, opts: { jobId: `event-${event.id}` } })),
          );
      }
      for (const event of due) {
        if (this.waitingQueues(event).length === 0) this.finished.add({ eventId: event.id, queue: null, expected: [] });
      }
    } while (due.length === BATCH_SIZE);
  }

  /** A worker whose own disk is full takes no jobs, or it would hold them back from the other hosts' workers. */
  async stepAsideIf(mustRest: boolean): Promise<void> {
    for (const worker of this.workers.filter((one) => one.isPaused() !== mustRest))
      await (mustRest ? worker.pause(true) : worker.resume());
  }

  /** Lets the jobs under way finish. */
  async close(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.close()));
    await this.finished.noteAll();
  }

  private async perform({ data: event }: Job<PendingEvent>, queueName: JobQueue): Promise<void> {
    if (!isKnownEvent(event.name)) return;
    await this.pauses.waitOut(queueName);
    const listeners = this.listenersOf(event);
    for (const listener of listeners.filter(({ queue }) => queue === queueName))
      await listener.handle(event.payload, event.id);
    this.finished.add({ eventId: event.id, queue: queueName, expected: listeners.map(({ queue }) => queue) });
  }

  private waitingQueues(event: PendingEvent): string[] {
    return this.listenersOf(event)
      .map(({ queue }) => queue)
      .filter((queue) => !event.finishedBy.includes(queue));
  }

  private listenersOf(event: PendingEvent): Listener[] {
    return this.listeners.filter((listener) => listener.event === event.name);
  }
}

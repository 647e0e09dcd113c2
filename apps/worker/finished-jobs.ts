import type { Events, FinishedJob } from '#platform/events';
import { logOutage } from '#platform/logging';

const GATHERING_MILLISECONDS = 25;

/** Jobs that end close together are noted in one transaction, since one each would cost more than most jobs do. */
export class FinishedJobs {
  private readonly unnoted: FinishedJob[] = [];
  private noting = Promise.resolve();

  constructor(private readonly events: Events) {}

  add(job: FinishedJob): void {
    if (this.unnoted.push(job) === 1) setTimeout(() => void this.noteAll(), GATHERING_MILLISECONDS);
  }

  /** It never fails: an event that could not be cleared falls due again. */
  noteAll(): Promise<void> {
    this.noting = this.noting
      .then(() => (this.unnoted.length > 0 ? this.events.finish(this.unnoted.splice(0)) : undefined))
      .catch((err: unknown) => logOutage(err, 'Finished jobs could not be noted, and will be done again'));
    return this.noting;
  }
}

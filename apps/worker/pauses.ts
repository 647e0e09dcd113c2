import { setTimeout } from 'node:timers/promises';
import type { Site } from '#platform/config';
import type { JobQueue } from '#platform/events';
import { type Flags, jobQueueFlag } from '#platform/flags';
import { isDiskFull, maintenanceMode } from '#platform/maintenance';

const CHECK_INTERVAL = 100;

/** Maintenance or a full disk holds up all of the worker's work, and a flag holds up one queue's. What is under way finishes. */
export class Pauses {
  private readonly stopping = new AbortController();

  constructor(
    private readonly site: Site,
    private readonly flags: Flags,
  ) {}

  holdsUp(queue?: JobQueue): boolean {
    if (maintenanceMode(this.site.folder) === 'on' || isDiskFull(this.site)) return true;
    return queue !== undefined && !this.flags.isOn(jobQueueFlag(queue));
  }

  async waitOut(queue?: JobQueue): Promise<void> {
    while (this.holdsUp(queue)) {
      await setTimeout(CHECK_INTERVAL);
      this.stopping.signal.throwIfAborted();
    }
  }

  /** Whatever is being held up fails, and is left for the next worker. */
  stop(): void {
    this.stopping.abort();
  }
}

import { setTimeout } from 'node:timers/promises';
import type { Schedule } from '#platform/events';
import { logOutage } from '#platform/logging';
import { Leadership } from './leadership.js';
import type { Pauses } from './pauses.js';

const PAUSE_AFTER_FAILURE = 1000;
const LEADER_CHECK_INTERVAL = 500;

/** Runs each schedule at once, and again an interval after it finishes. */
export class Repeater {
  private stopped = false;

  constructor(
    private readonly pauses: Pauses,
    private readonly leadership: Leadership,
    private readonly schedules: Schedule[],
  ) {}

  start(): void {
    for (const schedule of this.schedules) void this.repeat(schedule);
  }

  stop(): void {
    this.stopped = true;
  }

  private async repeat(schedule: Schedule): Promise<void> {
    while (!this.stopped) {
      try {
        await this.pauses.waitOut();
        const isOurs = schedule.runsOn !== undefined || this.leadership.isOurs;
        if (isOurs) await schedule.run();
        await setTimeout(isOurs ? schedule.everyMilliseconds : LEADER_CHECK_INTERVAL);
      } catch (err) {
        if (!this.stopped) logOutage(err, `The schedule "${schedule.name}" failed, and will be tried again`);
        await setTimeout(PAUSE_AFTER_FAILURE);
      }
    }
  }
}

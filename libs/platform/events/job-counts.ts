import { Injectable } from '@nestjs/common';
import { Site } from '#platform/config';
import { askRedis } from '#platform/redis';
import { JOB_QUEUES, type JobQueue } from './definitions.js';

/** How full BullMQ's queues are. It reads their two lists itself, which spares a web process from loading the library. */
@Injectable()
export class JobCounts {
  constructor(private readonly site: Site) {}

  /** Null if their Redis does not answer. */
  byQueue(): Promise<{ name: JobQueue; waiting: number; running: number }[] | null> {
    return askRedis(this.site, 'jobs', (redis) =>
      Promise.all(
        JOB_QUEUES.map(async (name) => ({
          name,
          waiting: await redis.llen(`bull:${name}:wait`),
          running: await redis.llen(`bull:${name}:active`),
        })),
      ),
    );
  }
}

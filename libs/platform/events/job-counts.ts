import { Injectable } from '@nestjs/common';
import { Redis } from 'ioredis';
import { Site } from '#platform/config';
import { JOB_QUEUES, type JobQueue } from './definitions.js';

/** How full BullMQ's queues are. It reads their two lists itself, which spares a web process from loading the library. */
@Injectable()
export class JobCounts {
  constructor(private readonly site: Site) {}

  /** Null if their Redis does not answer. */
  async byQueue(): Promise<{ name: JobQueue; waiting: number; running: number }[] | null> {
    const redis = new Redis(this.site.redisUrl('jobs'), {
      commandTimeout: 2000,
      retryStrategy: () => null,
      disconnectTimeout: 0,
    });
    redis.on('error', () => {});
    const counting = JOB_QUEUES.map(async (name) => {
      const [waiting, running] = await Promise.all([
        redis.llen(`bull:${name}:wait`),
        redis.llen(`bull:${name}:active`),
      ]);
      return { name, waiting, running };
    });
    return Promise.all(counting)
      .catch(() => null)
      .finally(() => redis.disconnect());
  }
}

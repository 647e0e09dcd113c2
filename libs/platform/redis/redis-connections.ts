import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Redis, type RedisOptions } from 'ioredis';
import { type RedisName, Site } from '#platform/config';
import { log } from '#platform/logging';

const COMMAND_TIMEOUT = 500;

@Injectable()
export class RedisConnections implements OnApplicationShutdown {
  private readonly opened: Redis[] = [];

  constructor(private readonly site: Site) {}

  /** A command fails quickly while the server is away, so that a request never waits for it. */
  forRequests(name: RedisName): Redis {
    return this.open(name, { commandTimeout: COMMAND_TIMEOUT, maxRetriesPerRequest: 0, lazyConnect: true });
  }

  /** A command waits until the server is back. */
  forBackground(name: RedisName): Redis {
    return this.open(name, { maxRetriesPerRequest: null });
  }

  onApplicationShutdown(): void {
    for (const connection of this.opened) connection.disconnect();
  }

  private open(
    name: RedisName,
    options: Pick<RedisOptions, 'commandTimeout' | 'maxRetriesPerRequest' | 'lazyConnect'>,
  ): Redis {
    const connection = new Redis(this.site.redisUrl(name), options);
    connection.on('error', (err) => log.warn({ err, redis: name }, 'Redis is not answering'));
    this.opened.push(connection);
    return connection;
  }
}

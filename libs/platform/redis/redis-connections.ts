import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Redis, type RedisOptions } from 'ioredis';
import { type RedisName, Site } from '#platform/config';
import { log } from '#platform/logging';

const COMMAND_TIMEOUT = 500;
const RECONNECT_DELAY = 250;

/** A silent server's connection is dropped, and until there is a new one every command fails at once. */
const NEVER_WAIT = {
  commandTimeout: COMMAND_TIMEOUT,
  socketTimeout: COMMAND_TIMEOUT,
  enableOfflineQueue: false,
  maxRetriesPerRequest: 0,
  lazyConnect: true,
};

@Injectable()
export class RedisConnections implements OnApplicationShutdown {
  private readonly opened: Redis[] = [];

  constructor(private readonly site: Site) {}

  /** A command fails quickly while the server is away, so that a request never waits for it. */
  forRequests(name: RedisName): Redis {
    return this.open(name, NEVER_WAIT);
  }

  /** A command waits until the server is back. */
  forBackground(name: RedisName): Redis {
    return this.open(name, { maxRetriesPerRequest: null });
  }

  /** Opens the connections for requests, so that the first command finds one. Any that fails goes on trying. */
  async connect(): Promise<void> {
    await Promise.allSettled(this.opened.filter(({ status }) => status === 'wait').map((redis) => redis.connect()));
  }

  onApplicationShutdown(): void {
    for (const connection of this.opened) connection.disconnect();
  }

  private open(
    name: RedisName,
    options: Partial<typeof NEVER_WAIT> | Pick<RedisOptions, 'maxRetriesPerRequest'>,
  ): Redis {
    const connection = new Redis(this.site.redisUrl(name), { ...options, retryStrategy: () => RECONNECT_DELAY });
    let isAway = false;
    connection.on('ready', () => (isAway = false));
    connection.on('error', (err) => {
      if (!isAway) log.warn({ err, redis: name }, 'Redis is not answering');
      isAway = true;
    });
    this.opened.push(connection);
    return connection;
  }
}

import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Redis, type RedisOptions } from 'ioredis';
import { type RedisName, Site, hostAndPortIn } from '#platform/config';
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

type Timing = Partial<typeof NEVER_WAIT> | Pick<RedisOptions, 'maxRetriesPerRequest' | 'disconnectTimeout'>;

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

  private open(name: RedisName, options: Timing): Redis {
    const connection = redisOf(this.site, name, options, () => RECONNECT_DELAY);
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

/** One question, on a connection of its own. Null if the server does not answer. */
export async function askRedis<Answer>(
  site: Site,
  name: RedisName,
  ask: (redis: Redis) => Promise<Answer>,
): Promise<Answer | null> {
  const redis = redisOf(site, name, { commandTimeout: 2000, disconnectTimeout: 0 }, () => null);
  redis.on('error', () => {});
  return ask(redis)
    .catch(() => null)
    .finally(() => redis.disconnect());
}

/** With Sentinel, the host in a Redis's address is the name that the sentinels know it by. */
function redisOf(site: Site, name: RedisName, options: Timing, retryStrategy: () => number | null): Redis {
  const { sentinels, redis } = site.settings.servers;
  if (!sentinels || !redis[name]) return new Redis(site.redisUrl(name), { ...options, retryStrategy });

  const url = new URL(site.redisUrl(name));
  const password = decodeURIComponent(url.password);
  return new Redis({
    ...options,
    sentinels: sentinels.map(hostAndPortIn),
    name: url.hostname,
    db: Number(url.pathname.slice(1)),
    username: decodeURIComponent(url.username),
    password,
    sentinelPassword: password,
    sentinelCommandTimeout: COMMAND_TIMEOUT,
    retryStrategy,
    sentinelRetryStrategy: retryStrategy,
    connectTimeout: 1000,
    // A primary that is cut off closes no connection, so the sentinels must tell us that it has been replaced.
    failoverDetector: true,
    ...(url.protocol === 'rediss:' && { tls: {}, sentinelTLS: {}, enableTLSForSentinelMode: true }),
  });
}

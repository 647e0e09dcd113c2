import { Redis } from 'ioredis';
import { createConnection } from 'mysql2';
import { REDIS_NAMES, type RedisName, type Site } from '#platform/config';
import { WORKER_HEARTBEAT_KEY } from '#platform/events';
import { type HaproxyStatus, haproxyStatus } from '../front-end/haproxy-status.js';
import { answers } from '../servers/server.js';

const DEADLINE = 2000;
const MAX_EVENTS_COUNTED = 100_000;

export interface Backlog {
  events: number;
  oldestSeconds: number;
  oldestName: string | null;
}

/** How the site is just now. */
export interface Readings {
  /** By the names that `keepsake status` uses. One that cannot be known is left out. */
  answering: Record<string, boolean>;
  haproxy: HaproxyStatus | null;
  backlog: Backlog | null;
}

/** Asks each server for a real answer, on a connection of its own. A process that only exists does not pass. */
export async function takeReadings(site: Site): Promise<Readings> {
  const [nginx, haproxy, backlog, search, memcached, ...redis] = await Promise.all([
    fetches(`${site.localUrl}/alive`),
    haproxyStatus(site).catch(() => null),
    backlogOf(site).catch(() => null),
    searchAnswers(site),
    memcachedAnswers(site),
    ...REDIS_NAMES.map((name) => askRedis(site, name)),
  ]);
  const jobs = redis[REDIS_NAMES.indexOf('jobs')];
  const answering = {
    nginx,
    haproxy: haproxy !== null,
    ...Object.fromEntries(haproxy?.webProcesses.map(({ name, isUp }) => [name, isUp]) ?? []),
    ...(jobs && { worker: jobs.hasHeartbeat }),
    mariadb: backlog !== null,
    search,
    memcached,
    ...Object.fromEntries(REDIS_NAMES.map((name, index) => [`redis-${name}`, redis[index] !== null])),
  };
  return { answering, haproxy, backlog };
}

async function fetches(url: string | URL, headers: Record<string, string> = {}): Promise<boolean> {
  const response = await fetch(url, { headers, signal: AbortSignal.timeout(DEADLINE) }).catch(() => null);
  await response?.body?.cancel();
  return response?.ok ?? false;
}

function searchAnswers(site: Site): Promise<boolean> {
  const { origin, pathname, username, password } = site.searchServerUrl;
  const credentials = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64');
  const url = `${origin}${pathname.replace(/\/$/, '')}/_cluster/health?wait_for_status=yellow&timeout=1s`;
  return fetches(url, username ? { authorization: `Basic ${credentials}` } : {});
}

async function memcachedAnswers(site: Site): Promise<boolean> {
  const each = site.memcachedAddresses.map((address) => {
    const [host, port] = address.split(':');
    return answers(Number(port), 'version\r\n', host);
  });
  return (await Promise.all(each)).every(Boolean);
}

async function askRedis(site: Site, name: RedisName): Promise<{ hasHeartbeat: boolean } | null> {
  const redis = new Redis(site.redisUrl(name), {
    commandTimeout: DEADLINE,
    retryStrategy: () => null,
    disconnectTimeout: 0,
  });
  redis.on('error', () => {});
  return redis
    .exists(WORKER_HEARTBEAT_KEY)
    .then(
      (found) => ({ hasHeartbeat: found === 1 }),
      () => null,
    )
    .finally(() => redis.disconnect());
}

async function backlogOf(site: Site): Promise<Backlog> {
  const connection = createConnection({
    uri: site.databaseUrl.replace(/^mariadb:/, 'mysql:'),
    connectTimeout: DEADLINE,
  });
  connection.on('error', () => {});
  const sql = `
    SELECT (SELECT COUNT(*) FROM (SELECT 1 FROM events LIMIT ${MAX_EVENTS_COUNTED}) counted) AS events,
      (SELECT TIMESTAMPDIFF(SECOND, createdAt, UTC_TIMESTAMP()) FROM events ORDER BY id LIMIT 1) AS oldestSeconds,
      (SELECT name FROM events ORDER BY id LIMIT 1) AS oldestName`;
  try {
    const [rows] = await connection.promise().query({ sql, timeout: DEADLINE });
    const [row] = rows as Backlog[];
    return { ...row!, oldestSeconds: Math.max(0, row?.oldestSeconds ?? 0) };
  } finally {
    connection.end(() => {});
    setTimeout(() => connection.destroy(), DEADLINE).unref();
  }
}

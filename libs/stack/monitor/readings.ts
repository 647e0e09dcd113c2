import { createHash } from 'node:crypto';
import { REDIS_NAMES, type Site, hostAndPortIn } from '#platform/config';
import { WORKER_HEARTBEAT_KEY } from '#platform/events';
import { askRedis } from '#platform/redis';
import { askHosts, askSite } from '../control.js';
import { askDatabase } from '../database/clients.js';
import { nodeStates } from '../database/galera-state.js';
import { type HaproxyStatus, haproxyStatus } from '../front-end/haproxy-status.js';
import { answers } from '../servers/server.js';
import { type Upkeep, upkeepOf } from './upkeep.js';

const DEADLINE = 2000;
const MAX_EVENTS_COUNTED = 100_000;

export interface Backlog {
  events: number;
  oldestSeconds: number;
  oldestName: string | null;
  /** For how long mail has been waiting with none going out. */
  mailSeconds: number;
}

export interface HostReadings {
  answering: Record<string, boolean>;
  haproxy: HaproxyStatus | null;
  upkeep: Upkeep;
  /** In a cluster, a digest of the traffic rules in effect. */
  rules: string | null;
}

/** How the site is just now. */
export interface Readings {
  /** By the names that `keepsake status` uses, which in a cluster end in `@` and a host. One that cannot be known is left out. */
  answering: Record<string, boolean>;
  /** With the queues of all hosts added up. */
  haproxy: Pick<HaproxyStatus, 'queues'> | null;
  backlog: Backlog | null;
  /** Those that answer, by name. */
  hosts: Record<string, HostReadings>;
}

/** Asks each server for a real answer, on a connection of its own. A process that only exists does not pass. */
export async function takeReadings(site: Site): Promise<Readings> {
  const [here, others, backlog, stores] = await Promise.all([
    takeHostReadings(site),
    askHosts(site, site.otherHosts, 'readingsHere'),
    backlogOf(site).catch(() => null),
    storesAnswering(site),
  ]);
  const answered = [{ host: site.here, result: here }, ...others].flatMap((answer) =>
    'result' in answer ? [answer] : [],
  );
  const hosts = Object.fromEntries(answered.map(({ host, result }) => [host.name, result]));
  const onHosts = site.hosts.flatMap(({ name: host }): [string, boolean][] => {
    if (!site.isCluster) return Object.entries(here.answering);
    const servers = Object.entries({ host: host in hosts, ...hosts[host]?.answering });
    return servers.map(([name, isUp]) => [`${name}@${host}`, isUp]);
  });
  return {
    answering: { ...Object.fromEntries(onHosts), mariadb: backlog !== null, ...stores },
    haproxy: queuesOf(Object.values(hosts).flatMap(({ haproxy }) => haproxy ?? [])),
    backlog,
    hosts,
  };
}

export async function takeHostReadings(site: Site): Promise<HostReadings> {
  const [nginx, haproxy, heartbeats, traffic] = await Promise.all([
    site.isHere('front-end') && nginxAnswers(site),
    haproxyStatus(site).catch(() => null),
    site.here.roles.length > 0
      ? askRedis(site, 'jobs', (redis) => redis.exists(`${WORKER_HEARTBEAT_KEY}:${site.here.name}`))
      : null,
    site.isCluster && askSite(site, 'traffic').catch(() => null),
  ]);
  const answering = {
    ...(site.isHere('front-end') && { nginx }),
    haproxy: haproxy !== null,
    ...Object.fromEntries(haproxy?.webProcesses.map(({ name, isUp }) => [name, isUp]) ?? []),
    ...(heartbeats !== null && { worker: heartbeats === 1 }),
  };
  const rules = traffic ? createHash('sha256').update(JSON.stringify(traffic)).digest('hex') : null;
  return { answering, haproxy, upkeep: upkeepOf(site), rules };
}

async function storesAnswering(site: Site): Promise<Record<string, boolean>> {
  const numbered = (name: string, index: number): string => (index === 0 ? name : `${name}-${index + 1}`);
  const replies = (address: string, request: string): Promise<boolean> => {
    const { host, port } = hostAndPortIn(address);
    return answers(port, request, host);
  };
  const asking: [string, Promise<boolean>][] = [
    ...site.searchNodes.map((node, index): [string, Promise<boolean>] => [
      numbered('search', index),
      searchAnswers(site, node),
    ]),
    ...site.memcachedAddresses.map((address, index): [string, Promise<boolean>] => [
      numbered('memcached', index),
      replies(address, 'version\r\n'),
    ]),
    ...REDIS_NAMES.map((name): [string, Promise<boolean>] => [
      `redis-${name}`,
      askRedis(site, name, (redis) => redis.ping()).then(Boolean),
    ]),
    ...(site.settings.servers.sentinels ?? []).map((address, index): [string, Promise<boolean>] => [
      `redis-sentinel-${index + 1}`,
      replies(address, 'PING\r\n'),
    ]),
  ];
  const found = Object.fromEntries((await nodeStates(site)).map(({ name, isWell }) => [name, isWell]));
  for (const [name, answer] of asking) found[name] = await answer;
  return found;
}

function queuesOf(statuses: HaproxyStatus[]): Readings['haproxy'] {
  const sums = new Map<string, HaproxyStatus['queues'][number]>();
  for (const { name, waiting, running, isUp } of statuses.flatMap(({ queues }) => queues)) {
    const sum = sums.get(name) ?? { waiting: 0, running: 0, isUp };
    sums.set(name, { name, waiting: sum.waiting + waiting, running: sum.running + running, isUp: sum.isUp && isUp });
  }
  return statuses.length > 0 ? { queues: [...sums.values()] } : null;
}

function nginxAnswers(site: Site): Promise<boolean> {
  if (site.settings.servers.nginx) return fetches(`${site.localUrl}/alive`);
  return answers(site.ports.nginxPrivate, 'GET / HTTP/1.0\r\n\r\n', site.here.address);
}

async function fetches(url: string | URL, headers: Record<string, string> = {}): Promise<boolean> {
  const response = await fetch(url, { headers, signal: AbortSignal.timeout(DEADLINE) }).catch(() => null);
  await response?.body?.cancel();
  return response?.ok ?? false;
}

function searchAnswers(site: Site, { host, port }: { host: string; port: number }): Promise<boolean> {
  const { protocol, pathname } = site.searchServerUrl;
  const url = `${protocol}//${host}:${port}${pathname.replace(/\/$/, '')}/_cluster/health?wait_for_status=yellow&timeout=1s`;
  return fetches(url, loginIn(site.searchServerUrl));
}

async function backlogOf(site: Site): Promise<Backlog> {
  const age = (time: string): string => `GREATEST(0, TIMESTAMPDIFF(SECOND, ${time}, UTC_TIMESTAMP()))`;
  const lastProgress = 'GREATEST(createdAt, COALESCE((SELECT MAX(doneAt) FROM mails), createdAt))';
  const [backlog] = await askDatabase<Backlog>(
    site.databaseUrl,
    `SELECT (SELECT COUNT(*) FROM (SELECT 1 FROM events LIMIT ${MAX_EVENTS_COUNTED}) counted) AS events,
      COALESCE((SELECT ${age('createdAt')} FROM events ORDER BY id LIMIT 1), 0) AS oldestSeconds,
      (SELECT name FROM events ORDER BY id LIMIT 1) AS oldestName,
      COALESCE((SELECT ${age(lastProgress)} FROM mails WHERE doneAt IS NULL ORDER BY id LIMIT 1), 0) AS mailSeconds`,
  );
  return backlog!;
}

/** `fetch` refuses an address that has a password in it. */
export function loginIn({ username, password }: URL): Record<string, string> {
  const credentials = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64');
  return username ? { authorization: `Basic ${credentials}` } : {};
}

import { get } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import type { Site } from '#platform/config';
import { haproxyStatusPort } from '#platform/traffic';

const DEADLINE = 2000;

export interface HaproxyStatus {
  /** The queues of URL classes as `queue-NAME`, and the ways to search as `search-NAME`. */
  queues: { name: string; waiting: number; running: number; isUp: boolean }[];
  webProcesses: { name: string; isUp: boolean }[];
  /** Requests that this host's web processes are working on, for any front end. */
  underWay: number;
}

export function haproxyGeneration(site: Site): Promise<string | null> {
  return ask(site, '/generation').catch(() => null);
}

export async function haproxyStatus(site: Site): Promise<HaproxyStatus> {
  const [heading = [], ...lines] = (await ask(site, '/stats;csv'))
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  const rows = lines.map((line) => {
    const field = (name: string): string => line[heading.indexOf(name)] ?? '';
    const [proxy, server] = [field('# pxname'), field('svname')];
    return {
      proxy,
      server,
      waiting: Number(field('qcur')),
      sessions: Number(field('scur')),
      isUp: !field('status').startsWith('DOWN'),
    };
  });
  const servers = rows.filter(({ server }) => server !== 'FRONTEND' && server !== 'BACKEND');
  const sessionsOf = (chosen: typeof rows): number => chosen.reduce((sum, { sessions }) => sum + sessions, 0);
  return {
    queues: rows
      .filter(({ proxy, server }) => server === 'BACKEND' && /^(?:queue|search)-/.test(proxy))
      .map(({ proxy, waiting, isUp }) => ({
        name: proxy,
        waiting,
        running: sessionsOf(servers.filter((row) => row.proxy === proxy)),
        isUp,
      })),
    underWay: sessionsOf(servers.filter(({ proxy }) => /^(?:pool|gate)-/.test(proxy))),
    webProcesses: servers
      .filter(({ proxy, server }) => server.startsWith(`web-${proxy.replace(/^pool-/, '')}-`))
      .map(({ server, isUp }) => ({ name: server, isUp })),
  };
}

/** HAProxy learns that a web process has started only at its next check. */
export async function untilPoolsAreUp(site: Site): Promise<void> {
  for (const deadline = Date.now() + DEADLINE; Date.now() < deadline; await setTimeout(50)) {
    const status = await haproxyStatus(site).catch(() => null);
    if (status?.webProcesses.every(({ isUp }) => isUp)) return;
  }
}

/** On a new connection each time, since a kept one would stay with the worker from before a reload. */
function ask(site: Site, path: string): Promise<string> {
  const target = { host: site.haproxy.host, port: haproxyStatusPort(site), path };
  return new Promise((resolve, reject) => {
    get({ ...target, agent: false, signal: AbortSignal.timeout(DEADLINE) }, (response) => resolve(text(response))).on(
      'error',
      reject,
    );
  });
}

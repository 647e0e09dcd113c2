import type { Site } from '#platform/config';
import { type Traffic, type TrafficPorts, type WebProcess, assignPorts } from '#platform/traffic';

export type StaticError =
  'odd-request' | 'blocked' | 'not-found' | 'too-large' | 'unreachable' | 'switched-off' | 'maintenance';

/** What the web app gives nginx and HAProxy, to serve without it. */
export interface FrontEndFiles {
  assets: Record<string, string>;
  errorPages: Record<StaticError | 'busy', string>;
  securityHeaders: Record<string, string>;
  cookies: Record<'session' | 'flash' | 'wrote' | 'adult', string>;
  maxBodyBytes: number;
}

export type PlannedQueue = Traffic['queues'][string] & { name: string; address: string };

/** traffic.yml with a port for everything in it. */
export interface Plan {
  traffic: Traffic;
  ports: TrafficPorts;
  queues: PlannedQueue[];
  pools: { name: string; processes: WebProcess[] }[];
  /** Those that only the plan before had. HAProxy keeps them, for requests that were sorted under that plan. */
  retired: Pick<Plan, 'queues' | 'pools'>;
}

export function planFor(site: Site, traffic: Traffic, before?: Plan): Plan {
  const ports = assignPorts(site, traffic, before?.ports);
  const queues = Object.entries(traffic.queues).map(([name, queue]) => ({
    ...queue,
    name,
    address: `${site.haproxy.host}:${ports.queues.get(name)}`,
  }));
  const pools = Object.keys(traffic.pools).map((name) => ({
    name,
    processes: ports.webProcesses.filter(({ pool }) => pool === name),
  }));
  const retired = {
    queues: before?.queues.filter(({ name }) => !Object.hasOwn(traffic.queues, name)) ?? [],
    pools: (before?.pools ?? [])
      .filter(({ name }) => !Object.hasOwn(traffic.pools, name))
      .map(({ name }) => ({ name, processes: ports.webProcesses })),
  };
  return { traffic, ports, queues, pools, retired };
}

import type { Site } from '#platform/config';
import { type Traffic, type TrafficPorts, type WebProcess, assignPorts } from '#platform/traffic';

export type StaticError =
  'odd-request' | 'blocked' | 'not-found' | 'too-large' | 'too-long' | 'unreachable' | 'switched-off' | 'maintenance';

/** What the web app gives nginx and HAProxy, to serve without it. */
export interface FrontEndFiles {
  assets: Record<string, string>;
  errorPages: Record<StaticError | 'busy', string>;
  securityHeaders: Record<string, string>;
  cookies: Record<'session' | 'flash' | 'wrote' | 'adult' | 'language', string>;
  maxBodyBytes: number;
  maxUploadBytes: number;
}

export type PlannedQueue = Traffic['queues'][string] & { name: string; address: string };

interface Pool {
  name: string;
  processes: WebProcess[];
}

/** traffic.yml with a port for everything in it. */
export interface Plan {
  /** When the error pages were last written again, which HAProxy notices only by a reload. */
  repaintedAt?: number;
  traffic: Traffic;
  ports: TrafficPorts;
  queues: PlannedQueue[];
  pools: Pool[];
  /** Those that only the plan before had. HAProxy keeps them, for requests that were sorted under that plan. */
  retired: Pick<Plan, 'queues' | 'pools'>;
}

export function planFor(site: Site, traffic: Traffic, before?: Plan): Plan {
  const ports = assignPorts(site, traffic, before?.ports);
  if (!site.isHere('web')) ports.webProcesses = [];
  const frontEnds = site.hostsThatAre('front-end').map(({ name }) => name);
  const shareOf = (whole: number): number => share(whole, frontEnds.length, frontEnds.indexOf(site.here.name));
  const queues = Object.entries(traffic.queues).map(([name, queue]) => ({
    ...queue,
    minconn: shareOf(queue.minconn),
    maxconn: shareOf(queue.maxconn),
    fullconn: shareOf(queue.fullconn),
    maxqueue: shareOf(queue.maxqueue),
    name,
    address: `${site.haproxy.host}:${ports.queues.get(name)}`,
  }));
  const pools = Object.keys(traffic.pools).map((name) => ({
    name,
    processes: ports.webProcesses.filter(({ pool }) => pool === name),
  }));
  return following(before, { traffic, ports, queues, pools });
}

/** A queue's figures are for the whole site. The shares add up to the whole, except that every front end gets at least 1. */
export function share(whole: number, parts: number, place: number): number {
  return Math.max(1, Math.floor(whole / parts) + Number(place < whole % parts));
}

/** The plan as it must be to take over from `before`. */
export function following(before: Plan | undefined, plan: Omit<Plan, 'retired'>): Plan {
  const { traffic, ports } = plan;
  const retired = {
    queues: before?.queues.filter(({ name }) => !Object.hasOwn(traffic.queues, name)) ?? [],
    pools: (before?.pools ?? [])
      .filter(({ name }) => !Object.hasOwn(traffic.pools, name))
      .map((pool) => ({ name: pool.name, processes: standInsFor(pool, ports.webProcesses) })),
  };
  return { ...plan, retired };
}

/** The plan with only the processes that are running. A pool that has none yet borrows some. */
export function makingDoWith(running: WebProcess[], plan: Plan): Plan {
  const makeDo = (pool: Pool): Pool => {
    const own = pool.processes.filter((wanted) => running.some((process) => process.name === wanted.name));
    return { name: pool.name, processes: own.length > 0 ? own : standInsFor(pool, running) };
  };
  return {
    ...plan,
    pools: plan.pools.map(makeDo),
    retired: { ...plan.retired, pools: plan.retired.pools.map(makeDo) },
  };
}

/** Those of the pool's own priority. On a busy machine a process of low priority can starve, and its requests are then cut off. */
function standInsFor({ processes }: Pool, among: WebProcess[]): WebProcess[] {
  const alike = among.filter(({ lowPriority }) => lowPriority === processes[0]!.lowPriority);
  return alike.length > 0 ? alike : among;
}

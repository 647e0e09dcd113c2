import { type Site, SetupProblem } from '#platform/config';
import { MAX_PROCESSES, MAX_QUEUES, type Traffic } from './traffic-schema.js';

/** The application's ways to the search server. Each has an HAProxy port, so that none can starve another. */
export const SEARCH_LANES = ['queries', 'indexing', 'autocomplete'] as const;
export type SearchLane = (typeof SEARCH_LANES)[number];

const PORTS_BEFORE_QUEUES = 10;

export function searchLanePort(site: Site, lane: SearchLane): number {
  return site.haproxy.firstPort + SEARCH_LANES.indexOf(lane);
}

export function haproxyStatusPort(site: Site): number {
  return site.haproxy.firstPort + PORTS_BEFORE_QUEUES - 1;
}

export interface WebProcess {
  name: string;
  pool: string;
  port: number;
  lowPriority: boolean;
}

export interface TrafficPorts {
  queues: Map<string, number>;
  webProcesses: WebProcess[];
}

/** What was there before keeps its port, and nothing new takes a port that may still be in use. */
export function assignPorts(site: Site, traffic: Traffic, before?: TrafficPorts): TrafficPorts {
  const processes = Object.entries(traffic.pools).flatMap(([pool, { processes, lowPriority }]) =>
    Array.from({ length: processes }, (_, index) => ({ pool, lowPriority, name: `web-${pool}-${index + 1}` })),
  );
  const webPorts = assign(
    processes.map(({ name }) => name),
    { first: site.ports.web, count: MAX_PROCESSES },
    new Map(before?.webProcesses.map(({ name, port }) => [name, port])),
  );
  const queuePorts = { first: site.haproxy.firstPort + PORTS_BEFORE_QUEUES, count: MAX_QUEUES };
  return {
    queues: assign(Object.keys(traffic.queues), queuePorts, before?.queues),
    webProcesses: processes.map((process) => ({ ...process, port: webPorts.get(process.name)! })),
  };
}

function assign(
  names: string[],
  range: { first: number; count: number },
  before = new Map<string, number>(),
): Map<string, number> {
  const taken = new Set(before.values());
  const free = Array.from({ length: range.count }, (_, index) => range.first + index).filter(
    (port) => !taken.has(port),
  );
  return new Map(
    names.map((name) => {
      const port = before.get(name) ?? free.shift();
      if (!port)
        throw new SetupProblem(`There is no port for ${name} while the old ones are in use. Apply the removals first.`);
      return [name, port];
    }),
  );
}

import type { Site } from '#platform/config';
import type { Traffic } from './traffic.js';

/** The application's ways to the search server. Each has an HAProxy port, so that none can starve another. */
export const SEARCH_LANES = ['queries', 'indexing'] as const;
export type SearchLane = (typeof SEARCH_LANES)[number];

const PORTS_KEPT_FOR_LANES = 10;

export function searchLanePort(site: Site, lane: SearchLane): number {
  return site.haproxy.firstPort + SEARCH_LANES.indexOf(lane);
}

export function queuePort(site: Site, traffic: Traffic, queue: string): number {
  return site.haproxy.firstPort + PORTS_KEPT_FOR_LANES + Object.keys(traffic.queues).indexOf(queue);
}

export function webProcesses(site: Site, traffic: Traffic): { name: string; pool: string; port: number }[] {
  return Object.entries(traffic.pools)
    .flatMap(([pool, { processes }]) =>
      Array.from({ length: processes }, (_, index) => ({ pool, name: `web-${pool}-${index + 1}` })),
    )
    .map((process, index) => ({ ...process, port: site.ports.web + index }));
}

import { REDIS_NAMES, type RedisName } from './settings-schema.js';

export const PORT_BLOCK_SIZE = 100;

/** Where each private server listens, within the site's block of loopback ports. */
export interface PrivatePorts {
  mariadb: number;
  search: number;
  searchTransport: number;
  memcached: number;
  redis: Record<RedisName, number>;
  /** Metrics and health, over TCP. nginx reports each request to the same number, over UDP. */
  monitor: number;
  /** Where nginx takes the markers of works that must leave the page cache. */
  nginxPrivate: number;
  /** The first of 40, one for each web process. */
  web: number;
  /** The first of 50: the application's ways to search, HAProxy's status, then the queues. */
  haproxy: number;
  /** The proxy before Galera. */
  databaseWrites: number;
  databaseReads: number;
  /** In a cluster, where other front ends reach this host's pools, and where other hosts reach its controls. */
  gate: number;
  controls: number;
}

export function privatePortsFrom(first: number): PrivatePorts {
  const redis = Object.fromEntries(REDIS_NAMES.map((name, index) => [name, first + 4 + index]));
  return {
    mariadb: first,
    search: first + 1,
    searchTransport: first + 2,
    memcached: first + 3,
    redis: redis as Record<RedisName, number>,
    monitor: first + 8,
    nginxPrivate: first + 9,
    web: first + 10,
    haproxy: first + 50,
    databaseWrites: first + 53,
    databaseReads: first + 54,
    gate: first + 55,
    controls: first + 56,
  };
}

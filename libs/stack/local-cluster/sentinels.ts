import { REDIS_NAMES } from '#platform/config';
import { redisIn, redisServer } from '../servers/memory-stores.js';
import type { Host, Server } from '../servers/server.js';
import { storePorts } from './layout.js';

/** A replica for each Redis, and three sentinels that put it in charge when the primary is lost. */
export function replicasAndSentinels(host: Host): Promise<Server[]> {
  const { address, ports, secrets } = host.site;
  const { replicas, sentinels } = storePorts(address.firstPrivatePort);
  const watching = REDIS_NAMES.flatMap((name) => [
    `sentinel monitor keepsake-${name} 127.0.0.1 ${ports.redis[name]} 2`,
    `sentinel auth-pass keepsake-${name} ${secrets.redis}`,
    `sentinel down-after-milliseconds keepsake-${name} 2000`,
    `sentinel failover-timeout keepsake-${name} 5000`,
  ]);
  return Promise.all([
    ...REDIS_NAMES.map((name, index) => redisServer(host, name, replicas[index])),
    ...sentinels.map((port, index) => redisIn(host, `redis-sentinel-${index + 1}`, port, watching, ['--sentinel'])),
  ]);
}

import type { Site } from '#platform/config';
import { WORKER_HEARTBEAT_KEY } from '#platform/events';
import type { RedisConnections } from '#platform/redis';

const INTERVAL = 500;
const LIFETIME = 5000;

/** Lets the health check tell a worker that is running from one that only exists. */
export function startHeartbeat(site: Site, connections: RedisConnections): void {
  const [redis, key] = [connections.forRequests('jobs'), `${WORKER_HEARTBEAT_KEY}:${site.here.name}`];
  // The connection logs its own errors.
  setInterval(() => void redis.set(key, '', 'PX', LIFETIME).catch(() => {}), INTERVAL).unref();
}

import { WORKER_HEARTBEAT_KEY } from '#platform/events';
import type { RedisConnections } from '#platform/redis';

const INTERVAL = 500;
const LIFETIME = 5000;

/** Lets the health check tell a worker that is running from one that only exists. */
export function startHeartbeat(connections: RedisConnections): void {
  const redis = connections.forRequests('jobs');
  // The connection logs its own errors.
  setInterval(() => void redis.set(WORKER_HEARTBEAT_KEY, '', 'PX', LIFETIME).catch(() => {}), INTERVAL).unref();
}

import type { RedisName } from '#platform/config';
import { type Host, type Server, answers, programPath, serverFolder } from './server.js';

export function memcachedServer({ site, user }: Host): Server {
  const port = site.ports.memcached;
  const { memory } = site.settings.cache;
  const megabytes = Number.parseInt(memory) * (memory.endsWith('g') ? 1024 : 1);
  return {
    name: 'memcached',
    layer: 'store',
    port,
    cwd: '/',
    command: user.command([
      programPath('memcached'),
      '--listen=127.0.0.1',
      `--port=${port}`,
      '--udp-port=0',
      `--memory-limit=${megabytes}`,
    ]),
    isReady: () => answers(port, 'version\r\n'),
  };
}

/** No Redis writes to disk. MariaDB refills what matters, and rate-limit counters must never be stored. */
export async function redisServer(host: Host, name: RedisName): Promise<Server> {
  const port = host.site.ports.redis[name];
  const settings = [
    'bind 127.0.0.1',
    `port ${port}`,
    `requirepass ${host.site.secrets.redis}`,
    'save ""',
    'appendonly no',
    'maxmemory 256mb',
    // BullMQ's keys only make sense together.
    `maxmemory-policy ${name === 'jobs' ? 'noeviction' : 'volatile-ttl'}`,
  ];
  return {
    name: `redis-${name}`,
    layer: 'store',
    port,
    cwd: await serverFolder(host, `redis-${name}`, { 'redis.conf': settings.join('\n') }),
    command: host.user.command([programPath('redis-server'), 'redis.conf']),
    isReady: () => answers(port, 'PING\r\n'),
  };
}

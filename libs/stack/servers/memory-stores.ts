import { type RedisName, megabytesIn } from '#platform/config';
import { type Host, type Server, answers, programPath, serverFolder } from './server.js';

export function memcachedServer({ site, user }: Host, name = 'memcached', port = site.ports.memcached): Server {
  return {
    name,
    layer: 'store',
    port,
    cwd: '/',
    command: user.command([
      programPath('memcached'),
      '--listen=127.0.0.1',
      `--port=${port}`,
      '--udp-port=0',
      `--memory-limit=${megabytesIn(site.settings.cache.memory)}`,
    ]),
    isReady: () => answers(port, 'version\r\n'),
  };
}

/** No Redis writes to disk. MariaDB refills what matters, and rate-limit counters must never be stored. */
export function redisServer(host: Host, name: RedisName, replicaPort?: number): Promise<Server> {
  const primaryPort = host.site.ports.redis[name];
  return redisIn(host, `redis-${name}${replicaPort ? '-2' : ''}`, replicaPort ?? primaryPort, [
    'save ""',
    'appendonly no',
    'maxmemory 256mb',
    // BullMQ's keys only make sense together.
    `maxmemory-policy ${name === 'jobs' ? 'noeviction' : 'volatile-ttl'}`,
    `masterauth ${host.site.secrets.redis}`,
    'repl-diskless-sync yes',
    'repl-diskless-sync-delay 0',
    'repl-diskless-load swapdb',
    ...(replicaPort ? [`replicaof 127.0.0.1 ${primaryPort}`] : []),
  ]);
}

export async function redisIn(
  host: Host,
  name: string,
  port: number,
  settings: string[],
  options: string[] = [],
): Promise<Server> {
  const lines = ['bind 127.0.0.1', `port ${port}`, `requirepass ${host.site.secrets.redis}`, ...settings];
  return {
    name,
    layer: 'store',
    port,
    cwd: await serverFolder(host, name, { 'redis.conf': lines.join('\n') }),
    command: host.user.command([programPath('redis-server'), 'redis.conf', ...options]),
    isReady: () => answers(port, 'PING\r\n'),
  };
}

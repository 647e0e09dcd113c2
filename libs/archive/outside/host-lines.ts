import { Injectable } from '@nestjs/common';
import { Redis } from 'ioredis';
import { Site } from '#platform/config';
import { RedisConnections } from '#platform/redis';
import type { OutsideFeed } from './outside-feed.js';

const HOSTS = 'feeds:hosts';
const LINE = 'feeds:line:';
const MAX_HOST_REST = 3_600_000;

/** Takes the first feed in the line of each host that is free, and holds the host. A host with no line is forgotten. */
const TAKE = `
  local taken = {}
  for index, host in ipairs(redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'LIMIT', 0, ARGV[3])) do
    local feedId = redis.call('ZPOPMIN', '${LINE}' .. host)[1]
    if feedId then redis.call('ZADD', KEYS[1], ARGV[2], host) else redis.call('ZREM', KEYS[1], host) end
    taken[index] = { host, feedId }
  end
  return taken`;

/** Feeds that are due wait in a line for their host. All workers together ask a host for one at a time, with a gap between. */
@Injectable()
export class HostLines {
  private readonly redis: Redis;

  constructor(
    connections: RedisConnections,
    private readonly site: Site,
  ) {
    this.redis = connections.forRequests('activity');
  }

  /** One that is waiting already keeps its place. */
  async join(feeds: Pick<OutsideFeed, 'id' | 'host'>[]): Promise<void> {
    const [joining, now] = [this.redis.multi(), Date.now()];
    for (const { id, host } of feeds) joining.zadd(LINE + host, 'NX', now, id).zadd(HOSTS, 'NX', now, host);
    await joining.exec();
  }

  /** Null if no host is free. Each that is taken must be released, or it stays held for as long as a check can take. */
  async take(limit: number): Promise<{ host: string; feedId: number }[] | null> {
    const now = Date.now();
    const taken = (await this.redis.eval(TAKE, 1, HOSTS, now, now + 3 * this.site.settings.feeds.timeout, limit)) as [
      string,
      string?,
    ][];
    return taken.length > 0
      ? taken.flatMap(([host, feedId]) => (feedId ? { host, feedId: Number(feedId) } : []))
      : null;
  }

  /** For a request that took no place in the line. Like `isResting`, it does without a Redis that is away. */
  async rest(host: string, milliseconds: number): Promise<void> {
    await this.redis.zadd(HOSTS, 'GT', Date.now() + Math.min(milliseconds, MAX_HOST_REST), host).catch(() => {});
  }

  /** For longer than any check can hold it. */
  async isResting(host: string): Promise<boolean> {
    const until = await this.redis.zscore(HOSTS, host).catch(() => null);
    return Number(until) > Date.now() + 3 * this.site.settings.feeds.timeout;
  }

  async release(host: string, restMilliseconds = 0): Promise<void> {
    const rest = Math.max(this.site.settings.feeds.hostGap, Math.min(restMilliseconds, MAX_HOST_REST));
    await this.redis.zadd(HOSTS, Date.now() + rest, host);
  }
}

import { Injectable } from '@nestjs/common';
import { Redis } from 'ioredis';
import { Site } from '#platform/config';
import { Database, inBatches, sql } from '#platform/database';
import { RedisConnections } from '#platform/redis';

const BUILT = 'feeds:rings-built';
const SECONDS_BETWEEN_REBUILDS = 3600;
const MAX_STEPS = 5000;
const BATCH_SIZE = 1000;

/**
 * Moves from the head of each ring to its tail as many feeds as the time since its last turn has earned. A ring that
 * has never turned is a whole round behind, so after an outage every feed is checked once.
 */
const TURN = `
  local now, due = tonumber(ARGV[1]), {}
  for index, ring in ipairs(KEYS) do
    local period, size = tonumber(ARGV[index + 1]), redis.call('LLEN', ring)
    local turnedAt = math.max(tonumber(redis.call('GET', ring .. ':turned') or 0), now - period)
    local steps = math.min(math.floor((now - turnedAt) * size / period), ${MAX_STEPS})
    due[index] = {}
    for step = 1, steps do due[index][step] = redis.call('LMOVE', ring, ring, 'LEFT', 'RIGHT') end
    redis.call('SET', ring .. ':turned', size == 0 and now or turnedAt + steps * period / size)
  end
  return due`;

const keyOfRing = (ring: number): string => `feeds:ring:${ring}`;

/** Lists of feeds that go round once in each of the times in `feeds.rings`. A feed's row says which it belongs in. */
@Injectable()
export class Rings {
  readonly slowest: number;
  private readonly periods: number[];
  private readonly redis: Redis;

  constructor(
    connections: RedisConnections,
    private readonly db: Database,
    site: Site,
  ) {
    this.redis = connections.forRequests('activity');
    this.periods = site.settings.feeds.rings;
    this.slowest = this.periods.length - 1;
  }

  /** The feeds whose turn has come. */
  async turn(): Promise<number[]> {
    if (!(await this.redis.exists(BUILT))) await this.rebuild();
    const keys = this.periods.map((_, ring) => keyOfRing(ring));
    return ((await this.redis.eval(TURN, keys.length, ...keys, Date.now(), ...this.periods)) as string[][])
      .flat()
      .map(Number);
  }

  /** Null is no ring. A feed that has just had its turn is near the tail, so that is where the search begins. */
  async move(feedId: number, from: number | null, to: number | null): Promise<void> {
    const moving = this.redis.multi();
    if (from !== null) moving.lrem(keyOfRing(Math.min(from, this.slowest)), -1, feedId);
    if (to !== null) moving.rpush(keyOfRing(Math.min(to, this.slowest)), feedId);
    await moving.exec();
  }

  /** Makes the lists agree with MariaDB. Once an hour, this also mends a move that a crash has cut short. */
  private async rebuild(): Promise<void> {
    // Read first, so that a move made meanwhile is not undone.
    const before = await Promise.all(this.periods.map((_, ring) => this.listed(ring)));
    const wanted = this.periods.map(() => new Set<number>());
    for (let afterId: number | undefined = 0; afterId !== undefined;) {
      const rows: { id: number; ring: number }[] = await sql`
        SELECT id, ring FROM outside_feeds WHERE id > ${afterId} AND ring IS NOT NULL ORDER BY id LIMIT ${BATCH_SIZE}`.rows(
        this.db.read,
      );
      for (const { id, ring } of rows) wanted[Math.min(ring, this.slowest)]!.add(id);
      afterId = rows[BATCH_SIZE - 1]?.id;
    }
    for (const [ring, missing] of wanted.entries()) {
      for (const id of before[ring]!) if (!missing.delete(id)) await this.move(id, ring, null);
      for (const id of await this.listed(ring)) missing.delete(id);
      for (const ids of inBatches([...missing], BATCH_SIZE)) await this.redis.rpush(keyOfRing(ring), ...ids);
    }
    await this.redis.set(BUILT, 1, 'EX', SECONDS_BETWEEN_REBUILDS);
  }

  private async listed(ring: number): Promise<number[]> {
    return (await this.redis.lrange(keyOfRing(ring), 0, -1)).map(Number);
  }
}

import { createHmac } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Redis } from 'ioredis';
import { RateLimiterMemory, RateLimiterRedis } from 'rate-limiter-flexible';
import { Site } from '#platform/config';
import { RedisConnections } from '#platform/redis';
import { TooManyAttempts } from '#platform/rules';
import { type Rate, type RequestRules, visitorNetworkOf } from '#platform/traffic';

/** The limits of traffic.yml. A member is counted by account, so that people who share an address do not share a limit. */
@Injectable()
export class RequestLimits {
  private readonly redis: Redis;
  private readonly countersByWindow = new Map<number, RateLimiterRedis>();

  constructor(
    connections: RedisConnections,
    private readonly site: Site,
  ) {
    this.redis = connections.forRequests('limits');
  }

  /** Counts a request, and refuses it if it is past its class's limit. */
  async count({ urlClass, limits }: RequestRules, memberId: number | undefined, address: string): Promise<void> {
    const rate = memberId ? limits.member : limits.address;
    if (rate) await this.consume(`${urlClass} ${memberId ?? visitorNetworkOf(address)}`, rate);
  }

  /** `who` names the asker and what they ask for. Redis sees only its hash. */
  async consume(who: string, rate: Rate, explanation?: string): Promise<void> {
    const key = createHmac('sha256', this.site.secrets.signing)
      .update(`limit ${rate.seconds} ${who}`)
      .digest('base64url')
      .slice(0, 22);
    const { consumedPoints, msBeforeNext } = await this.countersFor(rate.seconds).consume(key);
    if (consumedPoints > rate.requests)
      throw new TooManyAttempts(Math.max(1, Math.ceil(msBeforeNext / 1000)), explanation);
  }

  /** The library only counts, so that a changed limit applies to counts under way. Without Redis, it counts in memory. */
  private countersFor(seconds: number): RateLimiterRedis {
    let counters = this.countersByWindow.get(seconds);
    if (!counters) {
      const options = { points: Number.MAX_SAFE_INTEGER, duration: seconds, keyPrefix: 'requests' };
      const insuranceLimiter = new RateLimiterMemory(options);
      counters = new RateLimiterRedis({ ...options, storeClient: this.redis, insuranceLimiter });
      this.countersByWindow.set(seconds, counters);
    }
    return counters;
  }
}

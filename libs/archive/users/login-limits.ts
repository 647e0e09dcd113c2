import { createHmac } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { RateLimiterMemory, RateLimiterRedis } from 'rate-limiter-flexible';
import { Site } from '#platform/config';
import { RedisConnections } from '#platform/redis';
import { TooManyAttempts } from '#platform/rules';
import { visitorNetworkOf } from '#platform/traffic';

/** A name that fails this many times its limit, over all addresses, is being guessed at from many places. */
const UNDER_ATTACK_FACTOR = 3;
const FAILURES_UNDER_ATTACK = 2;

/**
 * Limits failed logins by address, and by name from each address. A name under attack gives each address fewer tries,
 * but never none, so a stranger cannot lock its owner out.
 */
@Injectable()
export class LoginLimits {
  private readonly counters: RateLimiterRedis;

  constructor(
    redis: RedisConnections,
    private readonly site: Site,
  ) {
    // Only the counting is left to the library. While Redis is away, each process counts by itself.
    const options = {
      points: Number.MAX_SAFE_INTEGER,
      duration: Math.ceil(site.settings.accounts.loginFailureWindow / 1000),
    };
    const insuranceLimiter = new RateLimiterMemory(options);
    this.counters = new RateLimiterRedis({
      ...options,
      keyPrefix: 'login',
      storeClient: redis.forRequests('limits'),
      insuranceLimiter,
    });
  }

  /** Counts the attempt as a failure before the password is checked, so that a burst of guesses is counted whole. */
  async begin(name: string, clientAddress: string): Promise<{ succeeded(): Promise<void> }> {
    const address = visitorNetworkOf(clientAddress);
    const { loginFailuresPerName, loginFailuresPerAddress } = this.site.settings.accounts;
    const keys = { address: this.key('', address), name: this.key(name, ''), both: this.key(name, address) };
    const [byAddress, byName, byBoth] = await Promise.all([
      this.counters.consume(keys.address),
      this.counters.consume(keys.name),
      this.counters.consume(keys.both),
    ]);

    const underAttack = byName.consumedPoints > loginFailuresPerName * UNDER_ATTACK_FACTOR;
    const exceeded = [
      byAddress.consumedPoints > loginFailuresPerAddress && byAddress,
      byBoth.consumedPoints > (underAttack ? FAILURES_UNDER_ATTACK : loginFailuresPerName) && byBoth,
    ].find(Boolean);
    if (exceeded) throw new TooManyAttempts(Math.max(1, Math.ceil(exceeded.msBeforeNext / 1000)));

    return {
      succeeded: async () => {
        await Promise.all([
          this.counters.reward(keys.address),
          this.counters.reward(keys.name),
          this.counters.delete(keys.both),
        ]);
      },
    };
  }

  /** Redis never sees a name or an address. */
  private key(name: string, address: string): string {
    return createHmac('sha256', this.site.secrets.signing).update(`login ${address} ${name}`).digest('base64url');
  }
}

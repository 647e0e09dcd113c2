import { setTimeout } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Database } from '#platform/database';
import { t } from '#platform/i18n';
import { RedisConnections } from '#platform/redis';
import { Unavailable } from '#platform/rules';
import { type Asker, type FlagName, type FlagState, ON, isOnFor } from './definitions.js';
import { DatabaseFlagStore, type FlagStates, type FlagStore, RedisFlagStore, newestOf } from './stores.js';

const POLL_INTERVAL = 400;
const DATABASE_INTERVAL = 5000;
const RETRY_AFTER_SECONDS = 300;

/**
 * Each process keeps the flags in memory, so asking costs nothing. It follows Redis closely, and MariaDB now and then or
 * when Redis is away. A store that has fallen behind is put right by whichever process notices.
 *
 *     const fandoms = this.flags.isOn('facets', visit) ? await this.listings.activeFandoms(…) : [];
 */
@Injectable()
export class Flags {
  private states: FlagStates = {};
  private readonly redis: FlagStore;
  private readonly database: FlagStore;
  private databaseDueAt = 0;

  constructor(connections: RedisConnections, db: Database) {
    this.redis = new RedisFlagStore(connections.forRequests('flags'));
    this.database = new DatabaseFlagStore(db);
  }

  isOn(name: FlagName, asker?: Asker): boolean {
    return isOnFor(name, this.states[name] ?? ON, asker);
  }

  stateOf(name: FlagName): FlagState {
    return this.states[name] ?? ON;
  }

  /** Returns when the other processes have had time to notice. If Redis is away, they find it in MariaDB. */
  async set(name: FlagName, percent: number): Promise<void> {
    const before = newestOf(this.states, await this.database.read())[name] ?? ON;
    const state = { percent, members: [], changedAt: Math.max(Date.now(), before.changedAt + 1) };
    await this.database.write(name, state);
    await this.redis.write(name, state).catch(() => {});
    this.states = newestOf(this.states, { [name]: state });
    await setTimeout(POLL_INTERVAL * 1.5);
  }

  /** For a page that cannot do without the feature. */
  require(name: FlagName, asker?: Asker): void {
    if (this.isOn(name, asker)) return;
    const message = t(
      'This part of the archive is switched off for a while, so that works can still be read. Try again later.',
    );
    throw new Unavailable(message, 'flag-off', RETRY_AFTER_SECONDS);
  }

  /** Loads the flags, and follows them for as long as the process runs. Neither store waits for the other. */
  async follow(): Promise<void> {
    await Promise.all([this.checkRedis(), this.checkDatabase()]);
    void repeat(() => this.checkRedis());
    void repeat(() => this.checkDatabase());
  }

  private async checkRedis(): Promise<void> {
    await this.reconcile(this.redis).catch(() => (this.databaseDueAt = 0));
  }

  private async checkDatabase(): Promise<void> {
    if (Date.now() < this.databaseDueAt) return;
    this.databaseDueAt = Date.now() + DATABASE_INTERVAL;
    await this.reconcile(this.database).catch(() => (this.databaseDueAt = 0));
  }

  private async reconcile(store: FlagStore): Promise<void> {
    const stored = await store.read();
    this.states = newestOf(this.states, stored);
    for (const [name, state] of Object.entries(this.states)) {
      if (state && state.changedAt > (stored[name]?.changedAt ?? 0)) await store.write(name, state);
    }
  }
}

async function repeat(check: () => Promise<void>): Promise<never> {
  for (;;) {
    await setTimeout(POLL_INTERVAL, null, { ref: false });
    await check();
  }
}

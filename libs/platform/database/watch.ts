import { type Connection, createConnection } from 'mysql2';
import type { Site } from '#platform/config';
import { log } from '#platform/logging';

const TICK = 250;
const FAILOVER_TIME = 8000;

export class DatabaseAway extends Error {}

/**
 * A frozen or cut-off MariaDB gives no error, only silence, and requests would pile up behind it. This pings it on a
 * connection of its own. Silence is counted in ticks and not by the clock, so that a busy process does not blame MariaDB.
 */
export class DatabaseWatch {
  isAway = false;
  private readonly waiting = new Set<(error: Error) => void>();
  private ticksAllowed: number;
  private silentTicks = 0;
  private connection: Connection | undefined;
  private isAsking = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly site: Site) {
    this.ticksAllowed = Math.max(2, Math.ceil(site.settings.database.downAfter / TICK));
  }

  /** A proxy takes some seconds to give up on a silent Galera node, and requests should outwait that. */
  allowForFailover(): void {
    this.ticksAllowed = Math.max(this.ticksAllowed, FAILOVER_TIME / TICK);
  }

  start(): void {
    this.timer = setInterval(() => this.tick(), TICK).unref();
  }

  stop(): void {
    clearInterval(this.timer);
    this.hangUp();
  }

  /** Stops waiting for `work` if MariaDB goes away. The work itself goes on, and may still finish. */
  unlessAway<Result>(work: Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.waiting.add(reject);
      void work.then(resolve, reject).finally(() => this.waiting.delete(reject));
    });
  }

  private tick(): void {
    if (++this.silentTicks % this.ticksAllowed === 0) this.giveUp();
    if (!this.isAsking) this.ask();
  }

  private giveUp(): void {
    this.hangUp();
    if (this.isAway) return;
    this.isAway = true;
    log.error('MariaDB is not answering');
    for (const reject of this.waiting) reject(new DatabaseAway());
    this.waiting.clear();
  }

  private ask(): void {
    const uri = this.site.databaseUrl;
    const connection = (this.connection ??= createConnection({ uri }).on('error', () => {}));
    this.isAsking = true;
    connection.ping((error) => {
      if (connection !== this.connection) return;
      if (error) return this.hangUp();
      if (this.isAway) log.info('MariaDB is answering again');
      this.isAsking = this.isAway = false;
      this.silentTicks = 0;
    });
  }

  private hangUp(): void {
    this.connection?.destroy();
    this.connection = undefined;
    this.isAsking = false;
  }
}

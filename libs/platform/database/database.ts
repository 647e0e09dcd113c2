import { setTimeout } from 'node:timers/promises';
import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import type { Pool } from 'mysql2';
import { type DataSource, type EntityManager, getMetadataArgsStorage } from 'typeorm';
import { Site } from '#platform/config';
import { dataSourceFor } from './connection.js';
import { DatabaseAway, DatabaseWatch } from './watch.js';

export type Reader = EntityManager;
export type Transaction = EntityManager & { readonly inTransaction: unique symbol };

type FollowUp = () => Promise<void>;

const MAX_ATTEMPTS = 5;

/** The two doors to MariaDB: `read`, and `transaction` for every write. */
@Injectable()
export class Database implements OnModuleInit, OnApplicationShutdown {
  /** A web process starts this, so that its requests fail quickly. Elsewhere, work waits for MariaDB to come back. */
  readonly watch: DatabaseWatch;
  private readonly source: DataSource;
  private readonly followUps = new WeakMap<Transaction, FollowUp[]>();

  constructor(private readonly site: Site) {
    // An entity registers itself when its file is imported, so each app gets those of the areas that it uses.
    const entities = getMetadataArgsStorage().tables.map((table) => table.target);
    this.source = dataSourceFor(site.databaseUrl, { entities });
    this.watch = new DatabaseWatch(site);
  }

  get read(): Reader {
    if (this.watch.isAway) throw new DatabaseAway();
    return this.source.manager;
  }

  /** `work` is run again from the start after a deadlock, so it must do nothing but use `tx`. */
  async transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    for (let attempt = 1; ; attempt++) {
      if (this.watch.isAway) throw new DatabaseAway();
      try {
        const followUps: FollowUp[] = [];
        const result = await this.source.transaction((tx) => {
          this.followUps.set(tx as Transaction, followUps);
          return work(tx as Transaction);
        });
        await Promise.allSettled(followUps.map((followUp) => followUp()));
        return result;
      } catch (error) {
        if (codeOf(error) !== 'ER_LOCK_DEADLOCK' || attempt === MAX_ATTEMPTS) throw error;
        await setTimeout(Math.random() * 20 * attempt);
      }
    }
  }

  /** Runs between the commit and the return of `transaction`. Its failure is ignored, so record an event for it too. */
  afterCommit(tx: Transaction, followUp: FollowUp): void {
    this.followUps.get(tx)!.push(followUp);
  }

  async onModuleInit(): Promise<void> {
    await this.source.initialize();
    await this.prepareEveryConnection();
  }

  async onApplicationShutdown(): Promise<void> {
    this.watch.stop();
    if (this.source.isInitialized) await this.source.destroy();
  }

  /** Set per connection, so that it also holds on a server that we did not configure. */
  private async prepareEveryConnection(): Promise<void> {
    const seconds = this.site.settings.database.statementTimeout / 1000;
    // Left to itself, MariaDB turns a long IN list into a join, and may then scan the whole table.
    const prepare = `SET in_predicate_conversion_threshold = 0, max_statement_time = ${seconds}, time_zone = '+00:00', group_concat_max_len = 8000000, tx_isolation = 'READ-COMMITTED',
      sql_mode = 'STRICT_ALL_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION'`;
    // TypeORM has opened one connection by now, and offers no hook for those to come.
    await this.source.query(prepare);
    const { pool } = this.source.driver as unknown as { pool: Pool };
    pool.on('connection', (connection) => connection.query(prepare, (error) => error && connection.destroy()));
  }
}

/** A unique key refused the row. */
export function isDuplicate(error: unknown): boolean {
  return codeOf(error) === 'ER_DUP_ENTRY';
}

/** The server could not be reached, or a statement ran past its deadline. */
export function isDatabaseAway(error: unknown): boolean {
  if (error instanceof DatabaseAway) return true;
  const STATEMENT_TIMEOUT = 1969;
  const timedOut = error instanceof Error && 'errno' in error && error.errno === STATEMENT_TIMEOUT;
  return (
    timedOut ||
    /^(?:ECONN|ETIMEDOUT|EPIPE|PROTOCOL_CONNECTION_LOST|ER_LOCK_WAIT_TIMEOUT|ER_SERVER_SHUTDOWN|ER_CON_COUNT_ERROR)/.test(
      codeOf(error),
    )
  );
}

function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

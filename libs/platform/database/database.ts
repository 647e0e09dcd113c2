import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { type DataSource, type EntityManager, getMetadataArgsStorage } from 'typeorm';
import { Site } from '#platform/config';
import { dataSourceFor, hangUp, readDirectly, setOnEveryConnection, wrapQueries, typeCast } from './connection.js';
import { isNodeLost, patiently } from './failures.js';
import { GaleraWrite } from './galera-write.js';
import { DatabaseAway, DatabaseWatch } from './watch.js';

export type Reader = EntityManager;
export type Transaction = EntityManager & { readonly inTransaction: unique symbol };

type FollowUp = () => Promise<void>;

/** The two doors to MariaDB: `read`, and `transaction` for every write. */
@Injectable()
export class Database implements OnModuleInit, OnApplicationShutdown {
  /** A web process starts this, so that its requests fail quickly. Elsewhere, work waits for MariaDB to come back. */
  readonly watch: DatabaseWatch;
  isGalera = false;
  private readonly reads: DataSource;
  private readonly writes: DataSource;
  private readonly followUps = new WeakMap<Transaction, FollowUp[]>();

  constructor(private readonly site: Site) {
    // An entity registers itself when its file is imported, so each app gets those of the areas that it uses.
    const entities = getMetadataArgsStorage().tables.map((table) => table.target);
    this.reads = dataSourceFor(site.databaseReadUrl, { entities });
    this.writes = dataSourceFor(site.databaseUrl, { entities, extra: { typeCast } });
    this.watch = new DatabaseWatch(site);
  }

  /** In Galera this goes to any node, which first waits until it has all that was committed before the statement. */
  get read(): Reader {
    if (this.watch.isAway) throw new DatabaseAway();
    return this.reads.manager;
  }

  /** `work` is run again from the start after a deadlock or a failover, so it must do nothing but use `tx`. */
  async transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    let followUps: FollowUp[] = [];
    const perform = (tx: EntityManager): Promise<Result> => {
      this.followUps.set(tx as Transaction, (followUps = []));
      return work(tx as Transaction);
    };
    const write = this.isGalera ? new GaleraWrite(this.writes, perform) : null;
    const result = await this.patiently(() => write?.attempt() ?? this.writes.transaction(perform), write);
    await Promise.allSettled(followUps.map((followUp) => followUp()));
    return result;
  }

  /** Runs between the commit and the return of `transaction`. Its failure is ignored, so record an event for it too. */
  afterCommit(tx: Transaction, followUp: FollowUp): void {
    this.followUps.get(tx)!.push(followUp);
  }

  async onModuleInit(): Promise<void> {
    const sources = [this.reads, this.writes];
    await Promise.all(sources.map((source) => source.initialize()));
    // Asked of the server, since behind MaxScale the settings do not say.
    const [wsrep] = await this.reads.query<{ Value: string }[]>("SHOW VARIABLES LIKE 'wsrep_on'");
    this.isGalera = wsrep?.Value === 'ON';
    if (this.isGalera) this.watch.allowForFailover();
    await Promise.all(sources.map((source) => setOnEveryConnection(source, this.variables())));
    this.repeatFailedReads();
  }

  async onApplicationShutdown(): Promise<void> {
    this.watch.stop();
    for (const source of [this.reads, this.writes]) if (source.isInitialized) await source.destroy();
  }

  private variables(): string[] {
    return [
      // Left to itself, MariaDB turns a long IN list into a join, and may then scan the whole table.
      'in_predicate_conversion_threshold = 0',
      `max_statement_time = ${this.site.settings.database.statementTimeout / 1000}`,
      "time_zone = '+00:00'",
      'group_concat_max_len = 8000000',
      "tx_isolation = 'READ-COMMITTED'",
      "sql_mode = 'STRICT_ALL_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION'",
      ...(this.isGalera ? ['wsrep_sync_wait = 1'] : []),
    ];
  }

  private repeatFailedReads(): void {
    this.reads.manager.query = <Rows>(statement: string, values?: unknown[]): Promise<Rows> =>
      this.patiently(() => readDirectly(this.reads, statement, values) as Promise<Rows>);
    wrapQueries(
      this.reads,
      (_query, open) => (statement, values, isStructured) =>
        this.patiently(async () => {
          const runner = open();
          try {
            return (await runner.query(statement, values, isStructured as true)) as unknown;
          } catch (error) {
            if (isNodeLost(error)) await hangUp(runner);
            throw error;
          } finally {
            await runner.release();
          }
        }),
    );
  }

  private patiently<Result>(work: () => Promise<Result>, write?: GaleraWrite<Result> | null): Promise<Result> {
    return patiently({ patience: this.site.settings.database.failoverWait, isGalera: this.isGalera }, () => {
      if (this.watch.isAway && !write?.mayBeCommitted) throw new DatabaseAway();
      return work();
    });
  }
}

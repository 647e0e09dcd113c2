import type { Pool, RowDataPacket, PoolConnection, TypeCastField, TypeCastNext } from 'mysql2';
import { AbstractLogger, DataSource, type DataSourceOptions, type QueryRunner } from 'typeorm';
import { spend } from '#platform/logging';
import { isNodeLost } from './failures.js';

type Extras = Pick<DataSourceOptions, 'entities' | 'migrations' | 'extra'>;
type Query = (statement: string, values?: unknown[], isStructured?: boolean) => Promise<unknown>;

/** The protocol's number for TINYINT, which BOOL is. */
const TINY = 1;

export function dataSourceFor(url: string, extras: Extras): DataSource {
  return new DataSource({
    type: 'mariadb',
    url,
    charset: 'utf8mb4',
    timezone: 'Z',
    // Ids are 64-bit in the schema and numbers here, which is exact up to 2^53.
    supportBigNumbers: true,
    bigNumberStrings: false,
    // The driver would take a stack trace before every query.
    trace: false,
    poolSize: 12,
    connectTimeout: 3000,
    logger: new QueryCounter(),
    ...extras,
  });
}

/** Set per connection, so that it also holds on a server that we did not configure. */
export async function setOnEveryConnection(source: DataSource, variables: string[]): Promise<void> {
  const statement = `SET ${variables.join(', ')}`;
  // TypeORM has opened one connection by now, and offers no hook for those to come.
  await source.query(statement);
  poolOf(source).on('connection', (connection) =>
    connection.query(statement, (error) => error && connection.destroy()),
  );
}

/** A read that goes straight to the driver. TypeORM's runner and `typeCast` would each cost as much as the driver does. */
export function readDirectly(source: DataSource, statement: string, values: unknown[] = []): Promise<unknown> {
  spend('sql');
  return new Promise((resolve, reject) => {
    poolOf(source).getConnection((unreachable, connection) => {
      if (unreachable) return reject(unreachable);
      connection.query<RowDataPacket[]>(statement, values, (error, rows, fields) => {
        if (isNodeLost(error)) connection.destroy();
        else connection.release();
        if (error) return reject(error);
        for (const { name, columnType, columnLength } of fields ?? [])
          if (columnType === TINY && columnLength === 1) for (const row of rows) row[name] = Boolean(row[name]);
        resolve(rows);
      });
    });
  });
}

function poolOf(source: DataSource): Pool {
  return (source.driver as unknown as { pool: Pool }).pool;
}

/** Sends every statement of `source` through `wrap`, since TypeORM has no hook that can change or repeat one. */
export function wrapQueries(source: DataSource, wrap: (query: Query, open: () => QueryRunner) => Query): void {
  const open = source.createQueryRunner.bind(source);
  source.createQueryRunner = () => {
    const runner = open();
    return Object.assign(runner, { query: wrap(runner.query.bind(runner) as Query, open) });
  };
}

/** Closes a runner's connection, so that it does not go back to the pool. */
export async function hangUp(runner: QueryRunner): Promise<void> {
  const connection = (await runner.connect().catch(() => null)) as PoolConnection | null;
  connection?.destroy();
}

/** Gives plain SQL the same booleans as entities have. */
export function typeCast(field: TypeCastField, next: TypeCastNext): unknown {
  return field.type === 'TINY' && field.length === 1 ? field.string() === '1' : next();
}

/** Queries hold people's text, so they are counted and never written down. */
class QueryCounter extends AbstractLogger {
  override logQuery(): void {
    spend('sql');
  }

  protected writeLog(): void {}
}

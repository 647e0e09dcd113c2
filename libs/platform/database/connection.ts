import type { TypeCastField, TypeCastNext } from 'mysql2';
import { AbstractLogger, DataSource, type DataSourceOptions } from 'typeorm';
import { spend } from '#platform/logging';

type Extras = Pick<DataSourceOptions, 'entities' | 'migrations'>;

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
    extra: { typeCast },
    ...extras,
  });
}

/** Gives plain SQL the same booleans as entities have. */
function typeCast(field: TypeCastField, next: TypeCastNext): unknown {
  return field.type === 'TINY' && field.length === 1 ? field.string() === '1' : next();
}

/** Queries hold people's text, so they are counted and never written down. */
class QueryCounter extends AbstractLogger {
  override logQuery(): void {
    spend('sql');
  }

  protected writeLog(): void {}
}

import { readdirSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { type DataSource, MigrationExecutor } from 'typeorm';
import { type Site, SetupProblem, projectPath } from '#platform/config';
import { dataSourceFor, wrapQueries, typeCast } from './connection.js';
import { hasErrno } from './failures.js';

const NOT_INSTANT = [1845, 1846];
const TAKES_LOCKS = /^\s*(?:ALTER|CREATE|DROP) TABLE/i;
const LOCK_WAIT_TIMEOUT = 1205;
const ATTEMPTS_AT_A_LOCK = 200;
const ALTER = /^\s*ALTER TABLE `?(\w+)`?\s+(.*?)(?:,\s*ALGORITHM\s*=\s*\w+)?\s*$/is;

/** Changes a large table while it is in use. `change` is what follows `ALTER TABLE name`. */
export type OnlineChange = (table: string, change: string) => Promise<void>;

/**
 * Runs the migrations that the database has not had, and returns their names. A migration writes a plain ALTER TABLE.
 * It is made instant if it can be, since in Galera every write waits for it. If not, a large table goes to `changeOnline`.
 */
export function migrate(site: Site, changeOnline?: OnlineChange): Promise<string[]> {
  return withMigrations(site, async (source) => {
    wrapQueries(source, (plainly) => async (statement, ...rest) => {
      const query: typeof plainly = (text, ...more) =>
        TAKES_LOCKS.test(text) ? withShortWaits(text, (limited) => plainly(limited, ...more)) : plainly(text, ...more);
      const [, table, change] = ALTER.exec(statement) ?? [];
      if (!table || !change) return query(statement, ...rest);
      try {
        return await query(`ALTER TABLE ${table} ${change}, ALGORITHM = INSTANT`);
      } catch (error) {
        if (!hasErrno(error, ...NOT_INSTANT)) throw error;
      }
      const large = (await query(
        `SELECT 1 FROM ${table} LIMIT 1 OFFSET ${site.settings.database.onlineChangeFrom}`,
      )) as unknown[];
      return large.length > 0 && changeOnline ? changeOnline(table, change) : query(`ALTER TABLE ${table} ${change}`);
    });
    // MariaDB commits each change of schema by itself, so a transaction would promise nothing.
    const applied = await source.runMigrations({ transaction: 'none' });
    return applied.map((migration) => migration.name);
  });
}

/** While a change of schema waits for a table, every query on that table waits behind it. So it waits a second at a time. */
export async function withShortWaits<Result>(
  statement: string,
  run: (statement: string) => Promise<Result>,
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await run(`SET STATEMENT lock_wait_timeout = 1 FOR ${statement}`);
    } catch (error) {
      if (!hasErrno(error, LOCK_WAIT_TIMEOUT)) throw error;
      if (attempt === ATTEMPTS_AT_A_LOCK)
        throw new SetupProblem(
          'A long transaction, such as that of keepsake backup verify, holds a table. Try again when it has ended.',
        );
      await setTimeout(2000);
    }
  }
}

/** Refuses a database that a later release has changed beyond this one's use. `isNew` if it has had no migration at all. */
export function schemaState(site: Site): Promise<{ pending: string[]; isNew: boolean }> {
  return withMigrations(site, async (source) => {
    const [known, pending] = [source.migrations, await new MigrationExecutor(source).getPendingMigrations()];
    const newest = Math.max(...known.map(({ constructor }) => Number(constructor.name.slice(-13))));
    const hasNeeds = (await source.query<unknown[]>("SHOW TABLES LIKE 'schema\\_needs'")).length > 0;
    if (hasNeeds && (await source.query<unknown[]>('SELECT 1 FROM schema_needs WHERE migration > ?', [newest])).length)
      throw new SetupProblem(
        'A newer release of Keepsake has changed this database, and this one cannot use it. Nothing was touched. Run the newer release, or restore a backup from before the upgrade.',
      );
    return { pending: pending.map(({ name }) => name), isNew: pending.length === known.length };
  });
}

async function withMigrations<Result>(site: Site, work: (source: DataSource) => Promise<Result>): Promise<Result> {
  const source = dataSourceFor(site.databaseUrl, { migrations: await loadMigrations(), extra: { typeCast } });
  await source.initialize().catch((error: Error) => {
    const place = site.settings.servers.galera?.join(', ') ?? new URL(site.databaseUrl).host;
    throw new SetupProblem(`Could not open the database at ${place}: ${error.message}`);
  });
  return work(source).finally(() => source.destroy());
}

async function loadMigrations(): Promise<(new () => object)[]> {
  const files = readdirSync(projectPath('dist/migrations')).filter((file) => file.endsWith('.js'));
  const modules = files.map((file) => import(pathToFileURL(projectPath('dist/migrations', file)).href));
  return (await Promise.all(modules)).flatMap((exports: Record<string, new () => object>) => Object.values(exports));
}

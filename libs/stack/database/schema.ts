import { SetupProblem, type Site } from '#platform/config';
import { migrate, pendingMigrations } from '#platform/database';
import { installMissing } from '../install/debian-packages.js';
import { isLocalCluster } from '../local-cluster/layout.js';
import { runProgram } from '../run-program.js';
import { programPath } from '../servers/server.js';
import type { Report } from '../stack.js';
import { askDatabase, withAccountFile } from './clients.js';

const STATEMENT_DEADLINE = 600_000;

/** What `keepsake migrate` does. Returns the names of the migrations that it ran. */
export async function migrateLive(site: Site, say: Report): Promise<string[]> {
  await clearInterruptedChanges(site, say);
  return migrate(site, (table, change) => changeOnline(site, table, change, say));
}

/** For every other command. The hosts of a cluster leave it to `keepsake migrate`, so that no two migrate at once. */
export async function ensureSchema(site: Site, say: Report): Promise<string[]> {
  const pending = await pendingMigrations(site);
  if (pending.length === 0) return [];
  if (!site.isCluster || isLocalCluster(site.folder)) return migrateLive(site, say);
  throw new SetupProblem(`The database lacks ${pending.join(', ')}. On one host of the cluster, run: keepsake migrate`);
}

/** Copies the table in small parts while triggers keep the copy up to date, and then swaps the two. */
async function changeOnline(site: Site, table: string, change: string, say: Report): Promise<void> {
  await installMissing(['pt-online-schema-change'], say);
  say(`Copying the table ${table} to change it, while the site goes on…`);
  const [wsrep] = await askDatabase<{ Value: string }>(site.databaseUrl, "SHOW VARIABLES LIKE 'wsrep_on'");
  const options = [
    '--execute',
    '--no-version-check',
    '--recursion-method=none',
    '--chunk-time=0.1',
    // The other way leaves foreign keys pointing at the old table for a while, in which deletes do not cascade.
    '--alter-foreign-keys-method=drop_swap',
    ...(wsrep?.Value === 'ON' ? ['--max-flow-ctl=5'] : []),
  ];
  const target = `D=${new URL(site.databaseUrl).pathname.slice(1)},t=${table},A=utf8mb4`;
  await withAccountFile(site.databaseUrl, (account) =>
    runProgram([programPath('pt-online-schema-change'), ...options, '--alter', change, `F=${account},${target}`]),
  ).catch((error: Error) => {
    throw new SetupProblem(
      `The table ${table} could not be changed. Run keepsake migrate again to retry.\n${error.message}`,
    );
  });
}

/** pt-online-schema-change leaves its copy behind if it is killed. If that was in the middle of the swap, the copy is all there is. */
async function clearInterruptedChanges(site: Site, say: Report): Promise<void> {
  const run = <Row>(statement: string): Promise<Row[]> => askDatabase(site.databaseUrl, statement, STATEMENT_DEADLINE);
  // If the database is away, migrating says so.
  const tables = (await run<object>('SHOW TABLES').catch(() => [])).flatMap((row) => Object.values(row) as string[]);
  for (const copy of tables) {
    const table = /^_(\w+)_new$/.exec(copy)?.[1];
    if (!table) continue;
    say(`Clearing up after a change to the table ${table} that was interrupted…`);
    if (!tables.includes(table)) await run(`RENAME TABLE ${copy} TO ${table}`);
    for (const { Trigger } of await run<{ Trigger: string }>(`SHOW TRIGGERS LIKE '${table}'`))
      if (Trigger.startsWith('pt_osc_')) await run(`DROP TRIGGER \`${Trigger}\``);
    await run(`DROP TABLE IF EXISTS ${copy}`);
  }
}

import type { Connection } from 'mysql2/promise';
import { SetupProblem, type Site } from '#platform/config';
import { installMissing } from '../install/debian-packages.js';
import { runProgram } from '../run-program.js';
import { programPath } from '../servers/server.js';
import type { Report } from '../stack.js';
import { rowsOf, withAccountFile } from './clients.js';

/**
 * pt-online-schema-change copies the table in small parts, while triggers keep the copy up to date. The two are swapped
 * here, by dropping the old one. Renaming it would take its children's foreign keys along, and until those were mended no
 * delete would cascade. The tool can swap this way too, but takes Debian's MariaDB for a MySQL that cannot.
 */
export async function changeOnline(
  site: Site,
  turn: Connection,
  { table, change }: { table: string; change: string },
  say: Report,
): Promise<void> {
  await installMissing(['pt-online-schema-change'], say);
  say(`Copying the table ${table} to change it, while the site goes on…`);
  const [wsrep] = await rowsOf<{ Value: string }>(turn, "SHOW VARIABLES LIKE 'wsrep_on'");
  const options = [
    '--execute',
    '--no-version-check',
    '--recursion-method=none',
    '--chunk-time=0.1',
    '--no-swap-tables',
    '--no-drop-new-table',
    '--no-drop-triggers',
    '--alter-foreign-keys-method=none',
    '--force',
    ...(wsrep?.Value === 'ON' ? ['--max-flow-ctl=5'] : []),
  ];
  const target = `D=${new URL(site.databaseUrl).pathname.slice(1)},t=${table},A=utf8mb4`;
  try {
    await withAccountFile(site.databaseUrl, (account) =>
      runProgram([programPath('pt-online-schema-change'), ...options, '--alter', change, `F=${account},${target}`]),
    );
    if ((await triggersOn(turn, table)).length !== 3) throw new Error('Its copy is not being kept up to date.');
    await turn.query(`ANALYZE TABLE _${table}_new`);
    await turn.query('SET foreign_key_checks = 0');
    await turn.query(`DROP TABLE ${table}`);
    await turn.query(`RENAME TABLE _${table}_new TO ${table}`);
  } catch (error) {
    await clearInterruptedChanges(turn, say).catch(() => {});
    throw new SetupProblem(
      `The table ${table} could not be changed. Mend the cause, and run keepsake migrate again.\n${(error as Error).message}`,
    );
  }
}

/** A change that was cut short leaves its copy behind. If that was in the middle of the swap, the copy is all there is. */
export async function clearInterruptedChanges(turn: Connection, say: Report): Promise<void> {
  const tables = (await rowsOf<object>(turn, 'SHOW TABLES')).flatMap((row) => Object.values(row) as string[]);
  for (const copy of tables) {
    const table = /^_(\w+)_new$/.exec(copy)?.[1];
    if (!table) continue;
    say(`Clearing up after a change to the table ${table} that did not finish…`);
    if (!tables.includes(table)) await turn.query(`RENAME TABLE ${copy} TO ${table}`);
    for (const trigger of await triggersOn(turn, table)) await turn.query(`DROP TRIGGER ${trigger}`);
    await turn.query(`DROP TABLE IF EXISTS ${copy}`);
  }
}

async function triggersOn(connection: Connection, table: string): Promise<string[]> {
  const triggers = await rowsOf<{ Trigger: string; Table: string }>(connection, 'SHOW TRIGGERS');
  return triggers.flatMap(({ Trigger, Table }) => (Table === table && Trigger.startsWith('pt_osc_') ? Trigger : []));
}

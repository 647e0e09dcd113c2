import type { Connection } from 'mysql2/promise';
import { SetupProblem, type Site } from '#platform/config';
import { withShortWaits } from '#platform/database';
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
  const isGalera = wsrep?.Value === 'ON';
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
    ...(isGalera ? ['--max-flow-ctl=5'] : []),
  ];
  const target = `D=${new URL(site.databaseUrl).pathname.slice(1)},t=${table},A=utf8mb4`;
  try {
    await withAccountFile(site.databaseUrl, (account) =>
      runProgram([programPath('pt-online-schema-change'), ...options, '--alter', change, `F=${account},${target}`]),
    );
    if ((await triggersOn(turn, table)).length !== 3) throw new Error('Its copy is not being kept up to date.');
    await turn.query(`ANALYZE TABLE _${table}_new`);
    await (isGalera ? behindClosedFences : withTablesLocked)(turn, table, async () => {
      await turn.query(`SET STATEMENT foreign_key_checks = 0 FOR DROP TABLE ${table}`);
      await turn.query(`ALTER TABLE _${table}_new RENAME TO ${table}`);
    });
  } catch (error) {
    throw new SetupProblem(
      `The table ${table} could not be changed. Mend the cause, and run keepsake migrate again.\n${(error as Error).message}`,
    );
  }
}

// Nothing may be written while the table is missing, since INSERT IGNORE would quietly drop a row that refers to it.

async function withTablesLocked(turn: Connection, table: string, swap: () => Promise<void>): Promise<void> {
  const children = await rowsOf<{ name: string }>(
    turn,
    `SELECT table_name AS name FROM information_schema.referential_constraints WHERE constraint_schema = DATABASE() AND referenced_table_name = '${table}'`,
  );
  const tables = new Set([table, `_${table}_new`, ...children.map(({ name }) => name)]);
  await withShortWaits(`LOCK TABLES ${[...tables].map((name) => `${name} WRITE`).join(', ')}`, (statement) =>
    turn.query(statement),
  );
  await swap().finally(() => turn.query('UNLOCK TABLES'));
}

/** Galera has no table locks, so no node gets the turn to write. The fences open by themselves if we are killed. */
async function behindClosedFences(turn: Connection, _table: string, swap: () => Promise<void>): Promise<void> {
  await turn.query(
    "UPDATE write_fences SET node = '', turn = turn + 1, closedUntil = UTC_TIMESTAMP() + INTERVAL 1 MINUTE",
  );
  await swap();
  await turn.query("UPDATE write_fences SET closedUntil = '2000-01-01'");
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

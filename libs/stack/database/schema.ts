import { setTimeout } from 'node:timers/promises';
import type { Connection } from 'mysql2/promise';
import { SetupProblem, type Site } from '#platform/config';
import { migrate, schemaState } from '#platform/database';
import { backUpBeforeUpgrade, endUpgrade } from '../backup/before-upgrade.js';
import { isLocalCluster } from '../local-cluster/layout.js';
import type { Report } from '../stack.js';
import { rowsOf, withConnection } from './clients.js';
import { changeOnline, clearInterruptedChanges } from './online-change.js';

/** What `keepsake migrate` does. Returns the names of the migrations that it ran. */
export async function migrateLive(site: Site, say: Report): Promise<string[]> {
  // This has the clear messages for a database that is away, or too new.
  await schemaState(site);
  const inTurn = <Result>(work: (turn: Connection) => Promise<Result>): Promise<Result> =>
    withConnection(site.databaseUrl, async (turn) => {
      await takeTurn(turn, say);
      await clearInterruptedChanges(turn, say);
      return work(turn);
    });
  try {
    return await inTurn((turn) => migrate(site, (table, change) => changeOnline(site, turn, { table, change }, say)));
  } catch (error) {
    // On a new connection, since a failover in the middle of a swap leaves the site without the table.
    const clearsUp = (): Promise<boolean> => inTurn(() => Promise.resolve(true)).catch(() => false);
    const deadline = Date.now() + site.settings.database.failoverWait;
    while (!(await clearsUp()) && Date.now() < deadline) await setTimeout(500);
    throw error;
  }
}

/** For every other command, which backs up first. In a cluster a migration is a step of a deploy, and not something that a host does in passing. */
export async function ensureSchema(site: Site, say: Report): Promise<string[]> {
  const { pending, isNew } = await schemaState(site);
  if (pending.length > 0 && site.isCluster && !isLocalCluster(site.folder))
    throw new SetupProblem(
      `The database lacks ${pending.join(', ')}. On one host of the cluster, run: keepsake migrate`,
    );
  if (pending.length > 0 && !isNew) await backUpBeforeUpgrade(site, say);
  const ran = pending.length > 0 ? await migrateLive(site, say) : [];
  endUpgrade(site);
  return ran;
}

/** This lock holds on one Galera node only. That is enough here: every host's writes go to the same one, and a failover ends the connection. */
async function takeTurn(connection: Connection, say: Report): Promise<void> {
  await connection.query('SET wait_timeout = 604800, max_statement_time = 0');
  for (let seconds = 0; ; seconds = 60) {
    const [lock] = await rowsOf<{ isOurs: number }>(
      connection,
      `SELECT GET_LOCK(CONCAT(DATABASE(), '.migrate'), ${seconds}) AS isOurs`,
    );
    if (lock?.isOurs) return;
    say('Waiting for another keepsake migrate to finish…');
  }
}

import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Connection, escapeId } from 'mysql2/promise';
import { DataFolder, type Site } from '#platform/config';
import { logNumberOf } from '../database/binary-log.js';
import { rowsOf, withConnection } from '../database/clients.js';
import type { Report } from '../stack.js';
import { Backups } from './backups.js';
import { replay } from './replaying.js';
import { Source } from './source.js';
import { type Wanted, unpack } from './unpacking.js';

/** For each table, its number of rows and a digest of every value in it. */
export type Contents = Record<string, { rows: number; digest: string }>;

export interface Verdict {
  tables: number;
  rows: number;
  reaches: number;
  /** The tables and files that are not as the site has them. Null if there was no site to compare with. */
  differences: string[] | null;
}

/** Restores into a scratch folder. Given the live site, it restores to the very transaction at which that was read, and compares. */
export async function verify(wanted: Wanted, site: Site | null, scratchIn: string, say: Report): Promise<Verdict> {
  const live = site && (await readLive(site, say));
  const shipped = site && (await (await Backups.open(site, wanted.place)).ship());

  const scratch = new DataFolder(mkdtempSync(join(scratchIn, 'keepsake-verify-')));
  try {
    const unpacked = await unpack({ ...wanted, timeline: shipped?.timeline, baseBefore: live?.readAt }, scratch, say);
    const logs = unpacked.logs.filter((log) => logNumberOf(log) <= (live?.file ?? Infinity));
    say('Playing the log, and reading every row…');
    const restored = await replay(scratch, { ...unpacked, logs, end: live?.position }, (database) =>
      contentsOf(database, live?.name),
    );
    const tables = [...new Set([...Object.keys(restored), ...Object.keys(live?.contents ?? {})])];
    return {
      tables: Object.keys(restored).length,
      rows: Object.values(restored).reduce((sum, { rows }) => sum + rows, 0),
      reaches: unpacked.reaches,
      differences: live && [
        ...tables.filter((table) => JSON.stringify(restored[table]) !== JSON.stringify(live.contents[table])),
        ...differingFiles(scratch.path('files'), site.folder),
      ],
    };
  } finally {
    rmSync(scratch.root, { recursive: true, force: true });
  }
}

/** Reads the whole database as it was at one place in the binary log, while the site goes on. */
async function readLive(
  site: Site,
  say: Report,
): Promise<{ name: string; readAt: number; file: number; position: number; contents: Contents }> {
  say('Reading the live database…');
  const source = new Source(site);
  // This has the clear message for a server that is away.
  await source.logs();
  return withConnection(source.url, async (database) => {
    const readAt = Date.now();
    await database.query("SET SESSION tx_isolation = 'REPEATABLE-READ', max_statement_time = 0");
    await database.query('START TRANSACTION WITH CONSISTENT SNAPSHOT');
    const status = await rowsOf<{ Variable_name: string; Value: string }>(
      database,
      "SHOW STATUS LIKE 'binlog_snapshot_%'",
    );
    const valueOf = (name: string): string => status.find(({ Variable_name }) => Variable_name.endsWith(name))!.Value;
    const name = new URL(source.url).pathname.slice(1);
    return {
      name,
      readAt,
      file: logNumberOf(valueOf('_file')),
      position: Number(valueOf('_position')),
      contents: await contentsOf(database, name),
    };
  });
}

/** Of one database, or of all but MariaDB's own. */
export async function contentsOf(database: Connection, name?: string): Promise<Contents> {
  const columns = await rowsOf<{ owner: string; tableName: string; column: string }>(
    database,
    `SELECT table_schema AS owner, table_name AS tableName, column_name AS \`column\` FROM information_schema.columns
     WHERE ${name ? `table_schema = ${database.escape(name)}` : "table_schema NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')"}
     ORDER BY table_name, ordinal_position`,
  );
  const contents: Contents = {};
  for (const { owner, tableName } of columns) {
    if (contents[tableName]) continue;
    const values = columns
      .filter((one) => one.owner === owner && one.tableName === tableName)
      .map(({ column }) => `IFNULL(MD5(${escapeId(column)}), '-')`);
    const digest = `BIT_XOR(CAST(CONV(LEFT(MD5(CONCAT(${values.join(', ')})), 16), 16, 10) AS UNSIGNED))`;
    const [found] = await rowsOf<Contents[string]>(
      database,
      `SELECT COUNT(*) AS \`rows\`, HEX(${digest}) AS digest FROM ${escapeId(owner)}.${escapeId(tableName)}`,
    );
    contents[tableName] = found!;
  }
  return contents;
}

function differingFiles(restored: string, live: DataFolder): string[] {
  const names = readdirSync(restored, { recursive: true, encoding: 'utf8' }).filter((name) =>
    statSync(join(restored, name)).isFile(),
  );
  return names.filter(
    (name) => !existsSync(live.path(name)) || !readFileSync(join(restored, name)).equals(readFileSync(live.path(name))),
  );
}

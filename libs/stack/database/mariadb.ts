import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Site, bytesIn } from '#platform/config';
import { type Command, runProgram } from '../run-program.js';
import { answers, type Host, MALLOC_TUNING, programPath, type Server, serverFolder } from '../servers/server.js';
import { type Options, optionFile } from './clients.js';

export const MARIADB_PROGRAMS = ['mariadbd', 'mariadb-install-db', 'my_print_defaults'] as const;

/** So many files of binary log fit into `database.logSize`. Only a whole file can be removed. */
const LOG_FILES = 16;

/** The site's own MariaDB. */
export async function mariadbServer(host: Host, signal?: AbortSignal): Promise<Server> {
  const { site } = host;
  const folder = await mariadbFolder(host, 'mariadb', { port: site.ports.mariadb });
  if (!existsSync(join(folder, 'data'))) await createDataFiles(host, folder, signal);
  return {
    ...mariadbIn(host, folder),
    name: 'mariadb',
    port: site.ports.mariadb,
    isReady: () => answers(site.ports.mariadb),
  };
}

export function mariadbIn(host: Host, folder: string): Omit<Server, 'name' | 'port'> {
  return {
    layer: 'store',
    cwd: folder,
    command: mariadbCommand(host, folder),
    environment: MALLOC_TUNING,
    // Recovering a large database after a crash takes as long as it takes.
    startDeadline: Infinity,
    stopGrace: 120_000,
  };
}

export function mariadbCommand({ user }: Host, folder: string, ...options: string[]): Command {
  return user.command([programPath('mariadbd'), `--defaults-file=${join(folder, 'my.cnf')}`, ...options]);
}

/** Writes the settings and accounts of one server. */
export function mariadbFolder(
  host: Host,
  name: string,
  more: Options,
  sections: Record<string, Options> = {},
): Promise<string> {
  const { folder, settings } = host.site;
  const mysqld = {
    datadir: folder.path(name, 'data'),
    tmpdir: folder.path(name, 'temp'),
    'init-file': folder.path(name, 'account.sql'),
    // Relative to the data files, because the whole path of a socket is limited to about 100 bytes.
    socket: 'mariadb.sock',
    'pid-file': 'mariadb.pid',
    'bind-address': '127.0.0.1',
    'skip-name-resolve': 1,
    'character-set-server': 'utf8mb4',
    'default-time-zone': '+00:00',
    'innodb-buffer-pool-size': settings.database.memory,
    'key-buffer-size': '1m',
    'aria-pagecache-buffer-size': '16m',
    'max-connections': 600,
    'max-allowed-packet': '64m',
    'log-warnings': 1,
    // The binary log, for restoring to a moment. It holds what has been deleted too, so it is not kept for long.
    'log-bin': 'binlog',
    'server-id': 1,
    'binlog-format': 'ROW',
    'binlog-annotate-row-events': 0,
    'sync-binlog': 1,
    'max-binlog-size': Math.min(bytesIn(settings.database.logSize) / LOG_FILES, 2 ** 28),
    'binlog-expire-logs-seconds': 2 * 86_400,
    // From 11.4 on, it would otherwise be kept until a replica had read it.
    'loose-slave-connections-needed-for-purge': 0,
    // pt-online-schema-change works by triggers.
    'log-bin-trust-function-creators': 1,
    ...more,
  };
  return serverFolder(host, name, {
    'temp/': '',
    'account.sql': accountsOf(host.site),
    'my.cnf': optionFile({ mysqld, ...sections }),
  });
}

/** Every server makes these for itself as it starts, so they are neither logged nor replicated. */
function accountsOf({ secrets }: Site): string {
  return [
    'SET SESSION sql_log_bin = 0, wsrep_on = 0',
    'CREATE DATABASE IF NOT EXISTS keepsake',
    `CREATE OR REPLACE USER keepsake@'127.0.0.1' IDENTIFIED BY '${secrets.mariadb}'`,
    "GRANT ALL ON keepsake.* TO keepsake@'127.0.0.1'",
    `CREATE OR REPLACE USER backup@'127.0.0.1' IDENTIFIED BY '${secrets.mariadb}'`,
    "GRANT RELOAD, PROCESS, LOCK TABLES, BINLOG MONITOR, BINLOG ADMIN, REPLICA MONITOR ON *.* TO backup@'127.0.0.1'",
    "GRANT SELECT ON keepsake.* TO backup@'127.0.0.1'",
    "CREATE OR REPLACE USER haproxy@'127.0.0.1'",
  ]
    .map((statement) => `${statement};\n`)
    .join('');
}

/** Made under another name and then moved, so that a start that is killed half way leaves nothing that looks whole. */
export async function createDataFiles({ user }: Host, folder: string, signal?: AbortSignal): Promise<void> {
  rmSync(join(folder, 'data.new'), { recursive: true, force: true });
  const options = [
    '--no-defaults',
    '--datadir=./data.new',
    '--skip-test-db',
    '--force',
    '--auth-root-socket-user=root',
  ];
  // Any MariaDB that starts meanwhile would remove this one's temporary tables from /tmp.
  const install: Command = ['env', `TMPDIR=${join(folder, 'temp')}`, programPath('mariadb-install-db'), ...options];
  await runProgram(user.command(install), { cwd: folder, signal });
  renameSync(join(folder, 'data.new'), join(folder, 'data'));
}

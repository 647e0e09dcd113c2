import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { runProgram } from '../run-program.js';
import { type Host, type Server, answers, programPath, serverFolder } from './server.js';

export const MARIADB_PROGRAMS = ['mariadbd', 'mariadb-install-db', 'my_print_defaults'] as const;

export async function mariadbServer(host: Host, signal?: AbortSignal): Promise<Server> {
  const { site, user } = host;
  const folder = await serverFolder(host, 'mariadb', {
    'temp/': '',
    'account.sql': [
      'CREATE DATABASE IF NOT EXISTS keepsake;',
      `CREATE OR REPLACE USER keepsake@'127.0.0.1' IDENTIFIED BY '${site.secrets.mariadb}';`,
      "GRANT ALL ON keepsake.* TO keepsake@'127.0.0.1';\n",
    ].join('\n'),
  });
  if (!existsSync(join(folder, 'data'))) await createDataFiles(host, folder, signal);

  const options = {
    datadir: join(folder, 'data'),
    tmpdir: join(folder, 'temp'),
    'init-file': join(folder, 'account.sql'),
    // Relative to the data files, because the whole path of a socket is limited to about 100 bytes.
    socket: 'mariadb.sock',
    'pid-file': 'mariadb.pid',
    'bind-address': '127.0.0.1',
    port: site.ports.mariadb,
    'skip-name-resolve': 1,
    'character-set-server': 'utf8mb4',
    'default-time-zone': '+00:00',
    'innodb-buffer-pool-size': site.settings.database.memory,
    'key-buffer-size': '1m',
    'aria-pagecache-buffer-size': '16m',
    'max-connections': 600,
    'max-allowed-packet': '64m',
    'log-warnings': 1,
  };
  const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
  return {
    name: 'mariadb',
    layer: 'store',
    port: site.ports.mariadb,
    cwd: folder,
    command: user.command([programPath('mariadbd'), '--no-defaults', ...flags]),
    isReady: () => answers(site.ports.mariadb),
    // Recovering a large database after a crash takes as long as it takes.
    startDeadline: Infinity,
    stopGrace: 120_000,
  };
}

/** Made under another name and then moved, so that a start that is killed half way leaves nothing that looks whole. */
async function createDataFiles({ user }: Host, folder: string, signal?: AbortSignal): Promise<void> {
  rmSync(join(folder, 'data.new'), { recursive: true, force: true });
  const options = [
    '--no-defaults',
    '--datadir=./data.new',
    '--skip-test-db',
    '--force',
    '--auth-root-socket-user=root',
  ];
  await runProgram(user.command([programPath('mariadb-install-db'), ...options]), { cwd: folder, signal });
  renameSync(join(folder, 'data.new'), join(folder, 'data'));
}

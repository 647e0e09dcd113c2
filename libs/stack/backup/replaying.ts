import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { type Connection, createConnection } from 'mysql2/promise';
import { type DataFolder, SetupProblem } from '#platform/config';
import { lastLines } from '../run-program.js';
import { programPath } from '../servers/server.js';
import { ServiceUser } from '../supervision/service-user.js';
import { piped } from './piped.js';
import type { Unpacked } from './unpacking.js';

/** Plays the log onto the unpacked files, in a MariaDB that only we can reach. `inspect` is then given a connection to it. */
export async function replay<Result>(
  folder: DataFolder,
  unpacked: Unpacked,
  inspect: (database: Connection) => Promise<Result>,
): Promise<Result> {
  const user = await ServiceUser.for(folder, []);
  // Apart, because the whole path of a socket is limited to about 100 bytes.
  const scratch = mkdtempSync(join(tmpdir(), 'keepsake-replay-'));
  const socket = join(scratch, 'socket');
  writeFileSync(
    join(scratch, 'account.sql'),
    'CREATE OR REPLACE USER restoring@localhost;\nGRANT ALL ON *.* TO restoring@localhost WITH GRANT OPTION;\n',
  );
  for (const own of [scratch, folder.path('mariadb')]) await user.takeOver(own);

  const [program, ...options] = user.command([
    programPath('mariadbd'),
    '--no-defaults',
    '--skip-networking',
    `--datadir=${folder.path('mariadb/data')}`,
    `--socket=${socket}`,
    `--tmpdir=${scratch}`,
    `--pid-file=${join(scratch, 'pid')}`,
    `--init-file=${join(scratch, 'account.sql')}`,
    '--default-time-zone=+00:00',
    '--max-allowed-packet=1g',
    '--innodb-buffer-pool-size=512m',
    // It is all written out when the server stops, and a restore that is cut short is thrown away.
    '--innodb-flush-log-at-trx-commit=0',
  ]);
  const server = spawn(program, options, { stdio: ['ignore', 'ignore', 'pipe'] });
  const [ended, output] = [once(server, 'exit'), text(server.stderr)];
  const failure = async (): Promise<Error> =>
    new SetupProblem(`MariaDB could not use the restored files:\n${lastLines(await output)}`);
  try {
    let database: Connection | null = null;
    while (!(database = await createConnection({ socketPath: socket, user: 'restoring' }).catch(() => null))) {
      if (server.exitCode !== null || server.signalCode) throw await failure();
      await setTimeout(50);
    }
    database.on('error', () => {});
    await text(
      piped(
        [
          programPath('mariadb'),
          '--no-defaults',
          '--binary-mode',
          '--max-allowed-packet=1g',
          '--user=restoring',
          `--socket=${socket}`,
        ],
        statementsIn(unpacked),
      ),
    ).catch(({ message }: Error) => {
      // The rest of MariaDB's message may quote someone's text, and this can end up in an alert.
      throw new SetupProblem(
        `The log could not be played, and nothing was restored: ${/ERROR \d+[^:]*/.exec(message)?.[0] ?? message}`,
      );
    });
    const result = await inspect(database);
    await database.query('DROP USER restoring@localhost');
    await database.end();
    server.kill();
    if ((await ended)[0] !== 0) throw await failure();
    return result;
  } finally {
    server.kill('SIGKILL');
    await ended;
    rmSync(scratch, { recursive: true, force: true });
  }
}

function statementsIn({ logs, position, end }: Unpacked): AsyncGenerator<Buffer> {
  return piped([
    programPath('mariadb-binlog'),
    '--no-defaults',
    '--verify-binlog-checksum',
    '--skip-gtid-strict-mode',
    `--start-position=${position}`,
    ...(end ? [`--stop-position=${end}`] : []),
    ...logs,
  ]);
}

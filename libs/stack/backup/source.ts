import { createHash } from 'node:crypto';
import { createReadStream, existsSync, readdirSync, statSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { SetupProblem, type Site } from '#platform/config';
import { type LogFile, logFiles, ownServerUrls } from '../database/binary-log.js';
import { askDatabase, withAccountFile } from '../database/clients.js';
import { programPath } from '../servers/server.js';
import { type Bytes, piped } from './piped.js';

const SITE_FILES = ['keepsake.yml', 'traffic.yml', 'secrets.json', 'locales', 'demo-logins.json'];

/** What is backed up: a MariaDB whose files are on this machine, and the site's settings and secrets. */
export class Source {
  readonly url: string;

  constructor(private readonly site: Site) {
    const url = ownServerUrls(site)[0] ?? site.settings.backup.mariadb;
    if (!url)
      throw new SetupProblem(
        'This site’s MariaDB runs elsewhere, and a backup reads its files. On its machine, set backup.mariadb and run this there.',
      );
    this.url = url.replace(/^mariadb:/, 'mysql:');
  }

  /** Each with its whole path. */
  async logs(): Promise<(LogFile & { path: string })[]> {
    try {
      const [server] = await askDatabase<{ log: string }>(this.url, 'SELECT @@log_bin_basename AS log');
      // A Galera node answers this only with a quorum, and only once it has caught up.
      await askDatabase(this.url, 'SET STATEMENT wsrep_sync_wait = 1 FOR START TRANSACTION', 30_000);
      return (await logFiles(this.url)).map((file) => ({ ...file, path: join(server!.log, '..', file.name) }));
    } catch (error) {
      throw new SetupProblem(
        `Could not ask MariaDB at ${new URL(this.url).host} for its binary log: ${(error as Error).message}`,
      );
    }
  }

  readLog(path: string, start: number, end: number): Bytes {
    return start < end ? createReadStream(path, { start, end: end - 1 }) : [];
  }

  /** About what a base will take, unpacked. */
  async size(): Promise<number> {
    const [row] = await askDatabase<{ bytes: string }>(
      this.url,
      'SELECT SUM(data_length + index_length + data_free) AS bytes FROM information_schema.tables',
      60_000,
    );
    return Number(row!.bytes);
  }

  /** `store` is given a copy of the data files, made while the site goes on. */
  async copyData(store: (content: Bytes) => Promise<void>): Promise<void> {
    const scratch = await mkdtemp(join(tmpdir(), 'keepsake-base-'));
    await withAccountFile(this.url, (account) =>
      store(
        piped([
          programPath('mariadb-backup'),
          `--defaults-file=${account}`,
          '--backup',
          '--stream=mbstream',
          `--target-dir=${scratch}`,
          `--tmpdir=${scratch}`,
        ]),
      ),
    ).finally(() => rm(scratch, { recursive: true, force: true }));
  }

  files(): { digest: string; content: () => Bytes } {
    const { folder, settings } = this.site;
    const named = [settings.mail.dkim.key, settings.tls.certificate, settings.tls.key].flatMap((file) =>
      file ? relative(folder.root, resolve(folder.root, file)) : [],
    );
    const names = [...SITE_FILES, ...named].filter((name) => !name.startsWith('..') && existsSync(folder.path(name)));
    const inside = (name: string): string[] =>
      statSync(folder.path(name)).isDirectory()
        ? readdirSync(folder.path(name)).map((file) => join(name, file))
        : [name];
    const changes = names.flatMap(inside).map((name) => [name, statSync(folder.path(name)).mtimeMs]);
    return {
      digest: createHash('sha256').update(JSON.stringify(changes)).digest('hex'),
      content: () => piped(['tar', '--create', '--dereference', '--directory', folder.root, '--', ...names]),
    };
  }
}

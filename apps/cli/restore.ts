import { relative } from 'node:path';
import type { Command } from 'commander';
import { DataFolder, readSettings } from '#platform/config';
import { MARIADB_PROGRAMS, installMissing } from '#stack';
import { BACKUP_PROGRAMS, momentIn, placeFrom, readKey, restore, timeText } from '#stack/backups';
import { type SiteOptions, folderOf, requireExisting, say, siteCommand, wholeNumberUpTo } from './common.js';

export function addRestore(program: Command): void {
  siteCommand(program, 'restore', 'fill a new or empty data folder from a backup')
    .requiredOption('--from <place>', 'the backup’s folder, or s3://BUCKET/FOLDER')
    .requiredOption('--key <file>', 'your copy of backup.key')
    .option('--to <time>', 'stop just before this moment, such as "2027-03-01 14:05:30" (in UTC) or "20m ago"')
    .option('--settings-from <dir>', 'a data folder whose keepsake.yml has the bucket’s address and keys')
    .option('--skip-bases <number>', 'pass over the newest bases, if they are damaged', wholeNumberUpTo(10_000))
    .action(run);
}

async function run(
  options: SiteOptions & { from: string; key: string; to?: string; skipBases?: number; settingsFrom?: string },
): Promise<void> {
  const folder = folderOf(options);
  const [place, moment] = [placeFrom(options.from), options.to === undefined ? undefined : momentIn(options.to)];
  await installMissing([...BACKUP_PROGRAMS, ...MARIADB_PROGRAMS], say);
  const wanted = {
    place,
    moment,
    skipBases: options.skipBases,
    key: await readKey(options.key),
    settings: readSettings(options.settingsFrom ? requireExisting(new DataFolder(options.settingsFrom)) : folder)
      .backup,
  };
  const reached = await restore(wanted, folder, say, relative(folder.root, options.key));

  console.log(
    reached === moment
      ? `Restored to just before ${timeText(reached)}.`
      : `Restored all that the backup has. Its last change came before ${timeText(reached + 999)}.`,
  );
  if (moment !== undefined && reached < moment)
    console.log(
      `That is earlier than the time you asked for. If the site changed in between, the backup has lost its last parts.`,
    );
  const { mariadb, search, memcached, redis } = readSettings(folder).servers;
  if (mariadb ?? search ?? memcached ?? Object.values(redis).some(Boolean))
    console.log(
      'Its keepsake.yml names servers that run elsewhere. Before you start it, read "Restoring with servers of your own" in docs/backups.md.',
    );
  console.log(
    'Start the site with keepsake start, which rebuilds search and the caches. It has no backups until you run keepsake backup, which a mere trial must not.',
  );
}

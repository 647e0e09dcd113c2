import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import type { Command } from 'commander';
import { type DataFolder, SetupProblem, Site, readSettings } from '#platform/config';
import { MARIADB_PROGRAMS, installMissing, repeat, withDatabase } from '#stack';
import {
  BACKUP_PROGRAMS,
  BackupKeeper,
  Backups,
  keyFileOf,
  ownServerUrls,
  placeFrom,
  readBackupState,
  readKey,
  recipientOf,
  timeText,
  type Verdict,
  verify,
} from '#stack/backups';
import { type SiteOptions, existingFolderOf, requireExisting, say, siteCommand } from './common.js';

const REPORT_INTERVAL = 5000;

export function addBackup(program: Command): void {
  const backup = program
    .command('backup')
    .description('back the site up (backup --to PLACE; see backup take --help), and check the backup');
  siteCommand(
    backup,
    'take',
    'take a base backup; from then on the running site ships its binary log there too (the default)',
    { isDefault: true },
  )
    .option('--to <place>', 'a folder, or s3://BUCKET/FOLDER (default: backup.to, or the place used last)')
    .option('--once', 'make one copy, and go on using the usual place')
    .action(take);
  siteCommand(
    backup,
    'follow',
    'ship the binary log of a MariaDB that keepsake start does not run, until stopped',
  ).action(follow);
  siteCommand(backup, 'verify', 'restore into a scratch folder, and compare every row with the live site')
    .option('--from <place>', 'check another backup than the usual one; it is restored and read, but not compared')
    .option('--key <file>', 'the backup’s key (default: backup.key in the data folder)')
    .option('--scratch <dir>', 'where to restore; it needs room for the whole database', tmpdir())
    .action(check);
}

async function take(options: SiteOptions & { to?: string; once?: boolean }): Promise<void> {
  const folder = requireExisting(existingFolderOf(options));
  const { to } = readSettings(folder).backup;
  const place = options.to ? placeFrom(options.to) : to ? placeFrom(to, folder.root) : readBackupState(folder)?.to;
  if (!place)
    throw new SetupProblem(
      'Say where the backup goes: --to FOLDER, or --to s3://BUCKET/FOLDER. Choose another disk or machine than the site’s.',
    );
  await installMissing(BACKUP_PROGRAMS, say);

  await withSource(folder, async (site) => {
    // In the usual place it would be a second timeline, which nothing keeps up.
    const once = options.once === true && place !== readBackupState(folder)?.to;
    const backups = await Backups.open(site, place, { once });
    const isLocked = await backups.store.isLocked();
    if (!place.startsWith('s3://') && place !== readBackupState(folder)?.to)
      mkdirSync(place, { recursive: true, mode: 0o700 });
    if ((await recipientOf(folder)).isNew) say(`Made the backup’s key: ${keyFileOf(folder)}`);

    say(`Taking a base backup to ${place}…`);
    let saidAt = Date.now();
    await backups.takeBase((bytes) => {
      if (Date.now() < saidAt + REPORT_INTERVAL) return;
      say(`${Math.round(bytes / 2 ** 20).toLocaleString('en')} MB so far…`);
      saidAt = Date.now();
    });
    console.log(`Backed up to ${place}, with the settings and secrets, encrypted.`);
    if (place.startsWith('s3://'))
      console.log(
        isLocked
          ? 'The bucket has object lock, so nobody can remove it before it is due.'
          : 'The bucket has no object lock, so whoever has its keys can remove the backup.',
      );
    if (!once) {
      const keeper = ownServerUrls(site).length > 0 ? 'the site' : '`keepsake backup follow`';
      console.log(`While ${keeper} runs, changes follow every ${site.settings.backup.interval / 1000} s.`);
      await backups.prune().catch((error: Error) => say(`Old backups could not be removed: ${error.message}`));
    }
    if (existsSync(keyFileOf(folder)))
      console.log(
        `Keep a copy of ${keyFileOf(folder)} elsewhere, away from this machine and from the backup. Nothing can be restored without it.`,
      );
  });
}

async function follow(options: SiteOptions): Promise<void> {
  const folder = requireExisting(existingFolderOf(options));
  if (!readSettings(folder).servers.mariadb)
    throw new SetupProblem(
      'This site runs its own MariaDB, and ships its log by itself once `keepsake backup` has been run.',
    );
  await withSource(folder, async (site) => {
    const keeper = new BackupKeeper(site, say);
    say(readBackupState(folder) ? 'Shipping the binary log…' : 'Waiting for the first `keepsake backup`…');
    void repeat(site.settings.backup.interval, 'keep up the backup', () => keeper.keepUp(), say);
    // Neither a signal's listener nor the keeper's timer keeps a process alive.
    setInterval(() => {}, 2 ** 30);
    await Promise.race(['SIGINT', 'SIGTERM'].map((signal) => once(process, signal)));
    await keeper.finish();
  });
}

async function check(options: SiteOptions & { from?: string; key?: string; scratch: string }): Promise<void> {
  const folder = existingFolderOf(options);
  const usual = readBackupState(folder)?.to;
  const place = options.from ? placeFrom(options.from) : usual;
  if (!place)
    throw new SetupProblem(
      `The site in ${folder.root} has no backup. Take one with keepsake backup, or name one with --from.`,
    );
  await installMissing([...BACKUP_PROGRAMS, ...MARIADB_PROGRAMS], say);
  const wanted = { place, key: await readKey(options.key ?? keyFileOf(folder)), settings: readSettings(folder).backup };
  const contentsIn = ({ rows, tables }: Verdict): string => `${rows.toLocaleString('en')} rows in ${tables} tables`;
  if (place !== usual) {
    const verdict = await verify(wanted, null, options.scratch, say);
    return console.log(
      `The backup restores to ${timeText(verdict.reaches)}, with ${contentsIn(verdict)}. It was not compared with a site.`,
    );
  }

  if (wanted.key.recipient !== (await recipientOf(folder)).recipient)
    throw new SetupProblem('This site’s backups are made with another key, so nothing was checked.');

  // The result is kept, so that a check on a timer leads to an alert.
  await withSource(folder, async (site) => {
    const backups = await Backups.open(site, place);
    try {
      const verdict = await verify(wanted, site, options.scratch, say);
      if (verdict.differences?.length)
        throw new SetupProblem(
          `The backup differs from the site in: ${verdict.differences.join(', ')}. Take a new one, and verify that.`,
        );
      await backups.noteFault(undefined);
      console.log(
        `The backup is good: its ${contentsIn(verdict)}, and its settings and secrets, are the same as the site’s.`,
      );
    } catch (error) {
      await backups.noteFault((error as Error).message.split('\n')[0]);
      throw error;
    }
  });
}

/** A MariaDB that is not ours is reached directly, so the site need not be running, and is not kept from starting. */
function withSource<Result>(folder: DataFolder, work: (site: Site) => Promise<Result>): Promise<Result> {
  const settings = readSettings(folder, {});
  if (!settings.servers.mariadb) return withDatabase(folder, say, work);
  return work(new Site(folder, settings, { port: settings.listen.port, firstPrivatePort: 0 }));
}

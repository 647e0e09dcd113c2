import { copyFile, readdir, stat, truncate } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import { type Site, bytesIn } from '#platform/config';
import { shareMaintenance } from '#platform/maintenance';
import { removeOldUpgradeCopies } from './backup/before-upgrade.js';
import { BackupKeeper } from './backup/keeper.js';
import { capBinaryLog, ownServerUrls, turnOverBinaryLog } from './database/binary-log.js';
import { removeOldMarkers } from './front-end/markers.js';
import { FullDisk } from './full-disk.js';
import { Alerts } from './monitor/alerts.js';
import type { Monitor } from './monitor/monitor.js';
import type { Report } from './stack.js';
import { Supervisor } from './supervision/supervisor.js';

const TIDY_INTERVAL = 30_000;
const DISK_INTERVAL = 250;
const TURN_OVER_INTERVAL = 6 * 3_600_000;

/** What `keepsake start` does now and then for as long as it runs. Returns what it does last, once nothing more is being written. */
export function startChores(site: Site, supervisor: Supervisor, monitor: Monitor, say: Report): () => Promise<void> {
  const every = (interval: number, name: string, chore: () => unknown): void => void repeat(interval, name, chore, say);
  const alerts = new Alerts(site, say);
  every(site.settings.alerts.interval, 'look for problems', () => alerts.check());
  every(TIDY_INTERVAL, 'forget old visitors', () => monitor.busiest.forgetOld());
  every(TIDY_INTERVAL, 'shorten the logs', () => capLogs(site));
  every(TIDY_INTERVAL, 'shorten the binary log', () => capBinaryLog(site));
  every(TURN_OVER_INTERVAL, 'begin a new file of binary log', () => turnOverBinaryLog(site));
  every(TIDY_INTERVAL, 'remove old copies from before upgrades', () => removeOldUpgradeCopies(site));
  every(TIDY_INTERVAL, 'share the maintenance mode', () => shareMaintenance(site));
  if (site.isHere('front-end')) every(TIDY_INTERVAL, 'remove old cache markers', () => removeOldMarkers(site));
  const disk = new FullDisk(site, supervisor);
  every(DISK_INTERVAL, 'watch the disk', () => disk.check());
  // Any other server's backups are kept by `keepsake backup follow`, which can read its files.
  if (ownServerUrls(site).length === 0) return () => Promise.resolve();
  const keeper = new BackupKeeper(site, say);
  every(site.settings.backup.interval, 'keep up the backup', () => keeper.keepUp());
  return () => keeper.finish();
}

/** A failure is reported when it begins, and not again while it lasts. */
export async function repeat(interval: number, name: string, chore: () => unknown, say: Report): Promise<never> {
  for (let lastFailure = ''; ; await setTimeout(interval, null, { ref: false })) {
    try {
      await chore();
      lastFailure = '';
    } catch (error) {
      if ((error as Error).message !== lastFailure)
        say(`Could not ${name}: ${(lastFailure = (error as Error).message)}`);
    }
  }
}

/** The servers keep their logs open for appending, so a long one is copied aside and emptied in place. */
export async function capLogs({ folder, settings }: Site): Promise<void> {
  for (const name of (await readdir(folder.path('logs'))).filter((file) => file.endsWith('.log'))) {
    const log = folder.path('logs', name);
    if ((await stat(log)).size > bytesIn(settings.disk.logSize))
      await copyFile(log, `${log}.1`).finally(() => truncate(log));
  }
}

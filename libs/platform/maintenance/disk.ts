import { existsSync, statfsSync } from 'node:fs';
import { DataFolder, type Site, bytesIn } from '#platform/config';

export function freeBytes(folder: DataFolder): number {
  const { bavail, bsize } = statfsSync(folder.root);
  return bavail * bsize;
}

/** On the fullest of the disks that are watched. */
export function leastFreeBytes({ folder, settings }: Site): number {
  const others = settings.disk.folders.filter((path) => existsSync(path)).map((path) => new DataFolder(path));
  return Math.min(...[folder, ...others].map(freeBytes));
}

/** Nothing more is saved once only the reserve is left, so that MariaDB can finish what it has begun. */
export function isDiskFull(site: Site): boolean {
  return leastFreeBytes(site) < bytesIn(site.settings.disk.reserve);
}

import { statfsSync } from 'node:fs';
import { type DataFolder, type Site, bytesIn } from '#platform/config';

export function freeBytes(folder: DataFolder): number {
  const { bavail, bsize } = statfsSync(folder.root);
  return bavail * bsize;
}

/** Nothing more is saved once only the reserve is left, so that MariaDB can finish what it has begun. */
export function isDiskFull({ folder, settings }: Site): boolean {
  return freeBytes(folder) < bytesIn(settings.disk.reserve);
}

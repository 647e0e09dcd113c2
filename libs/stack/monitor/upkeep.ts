import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Site } from '#platform/config';
import { leastFreeBytes } from '#platform/maintenance';
import { type BackupState, readBackupState } from '../backup/state.js';

/** What runs out on a host if nobody looks after it. */
export interface Upkeep {
  /** On the fullest of the disks that are watched. */
  freeBytes: number;
  /** `endsAt` is null for one that cannot be read. */
  certificates: { file: string; endsAt: number | null }[];
  backup: Pick<BackupState, 'baseAt' | 'shippedAt' | 'failure' | 'fault'> | null;
}

export function upkeepOf(site: Site): Upkeep {
  const { folder, settings } = site;
  const files = [settings.tls.certificate ?? [], settings.alerts.certificates].flat();
  const backup = readBackupState(folder);
  return {
    freeBytes: leastFreeBytes(site),
    certificates: files.map((file) => ({ file, endsAt: endOf(resolve(folder.root, file)) })),
    backup: backup && {
      baseAt: backup.baseAt,
      shippedAt: backup.shippedAt,
      failure: backup.failure,
      fault: backup.fault,
    },
  };
}

function endOf(certificate: string): number | null {
  try {
    return Date.parse(new X509Certificate(readFileSync(certificate)).validTo);
  } catch {
    return null;
  }
}

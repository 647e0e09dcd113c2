import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import type { DataFolder } from '#platform/config';

/** How far a backup has got. */
export interface BackupState {
  to: string;
  /** An unbroken run of binary log, with the bases that it follows on from. */
  timeline: string;
  /** Bytes of log in the timeline. */
  shipped: number;
  /** The file that they end in, how much of it they hold, and its last bytes, by which it is known again. */
  file: number;
  position: number;
  tail: string;
  /** Names the settings and secrets as they were last sent. */
  filesDigest: string;
  /** The backup holds all that was committed before this. */
  shippedAt: number;
  baseAt: number | null;
  /** Why it is not being kept up just now. */
  failure: string | null;
  /** What `keepsake backup verify` last found wrong with it. */
  fault?: string;
  faultyTimeline?: string;
}

/** Null until `keepsake backup` has been run. It is not in a backup, so a site restored as a trial sends nothing to the real one's. */
export function readBackupState(folder: DataFolder): BackupState | null {
  const file = folder.path('backup/state.json');
  return existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as BackupState) : null;
}

export function writeBackupState(folder: DataFolder, state: BackupState): void {
  const file = folder.path('backup/state.json');
  mkdirSync(folder.path('backup'), { recursive: true, mode: 0o700 });
  writeFileSync(`${file}.new`, JSON.stringify(state, null, 2), { flush: true });
  renameSync(`${file}.new`, file);
}

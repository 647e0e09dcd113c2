import { existsSync, readFileSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import type { DataFolder, SiteAddress } from '#platform/config';
import type { ProcessId } from './processes.js';

export type ChildState = 'starting' | 'running' | 'restarting' | 'stopped';

/** What is running from a data folder. Other commands read it, and so does the next start after a crash. */
export interface RunState {
  supervisor: ProcessId;
  /** True once the whole site is up. A command that only borrows the database never sets it. */
  ready: boolean;
  address: SiteAddress;
  children: { name: string; port: number | null; state: ChildState; process: ProcessId | null }[];
}

export function readRunState(folder: DataFolder): RunState | null {
  const file = folder.path('running.json');
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  // A power cut can leave the file empty.
  const state = text ? (JSON.parse(text) as RunState & { folder: string }) : null;
  // In a copy of a data folder, the file names the original's processes, which are not ours to use or to stop.
  return state && state.folder === realpathSync(folder.root) ? state : null;
}

export function writeRunState(folder: DataFolder, state: RunState): void {
  const file = folder.path('running.json');
  writeFileSync(`${file}.new`, JSON.stringify({ folder: realpathSync(folder.root), ...state }, null, 2));
  renameSync(`${file}.new`, file);
}

import { statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';

const ROOM_FOR_SITES = 8 * 2 ** 30;

/** Little of what a test runs is run often enough to repay optimising it. Later versions of Node lack this option. */
export const NODE_OPTIONS = process.versions.node.startsWith('20.') ? ['--interrupt-budget=700000'] : [];

/** Memory if there is plenty, since the servers spend much of their time on flushing to disk. */
export function placeForSites() {
  const { bavail, bsize } = statfsSync('/dev/shm');
  return bavail * bsize >= ROOM_FOR_SITES ? '/dev/shm' : tmpdir();
}

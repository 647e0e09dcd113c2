import { statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';

const ROOM_FOR_SITES = 8 * 2 ** 30;

/** They spend memory to collect garbage less often. */
export const NODE_OPTIONS = [
  '--min-semi-space-size=32',
  '--max-semi-space-size=32',
  '--heap-growing-percent=150',
  // Little of what a test runs is run often enough to repay optimising it. Later versions of Node lack this option.
  ...(process.versions.node.startsWith('20.') ? ['--interrupt-budget=700000'] : []),
];

/** Java's optimising compiler and its concurrent collector cost more than they give back in a few minutes. */
export const JAVA_OPTIONS = [
  '-XX:TieredStopAtLevel=1',
  '-XX:-UseG1GC',
  '-XX:+UseSerialGC',
  '-XX:+UseTransparentHugePages',
];

/** Memory if there is plenty, since the servers spend much of their time on flushing to disk. */
export function placeForSites() {
  const { bavail, bsize } = statfsSync('/dev/shm');
  return bavail * bsize >= ROOM_FOR_SITES ? '/dev/shm' : tmpdir();
}

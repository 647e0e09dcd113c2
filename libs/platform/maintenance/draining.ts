import { existsSync } from 'node:fs';
import type { DataFolder } from '#platform/config';

/** While this is in its data folder, a host that is about to stop fails the checks of whatever sends it requests. */
export const DRAINING_FILE = 'draining';

export function isDraining(folder: DataFolder): boolean {
  return existsSync(folder.path(DRAINING_FILE));
}

import { chmodSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import type { DataFolder } from '#platform/config';

export const MAINTENANCE_MODES = ['on', 'read-only', 'off'] as const;
export type MaintenanceMode = (typeof MAINTENANCE_MODES)[number];

/** The mode is the name of an empty file, so that nginx can see it, and so that it can be set with every server down. */
export function maintenanceMode(folder: DataFolder): MaintenanceMode {
  return MAINTENANCE_MODES.find((mode) => mode === 'off' || existsSync(folder.path('maintenance', mode)))!;
}

/** The new file comes before the old one goes, so that the site is never open in between. */
export function setMaintenanceMode(folder: DataFolder, mode: MaintenanceMode): void {
  mkdirSync(folder.path('maintenance'), { recursive: true });
  // nginx may run as another user.
  chmodSync(folder.path('maintenance'), 0o755);
  if (mode !== 'off') writeFileSync(folder.path('maintenance', mode), '');
  for (const other of MAINTENANCE_MODES) if (other !== mode) rmSync(folder.path('maintenance', other), { force: true });
}

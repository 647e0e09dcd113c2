import { chmodSync, existsSync, mkdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import type { DataFolder, Site } from '#platform/config';
import { callHosts } from '#platform/hosts';

export const MAINTENANCE_MODES = ['on', 'read-only', 'off'] as const;
export type MaintenanceMode = (typeof MAINTENANCE_MODES)[number];

export interface MaintenanceState {
  mode: MaintenanceMode;
  since: number;
}

/** The mode is the name of an empty file, so that nginx can see it, and so that it can be set with every server down. */
export function maintenanceMode(folder: DataFolder): MaintenanceMode {
  return MAINTENANCE_MODES.find((mode) => mode === 'off' || existsSync(folder.path('maintenance', mode)))!;
}

/** The new file comes before the old one goes, so that the site is never open in between. */
export function setMaintenanceMode(
  folder: DataFolder,
  mode: MaintenanceMode,
  since = Math.max(Date.now(), stateIn(folder).since + 1),
): void {
  mkdirSync(folder.path('maintenance'), { recursive: true });
  // nginx may run as another user.
  chmodSync(folder.path('maintenance'), 0o755);
  if (mode !== 'off') writeFileSync(folder.path('maintenance', mode), '');
  for (const other of MAINTENANCE_MODES) if (other !== mode) rmSync(folder.path('maintenance', other), { force: true });
  utimesSync(folder.path('maintenance'), new Date(since), new Date(since));
}

/** Gives every host of a cluster the mode that was set last on any. Returns the names of those that did not answer. */
export async function shareMaintenance(site: Site): Promise<string[]> {
  const answers = await callHosts<MaintenanceState>(site, site.otherHosts, 'maintenance', [stateIn(site.folder)]);
  for (const answer of answers) if ('result' in answer) adoptMaintenance(site.folder, answer.result);
  return answers.flatMap((answer) => ('problem' in answer ? answer.host.name : []));
}

export function adoptMaintenance(folder: DataFolder, { mode, since }: MaintenanceState): MaintenanceState {
  if (since > stateIn(folder).since) setMaintenanceMode(folder, mode, since);
  return stateIn(folder);
}

function stateIn(folder: DataFolder): MaintenanceState {
  const since = statSync(folder.path('maintenance'), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return { mode: maintenanceMode(folder), since: Math.round(since) };
}

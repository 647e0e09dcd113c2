import type { Command } from 'commander';
import {
  MAINTENANCE_MODES,
  type MaintenanceMode,
  maintenanceMode,
  setMaintenanceMode,
  shareMaintenance,
} from '#platform/maintenance';
import { runningSite } from '#stack/running';
import { type SiteOptions, existingFolderOf, oneOf, requireExisting, say, siteCommand } from './common.js';

export const MAINTENANCE_TEXT: Record<MaintenanceMode, string> = {
  on: 'Maintenance is on: the site is closed to all but the safelist, and the worker is paused.',
  'read-only': 'Maintenance is read-only: people can read and log in, and nothing can be saved.',
  off: 'Maintenance is off: the site is open.',
};

export function addMaintenance(program: Command): void {
  siteCommand(program, 'maintenance', 'close the site, make it read-only, or open it')
    .argument('[mode]', `${MAINTENANCE_MODES.join(', ')}; left out, the mode is shown`, oneOf(MAINTENANCE_MODES))
    .action(async (mode: MaintenanceMode | undefined, options: SiteOptions) => {
      const folder = requireExisting(existingFolderOf(options));
      if (mode) setMaintenanceMode(folder, mode);
      const site = runningSite(folder);
      const silent = site ? await shareMaintenance(site) : [];
      if (silent.length > 0) say(`No answer from host ${silent.join(', ')}. A host takes up the mode when it is back.`);
      console.log(MAINTENANCE_TEXT[maintenanceMode(folder)]);
    });
}

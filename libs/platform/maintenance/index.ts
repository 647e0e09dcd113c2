export { freeBytes, isDiskFull, leastFreeBytes } from './disk.js';
export {
  MAINTENANCE_MODES,
  type MaintenanceMode,
  type MaintenanceState,
  adoptMaintenance,
  maintenanceMode,
  setMaintenanceMode,
  shareMaintenance,
} from './maintenance.js';
export { DRAINING_FILE, isDraining } from './draining.js';

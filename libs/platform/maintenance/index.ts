export { MAINTENANCE_MODES, type MaintenanceMode, maintenanceMode, setMaintenanceMode } from './maintenance.js';

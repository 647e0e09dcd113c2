export { type Activity, ActivityLog } from './activity-log.js';
export { AdminAccounts, MIN_ADMIN_PASSWORD_LENGTH, adminLinkRequested } from './admin-accounts.js';
export { AdminLogins, isAdminSession } from './admin-logins.js';
export { AdminTokens } from './admin-tokens.js';
export { AdminsModule } from './admins.module.js';
export { ADMIN_ROLES, type Admin, type AdminRole, PERMISSIONS, type Permission, canAdmin } from './permissions.js';
export { SettingChanges, canChangeSetting } from './setting-changes.js';

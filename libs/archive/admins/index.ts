export { type Activity, ActivityLog } from './activity-log.js';
export { type AdminAccount, AdminAccounts, MIN_ADMIN_PASSWORD_LENGTH, adminLinkRequested } from './admin-accounts.js';
export { AdminLogins, type AdminSession, isAdminSession } from './admin-logins.js';
export { AdminTokens } from './admin-tokens.js';
export { AdminsModule } from './admins.module.js';
export * from './permissions.js';
export { SettingChanges, canChangeSetting } from './setting-changes.js';
export { TwoStepLogin } from './two-step-login.js';

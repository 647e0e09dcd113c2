export { SettingsModule } from './settings.module.js';
export { SETTINGS, type SettingName, type SettingValues } from './setting-definitions.js';
export { SiteSettings, isSwitchedOn, settingChanged } from './site-settings.js';

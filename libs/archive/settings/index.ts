export { COLOUR_SETTINGS, contrastProblemsOf, hexColourFrom } from './colours.js';
export { SettingsModule } from './settings.module.js';
export { SETTINGS, type SettingName, type SettingValues } from './setting-definitions.js';
export { type Banner, type Face, PLAIN_FACE, SiteFace } from './site-face.js';
export { SiteSettings, isSwitchedOn, settingChanged, settingsIn } from './site-settings.js';

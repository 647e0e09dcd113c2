export { type Values, currentLanguage, inLanguage, interfaceLanguages, t, useLanguage } from './translate.js';
export { isRightToLeft, languageCode, languageName, languages } from './languages.js';
export { TIME_ZONES, clockTime, momentAt, timeZone } from './time-zones.js';

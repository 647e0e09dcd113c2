export {
  LOCALE_CODE,
  type Locale,
  type Values,
  currentLanguage,
  currentWording,
  inLanguage,
  interfaceLanguages,
  isMessage,
  locales,
  t,
  useLanguage,
  useLocales,
  listed,
  figure,
} from './translate.js';
export { type Language, isRightToLeft, languageCode, languageName, languages, useLanguages } from './languages.js';
export { TIME_ZONES, clockTime, momentAt, timeZone } from './time-zones.js';

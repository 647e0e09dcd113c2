export {
  LOCALE_CODE,
  type Locale,
  type Values,
  type Wording,
  adminsLocales,
  currentLanguage,
  currentWording,
  inLanguage,
  interfaceLanguages,
  isMessage,
  isSiteLanguage,
  locales,
  t,
  useLocales,
  listed,
  figure,
} from './translate.js';
export { type Language, isRightToLeft, languageCode, languageName, languages, useLanguages } from './languages.js';
export { TIME_ZONES, clockTime, momentAt, timeZone } from './time-zones.js';
export { wordingOfPo } from './gettext.js';
export { useLanguage, wordingInFiles } from './locale-files.js';
export { blurbDate, dayText, isoDate, minuteIn, tryAgainIn, utcMinute } from './dates.js';

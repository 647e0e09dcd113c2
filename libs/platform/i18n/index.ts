export { type Values, currentLanguage, t, useLanguage } from './translate.js';
export { isRightToLeft, languageCode, languageName, languages } from './languages.js';

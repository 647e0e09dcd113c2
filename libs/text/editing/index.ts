// The editor runs these in the browser, so nothing here may need Node.
export { asTyped } from '../html/as-typed.js';
export { cleanHtml } from '../html/clean-html.js';
export { type CleanHtml, plainTextOf } from '../html/clean-text.js';
export { BLOCKS } from '../html/elements.js';
export type { HtmlRules } from '../html/filter.js';
export { TangledMarkup } from '../html/limits.js';
export { countWords } from '../word-count.js';
export { cleanPaste, cleanPlainPaste, hasLocalPictures, typedPaste } from './pasting.js';

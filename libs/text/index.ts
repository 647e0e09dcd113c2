export { CLEANER_VERSION, cleanHtml } from './html/clean-html.js';
export { type CleanHtml, plainTextOf, withoutImages } from './html/clean-text.js';
export type { HtmlRules } from './html/filter.js';
export { MAX_ELEMENTS, MAX_NESTING, TangledMarkup } from './html/limits.js';
export { type Manuscript, type ManuscriptChapter, NotText, readHtmlManuscript } from './manuscript/html-manuscript.js';
export { type SearchTerm, searchTermsOf } from './search-terms.js';
export { singleLine, characterCount } from './plain-text.js';
export { countWords } from './word-count.js';
export { escapeText } from './html/tree.js';

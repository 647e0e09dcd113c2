export { CLEANER_VERSION, cleanHtml } from './html/clean-html.js';
export { type CleanHtml, plainTextOf, withImagesAsLinks, withMediaAsLinks, withoutImages } from './html/clean-text.js';
export type { HtmlRules } from './html/filter.js';
export { MAX_ELEMENTS, MAX_NESTING, TangledMarkup } from './html/limits.js';
export { NotText, textFrom } from './manuscript/decoding.js';
export { readHtmlManuscript } from './manuscript/html-manuscript.js';
export * from './manuscript/manuscript.js';
export { singleLine, characterCount } from './plain-text.js';
export { mailboxOf, undottedMailboxOf } from './mailbox.js';
export { slugOf } from './slug.js';
export { listedPhraseIn, looksLikeSpam } from './spam.js';
export { countWords } from './word-count.js';
export { escapeText } from './html/tree.js';
export { asTyped } from './html/as-typed.js';
export { escapeTagName, unescapeTagName } from './tag-segment.js';
export { type Period, calendarDayFrom, periodFrom } from './query/dates.js';
export { folded, hasWordsIn, likeness, nameWordsOf, trigramsOf } from './query/folding.js';
export { type NumberRange, rangeFrom, wholeNumberFrom } from './query/numbers.js';
export { type ParsedQuery, parseQuery } from './query/parse-query.js';
export {
  type Figure,
  MalformedQuery,
  QUERY_LIMITS,
  type QueryNode,
  type SortOrder,
  type TextField,
} from './query/query-tree.js';
export { type SearchTerm, searchTermsOf } from './query/search-terms.js';

/** Lengths count characters of the cleaned text, markup included. */
export const MAX_TITLE_LENGTH = 255;
export const MAX_SUMMARY_LENGTH = 1250;
export const MAX_NOTES_LENGTH = 5000;
export const MIN_CHAPTER_LENGTH = 10;
/** What the form states. The real limit leaves room for the paragraph tags that the cleaner adds. */
export const STATED_CHAPTER_LENGTH = 500_000;
export const MAX_CHAPTER_LENGTH = 510_000;
export const MAX_CHAPTERS = 10_000;
/** Fandoms, relationships, characters and additional tags together. */
export const MAX_TAGS = 75;
/** Earlier versions kept of each chapter. */
export const MAX_REVISIONS = 30;

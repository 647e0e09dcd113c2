export const MAX_FILE_BYTES = 50_000_000;
export const MAX_PAGE_BYTES = 20_000_000;
/** In one upload, counting those inside a ZIP. */
export const MAX_FILES = 500;
export const MAX_URLS = 25;
/** For an archivist, and for the chapters of one work. */
export const MAX_URLS_IN_BULK = 200;
export const MAX_STAGED_WORKS = 1000;
export const HOURS_STAGED = 24;

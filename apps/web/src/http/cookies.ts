export const SESSION_COOKIE = 'keepsake_session';
export const FLASH_COOKIE = 'keepsake_flash';
/** Takes a guest who has just written past the page cache. */
export const WROTE_COOKIE = 'keepsake_wrote';
/** Other people's programs set this one themselves. */
export const ADULT_COOKIE = 'view_adult';

export interface Cookie {
  name: string;
  value: string;
  /** Left out, the cookie lasts until the browser closes. Zero removes it. */
  seconds?: number;
}

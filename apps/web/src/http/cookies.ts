export const SESSION_COOKIE = 'keepsake_session';
export const FLASH_COOKIE = 'keepsake_flash';
/** Other people's programs set this one themselves. */
export const ADULT_COOKIE = 'view_adult';

export interface Cookie {
  name: string;
  value: string;
  /** Left out, the cookie lasts until the browser closes. Zero removes it. */
  seconds?: number;
}

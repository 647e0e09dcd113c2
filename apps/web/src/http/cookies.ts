import type { Site } from '#platform/config';

export const SESSION_COOKIE = 'keepsake_session';
export const FLASH_COOKIE = 'keepsake_flash';
/** Takes a guest who has just written past the page cache. */
export const WROTE_COOKIE = 'keepsake_wrote';
export const LANGUAGE_COOKIE = 'keepsake_language';
/** Other people's programs set this one themselves. */
export const ADULT_COOKIE = 'view_adult';

/** Over HTTPS the login's name has a prefix, with which browsers let no other subdomain set it. */
export function sentName(site: Site, name: string): string {
  return name === SESSION_COOKIE && site.url.startsWith('https:') ? `__Host-${name}` : name;
}

export interface Cookie {
  name: string;
  value: string;
  /** Left out, the cookie lasts until the browser closes. Zero removes it. */
  seconds?: number;
}

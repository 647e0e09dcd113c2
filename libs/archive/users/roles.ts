export const ROLES = ['archivist', 'no_resets', 'official', 'opendoors', 'protected_user', 'tag_wrangler'] as const;
export type Role = (typeof ROLES)[number];

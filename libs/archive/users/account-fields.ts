import { z } from 'zod';
import { newPasswordOf, passwordOf } from '#platform/credentials';
import { t } from '#platform/i18n';

export const MIN_PASSWORD_LENGTH = 8;

/** Names that would pass for the archive's own voice, or that are taken by a path under /users. */
const FORBIDDEN_USERNAMES = new Set(
  'activate admin administrator anonymous guest keepsake login logout moderator new orphan_account password staff support'.split(
    ' ',
  ),
);

export const username = z
  .string()
  .trim()
  .regex(/^(?!_)\w{3,40}(?<!_)$/, {
    error: () => t('Use 3 to 40 unaccented letters, digits and underscores, with no underscore at either end.'),
  })
  .refine((name) => !FORBIDDEN_USERNAMES.has(name.toLowerCase()), { error: () => t('That name is reserved.') });

export const password = passwordOf(MIN_PASSWORD_LENGTH);
export const newPassword = newPasswordOf(MIN_PASSWORD_LENGTH);

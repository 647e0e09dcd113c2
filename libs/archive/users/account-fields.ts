import { z } from 'zod';
import { t } from '#platform/i18n';
import { characterCount } from '#text';

export const MIN_PASSWORD_LENGTH = 8;
export const MAX_PASSWORD_LENGTH = 256;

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

const notAnAddress = { error: () => t('Enter an email address, such as name@example.com.') };

/** As a browser checks it, which lets through every address that people really have, and with a dot in the domain. */
export const email = z
  .string()
  .trim()
  .max(254, { ...notAnAddress, abort: true })
  .regex(z.regexes.html5Email, notAnAddress)
  .regex(/@.+\./, notAnAddress);

export const password = z
  .string()
  .refine((typed) => characterCount(typed) >= MIN_PASSWORD_LENGTH && characterCount(typed) <= MAX_PASSWORD_LENGTH, {
    error: () => t('Use {min} to {max} characters.', { min: MIN_PASSWORD_LENGTH, max: MAX_PASSWORD_LENGTH }),
  });

export const newPassword = z
  .object({ password, passwordConfirmation: z.string() })
  .refine((fields) => fields.password === fields.passwordConfirmation, {
    path: ['passwordConfirmation'],
    error: () => t('The two passwords are not the same.'),
  });

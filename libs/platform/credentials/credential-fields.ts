import { z } from 'zod';
import { t } from '#platform/i18n';
import { characterCount } from '#text';

import { isCommonPassword } from './common-passwords.js';

export const MAX_PASSWORD_LENGTH = 256;

const notAnAddress = { error: () => t('Enter an email address, such as name@example.com.') };

/** As a browser checks it, which lets through every address that people really have, and with a dot in the domain. */
export const email = z
  .string()
  .trim()
  .max(254, { ...notAnAddress, abort: true })
  .regex(z.regexes.html5Email, notAnAddress)
  .regex(/@.+\./, notAnAddress);

export function passwordOf(min: number): z.ZodString {
  return z.string().refine((typed) => characterCount(typed) >= min && characterCount(typed) <= MAX_PASSWORD_LENGTH, {
    error: () => t('Use {min} to {max} characters.', { min, max: MAX_PASSWORD_LENGTH }),
  });
}

/** A password typed twice. */
export function newPasswordOf(min: number): z.ZodObject<{ password: z.ZodString; passwordConfirmation: z.ZodString }> {
  return z
    .object({ password: passwordOf(min), passwordConfirmation: z.string() })
    .refine((fields) => !isCommonPassword(fields.password), {
      path: ['password'],
      error: () => t('That password is among the first that anyone would guess. Try a few unrelated words.'),
    })
    .refine((fields) => fields.password === fields.passwordConfirmation, {
      path: ['passwordConfirmation'],
      error: () => t('The two passwords are not the same.'),
    });
}

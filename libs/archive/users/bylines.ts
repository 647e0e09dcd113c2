import { z } from 'zod';
import { t } from '#platform/i18n';
import { singleLine } from '#text';

const MAX_NAMES = 100;

/** A field of people's names, with commas between. */
export const nameList = z
  .string()
  .default('')
  .transform((typed) => [...new Set(typed.split(/[,;，、\r\n]/, MAX_NAMES * 3).map(singleLine))].filter(Boolean))
  .refine((names) => names.length <= MAX_NAMES, { error: () => t('Name at most {max} people.', { max: MAX_NAMES }) });

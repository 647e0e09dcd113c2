import { z } from 'zod';
import { namesIn } from '#archive/tags';
import { t } from '#platform/i18n';

const MAX_FANDOMS = 10;

/** Fandoms that are all required, as typed. */
export const fandomList = z
  .string()
  .transform(namesIn)
  .refine(({ length }) => length <= MAX_FANDOMS, { error: () => t('Name up to {max}.', { max: MAX_FANDOMS }) });

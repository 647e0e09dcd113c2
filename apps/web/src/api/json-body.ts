import { t } from '#platform/i18n';
import type { Visit } from '../http/visit.js';
import { Problem } from './problems.js';

/** A full batch for Open Doors has under 50,000. */
const MAX_VALUES = 100_000;

/** The body of a write, which must be one JSON object. */
export function jsonBodyOf({ bytes }: Visit, contentType = ''): object {
  if (!/^application\/(?:merge-patch\+)?json\b/i.test(contentType)) throw new Problem(415);
  let body: unknown;
  let values = 0;
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    body = JSON.parse(text, (_key, value: unknown) => {
      if (++values > MAX_VALUES) throw new Problem(413);
      return typeof value === 'string' ? value.toWellFormed() : value;
    });
  } catch (error) {
    if (error instanceof Problem) throw error;
    throw new Problem(400, t('The body is not JSON in UTF-8: {cause}', { cause: (error as Error).message }));
  }
  if (typeof body !== 'object' || body === null || Array.isArray(body))
    throw new Problem(400, t('The body must be a JSON object.'));
  return body;
}

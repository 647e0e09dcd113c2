import { t } from '#platform/i18n';
import type { Visit } from '../http/visit.js';
import { Problem } from './problems.js';

/** The body of a write, which must be one JSON object. */
export function jsonBodyOf({ bytes }: Visit, contentType = ''): object {
  if (!/^application\/(?:merge-patch\+)?json\b/i.test(contentType)) throw new Problem(415);
  let body: unknown;
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    body = JSON.parse(text, (_key, value: unknown) => (typeof value === 'string' ? value.toWellFormed() : value));
  } catch (error) {
    throw new Problem(400, t('The body is not JSON in UTF-8: {cause}', { cause: (error as Error).message }));
  }
  if (typeof body !== 'object' || body === null || Array.isArray(body))
    throw new Problem(400, t('The body must be a JSON object.'));
  return body;
}

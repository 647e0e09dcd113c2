import { t } from '#platform/i18n';
import { type Page, page } from '../http/replies.js';
import type { Visit } from '../http/visit.js';
import { localPath } from '../paths.js';

/** A form that could not be handled, carried along so that it can be sent again with nothing lost. */
export interface KeptForm {
  action: string;
  method: string;
  fields: { name: string; value: string; isLong: boolean }[];
}

const NOT_KEPT = /password|^user\[|^(?:authenticity_token|_method|return_to|kept_action|kept_method)$/;
const LONG_TEXT =
  /\[(?:content|comment_content|bookmarker_notes|summary|notes|endnotes|about_me|description|css|comment|text|note|reason)]$/;

export function keptFormOf(visit: Visit): KeptForm {
  return { action: localPath(visit.url) ?? '/', method: visit.method, fields: keptFields(visit.fields) };
}

/** The form that a login form was carrying, if any. */
export function keptFormIn(fields: URLSearchParams): KeptForm | null {
  const action = localPath(fields.get('kept_action'));
  return action ? { action, method: fields.get('kept_method') ?? 'POST', fields: keptFields(fields) } : null;
}

export function sendAgainPage(kept: KeptForm, explanation: string, status: number): Page {
  return page('forms/send-again', { title: t('Send it again'), mainClass: 'forms-resend', kept, explanation }, status);
}

function keptFields(fields: URLSearchParams): KeptForm['fields'] {
  return [...fields]
    .filter(([name]) => !NOT_KEPT.test(name))
    .map(([name, value]) => ({ name, value, isLong: value !== '' && LONG_TEXT.test(name) }));
}

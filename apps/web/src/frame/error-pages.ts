import { PLAIN_FACE } from '#archive/settings';
import type { Site } from '#platform/config';
import { t } from '#platform/i18n';
import type { KeptForm } from '../forms/kept-form.js';
import { type Page, page } from '../http/replies.js';
import { MAX_BODY_BYTES, MAX_UPLOAD_BYTES } from '../http/request-body.js';
import { renderInFrame } from './frame.js';

export const RETRY_AFTER_SECONDS = 5;

const EXPLANATIONS: Record<number, () => string> = {
  400: () => t('That address or request is not one that we can read.'),
  403: () => t('That form was sent from another site, so nothing was done.'),
  404: () => t('There is nothing at this address. It may have been mistyped, or what was here has been deleted.'),
  411: () => t('A request with a body must state its length.'),
  413: () =>
    t(
      'That is more than we can take at once: the limit is {size} MB, or {upload} MB for an import. Go back to find your text, and send it in several parts.',
      { size: MAX_BODY_BYTES / 2 ** 20, upload: MAX_UPLOAD_BYTES / 1e6 },
    ),
  415: () => t('Forms must be sent as application/x-www-form-urlencoded or multipart/form-data.'),
};

export function errorPage(status: number, { message, kept }: { message?: string; kept?: KeptForm | null } = {}): Page {
  const explanation =
    message ?? EXPLANATIONS[status]?.() ?? t('Something went wrong on our side. Try again in a moment.');
  const title = t('Error {status}', { status: String(status) });
  return page('frame/error', { title, mainClass: `error-${status}`, explanation, kept }, status);
}

/** The page as a guest would see it, for when there is no request to go by. */
export function plainErrorPage(site: Site, status: number, message?: string, face = PLAIN_FACE): string {
  return renderInFrame(site, errorPage(status, { message }), {
    face,
    viewer: null,
    url: null,
    flash: null,
    token: 'guest',
    submissionKey: null,
    maintenance: 'off',
  });
}

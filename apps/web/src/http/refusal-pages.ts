import { HttpException } from '@nestjs/common';
import { asAdmin } from '#archive/users';
import { Unrevealed } from '#archive/works';
import { LargeChange } from '#archive/wrangling';
import { t, tryAgainIn } from '#platform/i18n';
import { Denied, Invalid, LoginRequired, NotFound, TooManyAttempts, Unavailable } from '#platform/rules';
import { loginForm, loginPage } from '../accounts/login.view.js';
import { type KeptForm, keptFormOf, sendAgainPage } from '../forms/kept-form.js';
import { errorPage } from '../frame/error-pages.js';
import { paths, wayBackTo, withParameter } from '../paths.js';
import { collectionLinks } from '../works/work-parts.view.js';
import { confirmationPage } from '../wrangling/confirmation.view.js';
import { AdminLoginRequired, TwoStepsRequired } from './access.js';
import { MembersOnlyForNow } from './admission.js';
import { StaleForm } from './form-tokens.js';
import { page, Redirect, redirect, redirectWithError, type Reply } from './replies.js';
import { isWrite, type Visit } from './visit.js';

/** The page for each kind of refusal, or null for an error that is none. Whatever was typed into a form comes back. */
export function replyToRefusal(error: unknown, visit: Visit): Reply | null {
  const kept = isWrite(visit) ? keptFormOf(visit) : null;
  const hasText = kept?.fields.some((field) => field.isLong) ?? false;

  if (error instanceof LoginRequired) {
    return kept ? loginPage(loginForm.with({}), { kept }, 401) : redirect(paths.logIn(visit.url, error.membersOnly));
  }
  if (error instanceof AdminLoginRequired) {
    const message = t('Your admin login has ended. Log in again in another tab, and then send this again.');
    if (kept && hasText && !visit.viewer) return sendAgainPage(kept, message, 401);
    return redirect(
      kept || visit.url === '/admin'
        ? '/admin/login'
        : withParameter('/admin/login', 'return_to', wayBackTo(visit.url)),
    );
  }
  if (error instanceof TwoStepsRequired) return redirectWithError('/admin/totp', t('Set up two-step login to go on.'));
  if (error instanceof LargeChange && kept) return confirmationPage(error, kept);
  if (error instanceof MembersOnlyForNow) {
    return kept
      ? loginPage(loginForm.with({}), { kept, membersOnly: true }, 401)
      : redirect(paths.logInForNow(visit.url));
  }
  if (error instanceof StaleForm && kept) {
    return sendAgainPage(kept, t('This form was opened under an earlier login, so nothing has been saved yet.'), 403);
  }
  if (error instanceof NotFound) return errorPage(404, { kept: hasText ? kept : null });
  if (error instanceof Denied) {
    return hasText
      ? errorPage(403, { message: error.message, kept })
      : new Redirect(asAdmin(visit.viewer) && visit.url.startsWith('/admin/') ? '/admin' : '/', {
          kind: 'error',
          text: error.message,
        });
  }
  if (error instanceof Unrevealed)
    return page('works/unrevealed', {
      title: t('Mystery Work'),
      mainClass: 'works-show',
      collections: collectionLinks(error.collections),
    });
  if (error instanceof Invalid) return errorPage(422, { message: error.message, kept });
  if (error instanceof TooManyAttempts) {
    const message = `${error.message || t('That was more requests than we can take from one visitor.')} ${tryAgainIn(error.retryAfterSeconds)}`;
    return tryLaterPage(429, message, kept).refusedFor('rate-limit', error.retryAfterSeconds);
  }
  if (error instanceof Unavailable)
    return tryLaterPage(503, error.message, kept).refusedFor(error.reason, error.retryAfterSeconds);
  if (error instanceof HttpException && error.getStatus() < 500) return errorPage(error.getStatus());
  return null;
}

export function tryLaterPage(status: number, message: string, kept: KeptForm | null): Reply {
  return kept?.fields.length ? sendAgainPage(kept, message, status) : errorPage(status, { message });
}

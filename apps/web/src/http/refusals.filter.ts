import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Sessions } from '#archive/users';
import { Unrevealed } from '#archive/works';
import { isDatabaseAway } from '#platform/database';
import { t } from '#platform/i18n';
import { log } from '#platform/logging';
import { Denied, Invalid, LoginRequired, NotFound, Unavailable } from '#platform/rules';
import { loginForm, loginPage } from '../accounts/login.view.js';
import { keptFormOf, sendAgainPage } from '../forms/kept-form.js';
import { errorPage } from '../frame/error-pages.js';
import { paths } from '../paths.js';
import { identifyViewer } from './access.guard.js';
import { SESSION_COOKIE } from './cookies.js';
import { StaleForm } from './form-tokens.js';
import { Redirect, type Reply, page, redirect } from './replies.js';
import { Responder } from './responder.js';
import { type Visit, isWrite, visitOf } from './visit.js';

/** Gives each kind of refusal its page. Whatever goes wrong with a form, what was typed comes back. */
@Catch()
export class RefusalsFilter implements ExceptionFilter {
  constructor(
    private readonly responder: Responder,
    private readonly sessions: Sessions,
  ) {}

  async catch(error: unknown, host: ArgumentsHost): Promise<void> {
    const request = host.switchToHttp().getRequest<FastifyRequest>();
    const response = host.switchToHttp().getResponse<FastifyReply>();
    // No guard has run for a path that has no route. If the database is away, the page is shown as to a guest.
    if (request.is404) await identifyViewer(request, this.sessions).catch(() => {});

    const reply = replyTo(error, visitOf(request)) ?? this.failure(error, request);
    await response.send(this.responder.prepare(response, reply));
  }

  private failure(err: unknown, request: FastifyRequest): Reply {
    log.error({ err, route: `${request.method} ${request.routeOptions.url}` }, 'A request failed');
    const status = isDatabaseAway(err) ? 503 : 500;
    const visit = visitOf(request);
    if (!isWrite(visit) || !visit.cookies[SESSION_COOKIE]) return errorPage(status);
    return sendAgainPage(
      keptFormOf(visit),
      t('Something went wrong on our side, and this may not have been saved.'),
      status,
    );
  }
}

function replyTo(error: unknown, visit: Visit): Reply | null {
  const kept = isWrite(visit) ? keptFormOf(visit) : null;
  const hasText = kept?.fields.some((field) => field.isLong) ?? false;

  if (error instanceof LoginRequired) {
    return kept ? loginPage(loginForm.with({}), { kept }, 401) : redirect(paths.logIn(visit.url, error.membersOnly));
  }
  if (error instanceof StaleForm && kept) {
    return sendAgainPage(kept, t('This form was opened under an earlier login, so nothing has been saved yet.'), 403);
  }
  if (error instanceof NotFound) return errorPage(404, { kept: hasText ? kept : null });
  if (error instanceof Denied) {
    return hasText
      ? errorPage(403, { message: error.message, kept })
      : new Redirect('/', { kind: 'error', text: error.message });
  }
  if (error instanceof Unrevealed)
    return page('works/unrevealed', { title: t('Mystery Work'), mainClass: 'works-show' });
  if (error instanceof Invalid) return errorPage(422, { message: error.message, kept });
  if (error instanceof Unavailable) return errorPage(503, { message: error.message });
  if (error instanceof HttpException && error.getStatus() < 500) return errorPage(error.getStatus());
  return null;
}

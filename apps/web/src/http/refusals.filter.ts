import { type ArgumentsHost, Catch, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { isDatabaseAway, isDatabaseFull } from '#platform/database';
import { t } from '#platform/i18n';
import { log, logOutage } from '#platform/logging';
import { keptFormOf } from '../forms/kept-form.js';
import { RETRY_AFTER_SECONDS, errorPage } from '../frame/error-pages.js';
import { Admission, diskFull } from './admission.js';
import { replyToRefusal, tryLaterPage } from './refusal-pages.js';
import type { Reply } from './replies.js';
import { Responder } from './responder.js';
import { isWrite, visitOf } from './visit.js';

/** Answers whatever is thrown. None of these replies is cached. */
@Catch()
export class RefusalsFilter implements ExceptionFilter {
  constructor(
    private readonly admission: Admission,
    private readonly responder: Responder,
  ) {}

  async catch(thrown: unknown, host: ArgumentsHost): Promise<void> {
    const request = host.switchToHttp().getRequest<FastifyRequest>();
    const response = host.switchToHttp().getResponse<FastifyReply>();
    let error = isDatabaseFull(thrown) && isWrite(visitOf(request)) ? diskFull() : thrown;
    // No guard has run for a path that has no route.
    if (request.is404) await this.admission.admit(request).catch((refusal: unknown) => (error = refusal));

    const reply = replyToRefusal(error, visitOf(request)) ?? failure(error, request);
    await response.send(this.responder.prepare(response, reply));
  }
}

function failure(err: unknown, request: FastifyRequest): Reply {
  const visit = visitOf(request);
  const kept = isWrite(visit) ? keptFormOf(visit) : null;
  const mayBeLost = t('Something went wrong on our side, and this may not have been saved.');
  if (isDatabaseAway(err) || isDatabaseFull(err)) {
    logOutage(err, `MariaDB failed ${request.method} ${request.routeOptions.url}`);
    const message = kept ? mayBeLost : t('The archive cannot reach its database just now. Try again in a moment.');
    return tryLaterPage(503, message, kept).refusedFor('database-away', RETRY_AFTER_SECONDS);
  }
  log.error({ err, route: `${request.method} ${request.routeOptions.url}` }, 'A request failed');
  return kept ? tryLaterPage(500, mayBeLost, kept) : errorPage(500);
}

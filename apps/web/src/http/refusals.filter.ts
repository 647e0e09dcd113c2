import { type ArgumentsHost, Catch, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Site } from '#platform/config';
import { isDatabaseAway, isDatabaseFull } from '#platform/database';
import { t } from '#platform/i18n';
import { log, logOutage } from '#platform/logging';
import { Unavailable } from '#platform/rules';
import { Problem, problemOf, problemReply } from '../api/problems.js';
import { keptFormOf } from '../forms/kept-form.js';
import { errorPage, RETRY_AFTER_SECONDS } from '../frame/error-pages.js';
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
    private readonly site: Site,
  ) {}

  async catch(thrown: unknown, host: ArgumentsHost): Promise<void> {
    const request = host.switchToHttp().getRequest<FastifyRequest>();
    const response = host.switchToHttp().getResponse<FastifyReply>();
    try {
      await this.answer(thrown, request, response);
    } catch (err) {
      // Nest does not catch what a filter throws, so a fault in the error page would end the process.
      logFailure(err, request);
      if (!response.sent) await response.status(500).type('text/plain').send('Error 500');
    }
  }

  private async answer(thrown: unknown, request: FastifyRequest, response: FastifyReply): Promise<void> {
    let error = isDatabaseFull(thrown) && isWrite(visitOf(request)) ? diskFull() : thrown;
    // No guard has run for a path that has no route.
    if (request.is404) await this.admission.admit(request).catch((refusal: unknown) => (error = refusal));

    const visit = visitOf(request);
    const reply = visit.isApi
      ? problemReply(this.site, visit, problemOf(error) ?? apiFailure(error, request))
      : (replyToRefusal(error, visit) ?? failure(error, request));
    await response.send(this.responder.prepare(response, reply));
  }
}

function failure(err: unknown, request: FastifyRequest): Reply {
  const visit = visitOf(request);
  const kept = isWrite(visit) ? keptFormOf(visit) : null;
  const mayBeLost = t('Something went wrong on our side, and this may not have been saved.');
  if (logFailure(err, request) === 'database') {
    const message = kept ? mayBeLost : t('The archive cannot reach its database just now. Try again in a moment.');
    return tryLaterPage(503, message, kept).refusedFor('database-away', RETRY_AFTER_SECONDS);
  }
  return kept ? tryLaterPage(500, mayBeLost, kept) : errorPage(500);
}

function apiFailure(err: unknown, request: FastifyRequest): Problem {
  if (logFailure(err, request) === 'other')
    return new Problem(500, t('Something went wrong on our side. A write may or may not have been saved.'));
  return problemOf(
    new Unavailable(
      t('The archive cannot reach its database just now. Try again in a moment.'),
      'database-away',
      RETRY_AFTER_SECONDS,
    ),
  )!;
}

function logFailure(err: unknown, { method, routeOptions }: FastifyRequest): 'database' | 'other' {
  const isDatabase = isDatabaseAway(err) || isDatabaseFull(err);
  if (isDatabase) logOutage(err, `MariaDB failed ${method} ${routeOptions.url}`);
  else log.error({ err, route: `${method} ${routeOptions.url}` }, 'A request failed');
  return isDatabase ? 'database' : 'other';
}

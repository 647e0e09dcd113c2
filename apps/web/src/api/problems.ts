import { STATUS_CODES } from 'node:http';
import { HttpException } from '@nestjs/common';
import { z } from 'zod';
import { AlreadyBookmarked } from '#archive/bookmarks';
import type { TokenScope } from '#archive/users';
import { Unrevealed } from '#archive/works';
import { Site } from '#platform/config';
import { t } from '#platform/i18n';
import { Denied, EditConflict, Invalid, LoginRequired, NotFound, TooManyAttempts, Unavailable } from '#platform/rules';
import { MembersOnlyForNow } from '../http/admission.js';
import { Content, Reply } from '../http/replies.js';
import type { Visit } from '../http/visit.js';
import { shape } from './named-shapes.js';

/** Each is the end of a problem's `type`, and a heading on the API's page. */
export const PROBLEMS = {
  400: ['bad-request', 'A parameter, a cursor or the JSON cannot be read.'],
  401: ['token-needed', 'This needs a token, or the one that was sent is wrong, revoked or expired.'],
  403: ['forbidden', 'The token lacks a scope, its member may not do this, or the work has not been revealed.'],
  404: ['not-found', 'There is no such thing, or it has been deleted.'],
  409: [
    'conflict',
    'It has been edited since the version that was named, or has been bookmarked before in another way.',
  ],
  412: ['precondition-failed', 'If-Match is not used here. Send the version field instead.'],
  413: ['too-large', 'The body is over 16 MB, or has over 100,000 values.'],
  415: ['not-json', 'The body must be sent as application/json.'],
  422: ['invalid', 'A field breaks a rule. Each entry of errors names one, and says why.'],
  429: ['too-many-requests', 'Wait for the seconds in Retry-After.'],
  500: ['failure', 'A fault on our side.'],
  503: ['unavailable', 'This part is overloaded, switched off or in maintenance. Wait for the seconds in Retry-After.'],
} as const;

export const problemShape = shape(
  'Problem',
  z
    .object({
      type: z.string(),
      title: z.string(),
      status: z.int(),
      detail: z.string(),
      errors: z
        .array(z.object({ field: z.string(), detail: z.string() }))
        .optional()
        .describe('The fields or parameters at fault.'),
      bookmarkId: z.int().optional().describe('The earlier bookmark of the same item.'),
    })
    .describe('An error, as RFC 9457 describes them.'),
);

interface Extras extends Pick<z.input<typeof problemShape>, 'errors' | 'bookmarkId'> {
  refusal?: [reason: string, retryAfterSeconds: number];
}

export class Problem extends Error {
  constructor(
    readonly status: keyof typeof PROBLEMS,
    detail: string = PROBLEMS[status][1],
    readonly extras: Extras = {},
  ) {
    super(detail);
  }
}

export function fieldProblem(status: 400 | 422, causes: [field: string, detail: string][]): Problem {
  const errors = causes.map(([field, detail]) => ({ field, detail }));
  return new Problem(status, errors.map(({ field, detail }) => (field ? `${field}: ${detail}` : detail)).join(' '), {
    errors,
  });
}

/** The API's word for each of the archive's refusals, or null for an error that is none. */
export function problemOf(error: unknown): Problem | null {
  if (error instanceof Problem) return error;
  if (error instanceof NotFound) return new Problem(404);
  if (error instanceof LoginRequired || error instanceof MembersOnlyForNow) return new Problem(401);
  if (error instanceof Denied) return new Problem(403, error.message);
  if (error instanceof Unrevealed) return new Problem(403, t('This work has not been revealed yet.'));
  if (error instanceof Invalid) return fieldProblem(422, Object.entries(error.problems));
  if (error instanceof EditConflict)
    return new Problem(409, t('It has been edited since that version. Read it again, and send your change once more.'));
  if (error instanceof AlreadyBookmarked)
    return new Problem(409, t('You have bookmarked this before, in another way. Edit that bookmark.'), {
      bookmarkId: error.bookmarkId,
    });
  if (error instanceof TooManyAttempts)
    return new Problem(429, undefined, { refusal: ['rate-limit', error.retryAfterSeconds] });
  if (error instanceof Unavailable)
    return new Problem(503, error.message, { refusal: [error.reason, error.retryAfterSeconds] });
  if (!(error instanceof HttpException) || error.getStatus() >= 500) return null;
  return new Problem(error.getStatus() in PROBLEMS ? (error.getStatus() as 400) : 400);
}

export function problemReply(site: Site, visit: Visit, problem: Problem): Reply {
  const { refusal, ...extras } = problem.extras;
  // A member's token that may not read as them gets a guest's refusal, and logging in is not what it lacks.
  const { status, message: detail } = problem.status === 401 && visit.member ? lacksScope('works:read') : problem;
  const body = {
    type: `${site.url}/api#${PROBLEMS[status][0]}`,
    title: STATUS_CODES[status],
    status,
    detail,
    ...extras,
  };
  const reply = new Content('application/problem+json', JSON.stringify(body), status);
  if (status === 401)
    reply.withHeader('WWW-Authenticate', visit.bearer === null ? 'Bearer' : 'Bearer error="invalid_token"');
  return refusal ? reply.refusedFor(...refusal) : reply;
}

export function lacksScope(scope: TokenScope): Problem {
  return new Problem(403, t('This needs a token with the scope {scope}.', { scope }));
}

import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Member, Viewer } from '#archive/users';
import type { Cost } from '#platform/logging';

/** Room for a chapter well past its limit, even in a script that takes nine bytes a character to send. */
export const MAX_BODY_BYTES = 16 * 1024 * 1024;
const MAX_FIELDS = 20_000;
const OVERRIDABLE_METHODS = ['PUT', 'PATCH', 'DELETE'];

/** What we know of one request. */
export interface Visit {
  method: string;
  /** The path and query, as sent. */
  url: string;
  query: URLSearchParams;
  fields: URLSearchParams;
  /** The status for a body that could not be read. */
  bodyProblem: 411 | 413 | 415 | null;
  /** As nginx saw it. It is for rate limits, and must never be stored or logged. */
  clientAddress: string;
  cookies: Record<string, string | undefined>;
  viewer: Viewer;
  /** The viewer, unless that is a guest or an admin. */
  member: Member | null;
  /** False until the session has been looked up. */
  isIdentified: boolean;
  /** The ETags of If-None-Match. */
  knownVersions: string[];
  cost: Cost;
}

const visits = new WeakMap<IncomingMessage, Visit>();

export function visitOf(request: { raw: IncomingMessage }): Visit {
  return visits.get(request.raw)!;
}

export function isWrite(visit: Visit): boolean {
  return visit.method !== 'GET' && visit.method !== 'HEAD';
}

export async function beginVisit(request: IncomingMessage, cost: Cost): Promise<void> {
  const { url = '/', method = 'GET' } = request;
  const visit: Visit = {
    method,
    url,
    // With its own question mark, or a second one would be dropped, and the query read otherwise than nginx read it.
    query: new URLSearchParams(/\?.*/s.exec(url)?.[0]),
    fields: new URLSearchParams(),
    bodyProblem: null,
    clientAddress: String(request.headers['x-forwarded-for'] ?? ''),
    cookies: {},
    viewer: null,
    member: null,
    isIdentified: false,
    knownVersions: request.headers['if-none-match']?.split(',').map((etag) => etag.trim()) ?? [],
    cost,
  };
  visits.set(request, visit);
  if (!isWrite(visit)) return;

  const body = await readBody(request);
  if (typeof body === 'number') visit.bodyProblem = body;
  else visit.fields = new URLSearchParams(body);

  const override = visit.fields.get('_method')?.toUpperCase() ?? '';
  if (method === 'POST' && OVERRIDABLE_METHODS.includes(override)) visit.method = request.method = override;
}

async function readBody(request: IncomingMessage): Promise<string | 411 | 413 | 415> {
  const { 'content-length': length = '0', 'content-type': type = '', 'transfer-encoding': encoding } = request.headers;
  // nginx collects the whole body first, so it always states the length.
  if (encoding) return 411;
  if (Number(length) > MAX_BODY_BYTES) return 413;

  const body = await text(request);
  if (body && !/^application\/x-www-form-urlencoded\b/i.test(type)) return 415;
  return body.split('&', MAX_FIELDS + 1).length > MAX_FIELDS ? 413 : body;
}

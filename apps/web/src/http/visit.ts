import type { IncomingMessage } from 'node:http';
import type { Member, TokenScope, Viewer } from '#archive/users';
import type { Cost } from '#platform/logging';
import { API_PATH, type BodyProblem, readBody, type UploadedFile } from './request-body.js';

/** The second form is what programs written for Open Doors send. */
const BEARER = /^(?:Bearer|Token) +(?:token=)?"?(\w+)"?$/i;

const OVERRIDABLE_METHODS = ['PUT', 'PATCH', 'DELETE'];

/** What we know of one request. */
export interface Visit {
  method: string;
  /** The path and query, as sent. */
  url: string;
  query: URLSearchParams;
  fields: URLSearchParams;
  files: UploadedFile[];
  /** The body of a request that is no form: one to the API, or a hub's delivery. */
  bytes: Buffer;
  bodyProblem: BodyProblem | null;
  /** It is answered in JSON, and its cookies mean nothing. */
  isApi: boolean;
  /** The secret in its Authorization header: blank if that has another form, and null if there is none. */
  bearer: string | null;
  scopes: TokenScope[];
  /** As nginx saw it. It is for rate limits, is never logged, and is stored only by `Traces`. */
  clientAddress: string;
  cookies: Record<string, string | undefined>;
  viewer: Viewer;
  /** The viewer, unless that is a guest or an admin. */
  member: Member | null;
  /** False until the session has been looked up. */
  isIdentified: boolean;
  /** The address of the page of ours that they came from. */
  cameFrom: string;
  /** The ETags of If-None-Match. */
  knownVersions: string[];
  cost: Cost;
}

const visits = new WeakMap<IncomingMessage, Visit>();

export function visitOf(request: { raw: IncomingMessage }): Visit {
  return visits.get(request.raw)!;
}

/** Compares as If-None-Match does, to which a weak tag and a strong one are the same. */
export function hasVersion({ knownVersions }: Visit, etag: string): boolean {
  return knownVersions.some((known) => known === '*' || known.replace(/^W\//, '') === etag.replace(/^W\//, ''));
}

export function isWrite(visit: Visit): boolean {
  return visit.method !== 'GET' && visit.method !== 'HEAD';
}

export async function beginVisit(request: IncomingMessage, cost: Cost): Promise<Visit> {
  const { url = '/', method = 'GET' } = request;
  const { authorization } = request.headers;
  const visit: Visit = {
    method,
    url,
    // With its own question mark, or a second one would be dropped, and the query read otherwise than nginx read it.
    query: new URLSearchParams(/\?.*/s.exec(url)?.[0]),
    fields: new URLSearchParams(),
    files: [],
    bytes: Buffer.alloc(0),
    bodyProblem: null,
    isApi: API_PATH.test(url),
    bearer: authorization === undefined ? null : (BEARER.exec(authorization)?.[1] ?? ''),
    scopes: [],
    clientAddress: String(request.headers['x-forwarded-for'] ?? ''),
    cookies: {},
    viewer: null,
    member: null,
    isIdentified: false,
    cameFrom: request.headers.referer?.replace(/^https?:\/\/[^/]+/, '') ?? '',
    knownVersions: request.headers['if-none-match']?.split(',').map((etag) => etag.trim()) ?? [],
    cost,
  };
  visits.set(request, visit);
  if (!isWrite(visit)) return visit;

  const body = await readBody(request);
  if (typeof body === 'number') visit.bodyProblem = body;
  else Object.assign(visit, body);

  const override = visit.fields.get('_method')?.toUpperCase() ?? '';
  if (method === 'POST' && OVERRIDABLE_METHODS.includes(override)) visit.method = request.method = override;
  return visit;
}

import { type CallHandler, type ExecutionContext, Injectable, type NestInterceptor } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { FastifyRequest } from 'fastify';
import { lastValueFrom, type Observable, of } from 'rxjs';
import { z } from 'zod';
import { Terms } from '#archive/users';
import { Site } from '#platform/config';
import { hashOf, Signatures } from '#platform/credentials';
import { Flags } from '#platform/flags';
import { t } from '#platform/i18n';
import { Invalid, LoginRequired } from '#platform/rules';
import { Content, json, NotModified, Reply } from '../http/replies.js';
import { hasVersion, isWrite, type Visit, visitOf } from '../http/visit.js';
import { withParameter } from '../paths.js';
import type { EndpointSpec } from './endpoint.js';
import { jsonBodyOf } from './json-body.js';
import { type List, pagingParameters } from './paging.js';
import { fieldProblem, lacksScope, Problem } from './problems.js';

const MAX_PROBLEMS = 20;

/** What an endpoint takes, once it has been checked. A list's also has `Paging`. */
export const inputs = new WeakMap<Visit, object>();

/** Does for every `@Endpoint` what its declaration says. */
@Injectable()
export class EndpointInterceptor implements NestInterceptor {
  constructor(
    private readonly flags: Flags,
    private readonly reflector: Reflector,
    private readonly signatures: Signatures,
    private readonly site: Site,
    private readonly terms: Terms,
  ) {}

  async intercept(context: ExecutionContext, next: CallHandler): Promise<Observable<unknown>> {
    const spec = this.reflector.get<EndpointSpec>('endpoint', context.getHandler());
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    const visit = visitOf(request);
    if ((spec.scope ?? spec.needsToken) && !visit.member) throw new LoginRequired();
    if (spec.scope && !visit.scopes.includes(spec.scope)) throw lacksScope(spec.scope);
    if (this.terms.areNewTo(visit.member))
      throw new Problem(
        403,
        t('The terms have changed. Log in at {url} to read and accept them.', { url: this.site.url }),
      );
    if (spec.flag) this.flags.require(spec.flag, visit);
    if (isWrite(visit) && (request.headers['if-match'] ?? '*') !== '*') throw new Problem(412);

    if (!isWrite(visit)) inputs.set(visit, this.queryOf(spec, visit));
    else if (spec.takes)
      inputs.set(visit, checked(spec.takes, jsonBodyOf(visit, request.headers['content-type']), 422));
    const result: unknown = await lastValueFrom(next.handle()).catch((error: unknown) => {
      throw error instanceof Invalid && !isWrite(visit) ? fieldProblem(400, Object.entries(error.problems)) : error;
    });
    return of(this.replyWith(spec, visit, result));
  }

  private queryOf(spec: EndpointSpec, visit: Visit): object {
    const repeated = [...visit.query.keys()].find((name, index, names) => names.indexOf(name) < index);
    if (repeated) throw fieldProblem(400, [[repeated, t('Give it once. Put commas between several names.')]]);
    const { cursor, ...query } = checked(
      parametersOf(spec),
      Object.fromEntries([...visit.query].filter(([, value]) => value)),
      400,
    );
    if (typeof cursor !== 'string') return query;
    const place = this.signatures.unseal(listNameOf(visit), cursor);
    if (!place) throw fieldProblem(400, [['cursor', t('That cursor is not from this list, with these parameters.')]]);
    return { ...query, after: JSON.parse(place) as unknown };
  }

  private replyWith({ method, returns, lists }: EndpointSpec, visit: Visit, result: unknown): Reply {
    if (!returns && !lists) return new Content('application/json', '', 204);
    const body = (lists ? this.pageOf(lists, visit, result as List<z.ZodType>) : returns!.parse(result)) as {
      apiUrl?: string;
      next?: string;
    };
    const reply = json(body, method === 'POST' ? 201 : 200);
    if (method === 'POST') return reply.withHeader('Location', body.apiUrl!);
    if (isWrite(visit)) return reply;
    if (lists && body.next) reply.withHeader('Link', `<${body.next}>; rel="next"`);
    return unlessKnown(visit, reply);
  }

  private pageOf(item: z.ZodType, visit: Visit, { items, next, total }: List<z.ZodType>): object {
    const nextCursor = next === undefined ? null : this.signatures.seal(listNameOf(visit), JSON.stringify(next));
    return {
      items: items.map((one) => item.parse(one)),
      nextCursor,
      next: nextCursor && new URL(withParameter(visit.url, 'cursor', nextCursor), this.site.url).href,
      total,
    };
  }
}

export function parametersOf({ takes, lists }: EndpointSpec): z.ZodObject {
  return z.strictObject({ ...takes?.shape, ...(lists && pagingParameters) });
}

/** With an ETag, or 304 if the asker has it. */
export function unlessKnown(visit: Visit, content: Content): Reply {
  const etag = `W/"${hashOf(content.body).toString('base64url', 0, 16)}"`;
  return (hasVersion(visit, etag) ? new NotModified() : content).withHeader('ETag', etag);
}

function checked(schema: z.ZodObject, input: object, status: 400 | 422): Record<string, unknown> {
  const { data, error } = schema.safeParse(input, { error: inPlainWords });
  if (data) return data;
  const causes = error.issues.flatMap((issue): [string, string][] =>
    issue.code === 'unrecognized_keys'
      ? issue.keys
          .slice(0, MAX_PROBLEMS)
          .map((key) => [[...issue.path, key.slice(0, 100)].join('.'), t('Nothing here has that name.')])
      : [[issue.path.join('.'), issue.message.replace(/\.?$/, '.')]],
  );
  throw fieldProblem(status, causes.slice(0, MAX_PROBLEMS));
}

function inPlainWords(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return t('This is needed.');
  if (issue.code === 'too_big') return t('The most is {max, number}.', { max: Number(issue.maximum) });
  return issue.code === 'too_small' ? t('The least is {min, number}.', { min: Number(issue.minimum) }) : undefined;
}

/** A cursor serves only the list that it came from. */
function listNameOf({ url, query }: Visit): string {
  const filters = new URLSearchParams([...query].filter(([name, value]) => value && !(name in pagingParameters)));
  filters.sort();
  return `cursor ${new URL(url, 'http://site').pathname}?${filters.toString()}`;
}

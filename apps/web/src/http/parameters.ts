import { type ExecutionContext, createParamDecorator } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { t } from '#platform/i18n';
import { Denied, NotFound } from '#platform/rules';
import { unescapeTagName } from '#text';
import { type Visit, visitOf } from './visit.js';

function fromVisit<Argument = void>(
  read: (visit: Visit, argument: Argument) => unknown,
): (argument: Argument) => ParameterDecorator {
  return createParamDecorator((argument: Argument, context: ExecutionContext) =>
    read(visitOf(context.switchToHttp().getRequest()), argument),
  );
}

export const CurrentVisit = fromVisit((visit) => visit);
/** A member, an admin, or null for a guest. */
export const CurrentViewer = fromVisit((visit) => visit.viewer);
/** For routes with `@Access('member')`. */
export const CurrentMember = fromVisit((visit) => visit.member);
export const Fields = fromVisit((visit) => visit.fields);
export const QueryText = fromVisit((visit, name: string) => visit.query.get(name) ?? '');

/** Anything but a positive whole number means the first page. */
export function pageNumberIn(query: URLSearchParams): number {
  const typed = query.get('page') ?? '';
  return /^\d+$/.test(typed) ? Math.max(1, Number(typed)) : 1;
}

export const PageNumber = fromVisit((visit) => pageNumberIn(visit.query));

/** For a list that is paged by id, newest first. */
export const BeforeId = fromVisit((visit) =>
  Number(/^\d{1,15}$/.exec(visit.query.get('before') ?? '')?.[0] ?? Number.MAX_SAFE_INTEGER),
);

/** The name that `:tag` in the path stands for. */
export const TagNamed = createParamDecorator((_: unknown, context: ExecutionContext) =>
  unescapeTagName(context.switchToHttp().getRequest<FastifyRequest<{ Params: { tag: string } }>>().params.tag),
);

/** The member, on a page under `/users/:username` that is theirs alone. For routes with `@Access('member')`. */
export const OwnAccount = createParamDecorator((_: unknown, context: ExecutionContext) => {
  const request = context.switchToHttp().getRequest<FastifyRequest<{ Params: { username: string } }>>();
  const { member } = visitOf(request);
  if (member?.username.toLowerCase() !== request.params.username.toLowerCase())
    throw new Denied(t('That page belongs to another account.'));
  return member;
});

/** An id from the path. One that no record could have is simply not found. */
export const Id = createParamDecorator((name: string, context: ExecutionContext) => {
  const { params } = context.switchToHttp().getRequest<FastifyRequest<{ Params: Record<string, string> }>>();
  return idFrom(params[name]);
});

/** A word from the path or a button. Any other is not found. */
export function wordFrom<Word extends string>(known: readonly Word[], text: string | null | undefined): Word {
  const word = known.find((one) => one === text);
  if (word === undefined) throw new NotFound();
  return word;
}

export function idFrom(text: string | null | undefined): number {
  if (!/^\d+$/.test(text ?? '') || !Number.isSafeInteger(Number(text))) throw new NotFound();
  return Number(text);
}

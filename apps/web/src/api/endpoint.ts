import {
  applyDecorators,
  createParamDecorator,
  Delete,
  type ExecutionContext,
  Get,
  Patch,
  Post,
  SetMetadata,
} from '@nestjs/common';
import { z } from 'zod';
import type { TokenScope } from '#archive/users';
import type { FlagName } from '#platform/flags';
import { Access } from '../http/access.js';
import { Feature } from '../http/admission.js';
import { type Visit, visitOf } from '../http/visit.js';

export const API_ROOT = '/api/v1';

const ROUTES = { GET: Get, POST: Post, PATCH: Patch, DELETE: Delete };

export interface EndpointSpec {
  method: keyof typeof ROUTES;
  /** Under the root, with `:name` for each parameter. */
  path: string;
  /** The operation's name in generated clients. */
  id: string;
  summary: string;
  description?: string;
  scope?: TokenScope;
  /** It needs a token, of whatever scope. */
  needsToken?: boolean;
  /** A flag that it needs besides `api`. */
  flag?: FlagName;
  /** The query of a read, or the body of a write. */
  takes?: z.ZodObject;
  returns?: z.ZodType;
  /** In the place of `returns`, for a list that is paged by cursor. */
  lists?: z.ZodType;
}

/** In the order in which they were declared. The OpenAPI document is made from these. */
export const ENDPOINTS: EndpointSpec[] = [];

/**
 * Declares a route of the API. What it takes is checked, and what it returns is cut down to its shape.
 *
 *     @Endpoint('GET series/:seriesId', { id: 'getSeries', summary: 'A series', returns: seriesShape })
 */
export function Endpoint(
  route: `${EndpointSpec['method']} ${string}`,
  about: Omit<EndpointSpec, 'method' | 'path'>,
): MethodDecorator {
  const [method, path] = route.split(' ') as [EndpointSpec['method'], string];
  const spec = { method, path, ...about };
  ENDPOINTS.push(spec);
  return applyDecorators(
    ROUTES[method](`${API_ROOT}/${path}`),
    Access('api'),
    Feature('api'),
    SetMetadata('endpoint', spec),
  );
}

/** What an endpoint takes, once it has been checked. A list's also has `Paging`. */
export const inputs = new WeakMap<Visit, object>();

export const Input = createParamDecorator((_: unknown, context: ExecutionContext) =>
  inputs.get(visitOf(context.switchToHttp().getRequest())),
);

/** The shapes that have a name in the OpenAPI document. */
export const SHAPES = z.registry<{ id: string }>();

export function shape<Schema extends z.ZodType>(id: string, schema: Schema): Schema {
  SHAPES.add(schema, { id });
  return schema;
}

export type Shape<Schema extends z.ZodType> = z.input<Schema>;

import {
  applyDecorators,
  createParamDecorator,
  Delete,
  type ExecutionContext,
  Get,
  Patch,
  Post,
  SetMetadata,
  UseInterceptors,
} from '@nestjs/common';
import type { z } from 'zod';
import type { TokenScope } from '#archive/users';
import type { FlagName } from '#platform/flags';
import { Access } from '../http/access.js';
import { Feature } from '../http/admission.js';
import { visitOf } from '../http/visit.js';
import { EndpointInterceptor, inputs } from './endpoint.interceptor.js';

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
    UseInterceptors(EndpointInterceptor),
  );
}

export const Input = createParamDecorator((_: unknown, context: ExecutionContext) =>
  inputs.get(visitOf(context.switchToHttp().getRequest())),
);

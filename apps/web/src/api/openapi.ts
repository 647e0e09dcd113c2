import { z } from 'zod';
import { SCOPES } from '#archive/users';
import { Site } from '#platform/config';
import { parametersOf } from './endpoint.interceptor.js';
import { API_ROOT, ENDPOINTS, type EndpointSpec } from './endpoint.js';
import { SHAPES } from './named-shapes.js';
import { listFields } from './paging.js';
import { problemShape } from './problems.js';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

export interface Parameter {
  name: string;
  in: 'path' | 'query';
  required: boolean;
  description?: string;
  schema: JsonSchema;
}

const PATH_PARAMETERS: Record<string, string> = {
  tag: 'Its name, percent-encoded. The site’s own spelling, with *s* for a slash, works too.',
  name: 'The name in the collection’s address.',
};

/** Replies are described as a client may meet them in a later release: with more fields. */
const CONVERSION = {
  io: 'input',
  override: ({ jsonSchema }: { jsonSchema: JsonSchema }): void => {
    if (jsonSchema.format) delete jsonSchema.pattern;
    if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
  },
} as const;

/** Made from the declarations that check each request and reply, so it cannot drift from them. */
export function openApiDocument(site: Site): object {
  const operations: Record<string, Record<string, object>> = {};
  for (const spec of ENDPOINTS) (operations[`/${pathOf(spec)}`] ??= {})[spec.method.toLowerCase()] = operationOf(spec);
  return {
    openapi: '3.1.0',
    info: { title: `${site.name} API`, version: '1' },
    externalDocs: { url: `${site.url}/api` },
    servers: [{ url: site.url + API_ROOT }],
    paths: operations,
    components: {
      schemas: namedSchemas(),
      securitySchemes: {
        token: {
          type: 'http',
          scheme: 'bearer',
          description: `A personal token. Its scopes: ${Object.keys(SCOPES).join(', ')}.`,
        },
      },
    },
  };
}

export function namedSchemas(): Record<string, JsonSchema> {
  const { schemas } = z.toJSONSchema(SHAPES, { ...CONVERSION, uri: (id) => `#/components/schemas/${id}` });
  return Object.fromEntries(Object.entries(schemas).map(([name, schema]) => [name, bare(schema)]));
}

export function pathOf({ path }: EndpointSpec): string {
  return path.replace(/:(\w+)/g, '{$1}');
}

/** The first part of the path, which names what it is about. */
export function groupOf({ path }: EndpointSpec): string {
  return path.split('/')[0]!;
}

export function parameterListOf(spec: EndpointSpec): Parameter[] {
  const inPath = [...spec.path.matchAll(/:(\w+)/g)].map(([, name = '']): Parameter => ({
    name,
    in: 'path',
    required: true,
    description: PATH_PARAMETERS[name],
    schema: { type: name.endsWith('Id') ? 'integer' : 'string' },
  }));
  const inQuery = Object.entries(spec.method === 'GET' ? (schemaOf(parametersOf(spec)).properties ?? {}) : {}) as [
    string,
    JsonSchema,
  ][];
  return [
    ...inPath,
    ...inQuery.map(([name, { description, ...schema }]): Parameter => ({
      name,
      in: 'query',
      required: false,
      description,
      schema,
    })),
  ];
}

export function bodyOf({ method, takes }: EndpointSpec): JsonSchema | undefined {
  return method === 'GET' ? undefined : takes && schemaOf(takes);
}

function operationOf(spec: EndpointSpec): object {
  const { id, summary, description, scope, method, returns, lists } = spec;
  const body = bodyOf(spec);
  const reply = lists ? listOf(lists) : returns && referenceTo(returns);
  return {
    operationId: id,
    tags: [groupOf(spec)],
    summary,
    description,
    security: scope ? [{ token: [scope] }] : [...(spec.needsToken ? [] : [{}]), { token: [] }],
    parameters: parameterListOf(spec),
    requestBody: body && { required: true, content: { 'application/json': { schema: body } } },
    responses: {
      [reply ? (method === 'POST' ? 201 : 200) : 204]: {
        description: summary,
        content: reply && { 'application/json': { schema: reply } },
      },
      ...(method === 'GET' && { 304: { description: 'It still has the ETag in If-None-Match.' } }),
      default: {
        description: 'An error.',
        content: { 'application/problem+json': { schema: referenceTo(problemShape) } },
      },
    },
  };
}

function listOf(item: z.ZodType): JsonSchema {
  const { properties, required = [] } = schemaOf(z.object(listFields));
  return {
    type: 'object',
    properties: { items: { type: 'array', items: referenceTo(item) }, ...properties },
    required: ['items', ...required],
  };
}

function referenceTo(named: z.ZodType): JsonSchema {
  return { $ref: `#/components/schemas/${SHAPES.get(named)!.id}` };
}

function schemaOf(schema: z.ZodType): JsonSchema {
  return bare(z.toJSONSchema(schema, CONVERSION));
}

function bare({ $schema: _dialect, $id: _id, ...schema }: JsonSchema): JsonSchema {
  return schema;
}

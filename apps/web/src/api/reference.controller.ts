import { Controller, Get } from '@nestjs/common';
import { type Member, SCOPES } from '#archive/users';
import { Site } from '#platform/config';
import { t } from '#platform/i18n';
import { optionsFrom } from '../forms/fields.js';
import { Access } from '../http/access.js';
import { CurrentMember, CurrentVisit } from '../http/parameters.js';
import { Content, page, Page, redirect, Reply } from '../http/replies.js';
import type { Visit } from '../http/visit.js';
import { paths } from '../paths.js';
import { unlessKnown } from './endpoint.interceptor.js';
import { API_ROOT, ENDPOINTS, type EndpointSpec } from './endpoint.js';
import { SHAPES } from './named-shapes.js';
import { bodyOf, groupOf, type JsonSchema, namedSchemas, openApiDocument, parameterListOf, pathOf } from './openapi.js';
import { PROBLEMS } from './problems.js';

@Controller()
export class ApiReferenceController {
  private document: string | undefined;

  constructor(private readonly site: Site) {}

  @Get(`${API_ROOT}/openapi.json`)
  @Access('api')
  openApi(@CurrentVisit() visit: Visit): Reply {
    this.document ??= JSON.stringify(openApiDocument(this.site));
    return unlessKnown(visit, new Content('application/json', this.document));
  }

  @Get([API_ROOT, `${API_ROOT}/docs`])
  @Access('anyone')
  root(): Reply {
    return redirect('/api');
  }

  @Get('api')
  @Access('anyone')
  reference(@CurrentMember() member: Member | null): Page {
    return page('api/reference', {
      title: t('API'),
      mainClass: 'api-reference',
      root: this.site.url + API_ROOT,
      tokensPath: member ? paths.userPage(member, 'tokens') : paths.logIn('/api'),
      scopes: optionsFrom(SCOPES),
      groups: [...new Set(['works', ...ENDPOINTS.map(groupOf)])].map((name) => ({
        name,
        endpoints: ENDPOINTS.filter((spec) => groupOf(spec) === name)
          .sort((a, b) => Number(a.method !== 'GET') - Number(b.method !== 'GET') || a.path.localeCompare(b.path))
          .map(endpointView),
      })),
      shapes: Object.entries(namedSchemas()).map(([name, schema]) => ({
        name,
        description: schema.description,
        fields: fieldsOf(schema),
      })),
      problems: Object.entries(PROBLEMS).map(([status, [name, meaning]]) => ({ status, name, meaning })),
    });
  }
}

function endpointView(spec: EndpointSpec): object {
  const [body, reply] = [bodyOf(spec), spec.lists ?? spec.returns];
  const parameters = parameterListOf(spec).map(({ name, description, schema, required }) => ({
    name,
    description,
    type: typeOf(schema),
    required,
  }));
  return {
    ...spec,
    path: `/${pathOf(spec)}`,
    fields: [...parameters, ...(body ? fieldsOf(body, true) : [])],
    shape: reply && SHAPES.get(reply)!.id,
  };
}

function fieldsOf({ properties = {}, required = [] }: JsonSchema, marksRequired = false): object[] {
  return (Object.entries(properties) as [string, JsonSchema][]).map(([name, schema]) => ({
    name,
    description: schema.description,
    type: typeOf(schema),
    required: marksRequired && required.includes(name),
  }));
}

/** As TypeScript would write it, more or less. */
function typeOf(schema: JsonSchema): string {
  const { $ref, anyOf, items, properties, format, contentMediaType, type } = schema;
  const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if ($ref) return $ref.split('/').at(-1)!;
  if (anyOf) return anyOf.map(typeOf).join(' | ');
  if (values) return values.map(String).join(' | ');
  if (items) return `${typeOf(items as JsonSchema)}[]`;
  if (properties) return `{ ${Object.keys(properties).join(', ')} }`;
  return contentMediaType ? 'HTML' : (format ?? [type].flat().join(' | '));
}

import { z } from 'zod';

/** The shapes that have a name in the OpenAPI document. */
export const SHAPES = z.registry<{ id: string }>();

export function shape<Schema extends z.ZodType>(id: string, schema: Schema): Schema {
  SHAPES.add(schema, { id });
  return schema;
}

export type Shape<Schema extends z.ZodType> = z.input<Schema>;

import type { EntityManager } from 'typeorm';

type Value = string | number | boolean | Date | Buffer | null | readonly Value[];

/** A piece of plain SQL whose values travel apart from its text. */
export class Sql {
  constructor(
    readonly text: string,
    readonly values: Value[],
  ) {}

  async rows<Row>(manager: EntityManager): Promise<Row[]> {
    const result = await manager.query<Row[]>(this.text, this.values);
    // A DELETE … RETURNING whose condition can never hold is answered with no list at all.
    return Array.isArray(result) ? result : [];
  }

  async row<Row>(manager: EntityManager): Promise<Row | undefined> {
    return (await this.rows<Row>(manager))[0];
  }

  /** For a query that selects one column, named `id`. */
  async ids(manager: EntityManager): Promise<number[]> {
    return (await this.rows<{ id: number }>(manager)).map(({ id }) => id);
  }

  /** Returns the number of rows affected. */
  async run(manager: EntityManager): Promise<number> {
    return (await manager.query<{ affectedRows: number }>(this.text, this.values)).affectedRows;
  }
}

/**
 * Plain SQL, for hot reads and for what TypeORM says clumsily. A value is always escaped, a list becomes `1, 2, 3`, and
 * another `sql` piece is joined in.
 *
 *     sql`SELECT w.id FROM works w WHERE w.id IN (${ids}) AND ${listedFor(viewer)}`.rows<{ id: number }>(db.read)
 */
export function sql(strings: TemplateStringsArray, ...parts: (Value | Sql)[]): Sql {
  let text = strings[0] ?? '';
  const values: Value[] = [];
  parts.forEach((part, index) => {
    text += (part instanceof Sql ? part.text : '?') + strings[index + 1];
    if (part instanceof Sql) values.push(...part.values);
    // `IN ()` is a syntax error, where `IN (NULL)` matches nothing.
    else values.push(Array.isArray(part) && part.length === 0 ? null : part);
  });
  return new Sql(text, values);
}

/** `a = 1, b = 2`, for SET. The keys are names of columns, and must never come from a visitor. */
export function assigning(columns: Partial<Record<string, Value>>): Sql {
  const entries = Object.entries(columns).filter((entry): entry is [string, Value] => entry[1] !== undefined);
  return new Sql(
    entries.map(([name]) => `${name} = ?`).join(', '),
    entries.map(([, value]) => value),
  );
}

/** A column for each key, with the number of rows that meet its condition. */
export function counting(conditions: Record<string, Sql>): Sql {
  return Object.entries(conditions)
    .map(([name, condition]) => sql`COUNT(IF(${condition}, 1, NULL)) AS ${new Sql(`\`${name}\``, [])}`)
    .reduce((all, column) => sql`${all}, ${column}`);
}

/** Typed text for a LIKE pattern, in which `%` and `_` then stand for themselves. */
export function literally(typed: string): string {
  return typed.replace(/[\\%_]/g, '\\$&');
}

/** A condition that applies only if a filter was filled in. */
export function ifGiven(value: unknown, condition: Sql): Sql {
  return value ? condition : sql`TRUE`;
}

/** By the database's clock. */
export function fromNow(milliseconds: number): Sql {
  return sql`NOW(3) + INTERVAL ${Math.round(milliseconds) * 1000} MICROSECOND`;
}

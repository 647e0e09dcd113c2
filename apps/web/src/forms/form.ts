import { Invalid } from '#platform/rules';
import type { Field } from './fields.js';

type Fields = Record<string, Field<unknown>>;
export type ValuesOf<Shape extends Fields> = { [Key in keyof Shape]: Shape[Key]['blank'] };

export interface FieldView {
  id: string;
  name: string;
  label: string;
  value: unknown;
  problem: string | null;
}

export interface FormView {
  fields: Record<string, FieldView>;
  problems: FieldView[];
}

/**
 * A form's fields. Give them the keys that the archive's schema uses, and its problems land on the right ones.
 *
 *     const form = profileForm.read(fields);
 *     try {
 *       await this.profiles.update(member, form.values);
 *     } catch (error) {
 *       return editProfilePage(form.refusedBy(error));
 *     }
 */
export class FormDefinition<Shape extends Fields> {
  constructor(private readonly fields: Shape) {}

  with(values: Partial<ValuesOf<Shape>>): Form<Shape> {
    return this.read(new URLSearchParams(), values);
  }

  /** A field that was not sent keeps its value in `saved`, so a script can change one thing. */
  read(sent: URLSearchParams, saved: Partial<ValuesOf<Shape>> = {}): Form<Shape> {
    const values = Object.entries(this.fields).map(([key, field]) => [
      key,
      field.read(sent) ?? saved[key] ?? field.blank,
    ]);
    return new Form(this.fields, Object.fromEntries(values) as ValuesOf<Shape>);
  }
}

export type FormOf<Definition> = Definition extends FormDefinition<infer Shape> ? Form<Shape> : never;

/** A form as it was filled in. */
export class Form<Shape extends Fields> {
  constructor(
    private readonly fields: Shape,
    readonly values: ValuesOf<Shape>,
    private readonly problems: Record<string, string> = {},
  ) {}

  get status(): number {
    return Object.keys(this.problems).length > 0 ? 422 : 200;
  }

  /** The same form with its problems marked. Any other error is thrown on. */
  refusedBy(error: unknown): Form<Shape> {
    if (!(error instanceof Invalid)) throw error;
    return new Form(this.fields, this.values, error.problems);
  }

  changing(values: Partial<ValuesOf<Shape>>): Form<Shape> {
    return new Form(this.fields, { ...this.values, ...values }, this.problems);
  }

  /** The labelled fields in which `other` differs, with its values. */
  differencesIn(other: Form<Shape>): FieldView[] {
    const comparable = (value: unknown): string => JSON.stringify(value).replaceAll('\\r\\n', '\\n');
    const differing = Object.entries(other.view.fields).filter(
      ([key, { label, value }]) => label && comparable(value) !== comparable(this.values[key]),
    );
    return differing.map(([, field]) => field);
  }

  get view(): FormView {
    const fields = Object.entries(this.fields).map(([key, field]): [string, FieldView] => {
      const id = field.name.split(/\W+/).filter(Boolean).join('_');
      return [
        key,
        { id, name: field.name, label: field.label(), value: this.values[key], problem: this.problems[key] ?? null },
      ];
    });
    const ofNoField = Object.entries(this.problems)
      .filter(([key]) => !Object.hasOwn(this.fields, key))
      .map(([, problem]) => ({ id: '', name: '', label: '', value: null, problem }));
    return {
      fields: Object.fromEntries(fields),
      problems: [...fields.map(([, field]) => field), ...ofNoField].filter((field) => field.problem),
    };
  }
}

import { EditConflict } from '#platform/rules';
import type { Reply } from '../http/index.js';
import type { Field, Option } from './fields.js';
import type { Form, FormView, ValuesOf } from './form.js';

/** How one field is shown. `as` names its partial. */
export interface Control {
  as?:
    | 'text-field'
    | 'text-area'
    | 'checkbox'
    | 'choices'
    | 'select-field'
    | 'password-field'
    | 'file-field'
    | 'hidden-field'
    | 'posting/content-field';
  hint?: string | false;
  options?: Option[];
  required?: boolean;
  [attribute: string]: unknown;
}

export interface FormParts {
  form: { view: FormView; status: number };
  /** In order. A field that is not here is not shown. */
  controls: Record<string, Control | false>;
  action: string;
  method?: 'put' | 'delete';
  button: string;
  isDangerous?: boolean;
  /** Further buttons, each of which sends its name. */
  others?: { name: string; label: string }[];
  cancelPath?: string;
}

/** For forms/laid-out.hbs, which suits any form that is a plain column of fields. */
export function laidOut({ form, controls, ...parts }: FormParts): object {
  const { view } = form;
  const shown = Object.entries(controls).flatMap(([key, control]) =>
    control ? [{ ...view.fields[key], as: 'text-field', rows: 6, ...control }] : [],
  );
  return { ...parts, ...view, controls: shown, hasFile: shown.some(({ as }) => as === 'file-field') };
}

/** Carries a form out, or shows it again with its problems. With `saved`, it comes back beside a newer edit that it would have overwritten. */
export async function attempt<Shape extends Record<string, Field<unknown>>>(
  form: Form<Shape>,
  write: () => Promise<Reply>,
  showAgain: (form: Form<Shape>, conflict?: object) => Reply | Promise<Reply>,
  saved?: () => Promise<Form<Shape>>,
): Promise<Reply> {
  try {
    return await write();
  } catch (error) {
    if (!(error instanceof EditConflict && saved)) return showAgain(form.refusedBy(error));
    const newer = await saved();
    return showAgain(form.changing({ edits: newer.values.edits } as ValuesOf<Shape>), {
      fields: form.differencesIn(newer),
    });
  }
}

import type { Admin } from '#archive/admins';
import { type FormParts, laidOut } from '../forms/laid-out.js';
import { type Page, page } from '../http/index.js';
import type { Link } from '../lists/rows.view.js';
import { consoleLinks } from './console-menu.js';

/** `under` is the page of the menu that this one belongs to. */
export function consolePage(
  admin: Admin,
  under: string,
  template: string,
  view: { title: string; [value: string]: unknown },
  status = 200,
): Page {
  return page(
    template,
    { mainClass: 'admin-console', dashboard: consoleLinks(admin, under), loadsNothingRemote: true, ...view },
    status,
  );
}

export interface Texts {
  title: string;
  /** What it will be done to. */
  names?: string[];
  intro?: (string | false | null | undefined)[];
  links?: Link[];
  conflict?: object;
}

/** A page that is one form. It also serves to ask before something destructive. */
export function formPage(
  admin: Admin,
  under: string,
  { title, names, intro, links, conflict, ...form }: Texts & FormParts,
): Page {
  const view = { title, names, intro, links, conflict, form: laidOut(form) };
  return consolePage(admin, under, 'forms/page', view, conflict ? 409 : form.form.status);
}

/** Says what a button will affect, and asks. */
export function askFirst(
  admin: Admin,
  under: string,
  asking: Texts & Pick<FormParts, 'action' | 'method' | 'button' | 'cancelPath'>,
): Page {
  return formPage(admin, under, {
    ...asking,
    form: { view: { fields: {}, problems: [] }, status: 200 },
    controls: {},
    isDangerous: true,
  });
}

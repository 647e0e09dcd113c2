import type { SafeHtml } from '#platform/templates';

export interface Link {
  label: string;
  path: string;
}

/** For partials/button-form.hbs. */
export interface Button {
  label: string;
  action: string;
  method?: 'put' | 'delete';
  field?: string;
  value?: string | number;
}

/** One entry of lists/rows.hbs. */
export interface Row {
  title: string;
  path?: string | false | null;
  marks?: (string | false | null | undefined)[];
  hint?: (string | false | null | undefined)[];
  text?: string | null;
  html?: SafeHtml | null;
  links?: (Link | false)[];
  buttons?: (Button | false)[];
  /** It belongs to the row above. */
  isPart?: boolean;
  /** Its value, for a list from which several are chosen. */
  tick?: number;
}

export function rowsView(rows: Row[]): object[] {
  return rows.map((row) => ({
    ...row,
    marks: row.marks?.filter(Boolean),
    hint: row.hint?.filter(Boolean).join(' · '),
    links: row.links?.filter(Boolean),
    buttons: row.buttons?.flatMap((button) =>
      button ? [{ ...button, kind: 'small', returns: true, about: row.title }] : [],
    ),
  }));
}

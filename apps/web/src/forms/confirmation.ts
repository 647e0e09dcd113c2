import { type Page, type PageView, page } from '../http/index.js';

interface Confirmation extends PageView {
  /** What it will be done to. */
  names: string[];
  consequence: string;
  alternative?: { label: string; path: string };
  action: string;
  method?: 'delete';
  hidden?: { name: string; value: string | number }[];
  button: string;
  cancelPath: string;
}

/** Asks before something that cannot be undone. */
export function confirmPage(view: Confirmation): Page {
  return page('forms/confirmation', view);
}

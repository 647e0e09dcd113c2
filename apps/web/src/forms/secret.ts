import { page, Page, type PageView } from '../http/replies.js';

interface Secret extends PageView {
  secret: string;
  advice: string;
  backPath: string;
}

/** Shows a secret of which only a hash is stored. It is the answer to its form, so that no cookie or address holds it. */
export function secretPage(view: Secret): Page {
  return page('forms/secret', view).forOneVisitor();
}

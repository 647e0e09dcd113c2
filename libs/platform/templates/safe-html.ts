import type { CleanHtml } from '#text';

/** HTML that Handlebars prints as it is. It comes from a template or from the cleaner, and from nowhere else. */
export class SafeHtml {
  constructor(private readonly html: string) {}

  toHTML(): string {
    return this.html;
  }
}

/** Empty text gives null, so that `{{#if summary}}` does what it says. */
export function safe(html: CleanHtml): SafeHtml | null {
  return html ? new SafeHtml(html) : null;
}

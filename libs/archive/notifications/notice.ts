import type { SafeHtml } from '#platform/templates';

/** What templates/notice.hbs says: paragraphs, then anything that it quotes, then a closing line and a link. */
export interface Notice {
  subject: string;
  paragraphs: (string | false)[];
  /** People's plain text, which keeps its lines. */
  quoted?: string;
  quotedHtml?: (SafeHtml | null)[];
  closing?: string;
  path?: string;
}

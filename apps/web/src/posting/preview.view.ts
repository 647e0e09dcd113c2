import type { TagName } from '#archive/tags';
import { safe } from '#platform/templates';
import { type CleanHtml, countWords } from '#text';
import { writingOf } from '../works/chapter.view.js';
import { tagGroups } from '../works/work-parts.view.js';

interface Previewed {
  title: string;
  summary: CleanHtml;
  notes: CleanHtml;
  content: CleanHtml | null;
  endNotes: CleanHtml;
  tags?: TagName[];
}

/** An edit to a work or a chapter, as it would look if it were saved. */
export function previewOf(
  { title, summary, notes, content, endNotes, tags = [] }: Previewed,
  language: string,
): object {
  return {
    title,
    tagGroups: tagGroups(tags),
    summary: safe(summary),
    notes: safe(notes),
    content: content && safe(content),
    words: content && countWords(content),
    endNotes: safe(endNotes),
    writing: writingOf(language),
  };
}

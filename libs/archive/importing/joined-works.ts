import { type ChapterDetails, limits } from '#archive/posting';
import { t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import type { CleanHtml } from '#text';
import { withoutOwnNumber } from './reading/fitted-chapters.js';
import type { PreparedWork } from './reading/prepared-work.js';

/** The first gives the title and tags. What each of the others says of itself goes with its first chapter. */
export function joined(parts: PreparedWork[]): PreparedWork {
  const chapters = parts.flatMap(({ input, chapters: [first, ...rest] }, index) => {
    // A title that all the parts have is the work's.
    const isOwnTitle = parts.some((part) => part.input.title !== input.title);
    const own = [{ ...first!, title: first!.title || (isOwnTitle ? input.title : '') }, ...rest];
    const [opening, closing] = [own[0]!, own.at(-1)!];
    if (index > 0) {
      carryOver(opening, 'notes', input.notes, limits.MAX_NOTES_LENGTH);
      carryOver(opening, 'summary', input.summary, limits.MAX_SUMMARY_LENGTH);
      carryOver(closing, 'endNotes', input.endNotes, limits.MAX_NOTES_LENGTH);
    }
    return own;
  });
  if (chapters.length > limits.MAX_CHAPTERS)
    throw new Invalid({ files: t('A work can have at most {max, number} chapters.', { max: limits.MAX_CHAPTERS }) });
  const [first] = parts;
  return {
    ...first!,
    input: { ...first!.input, expectedChapters: String(chapters.length) },
    chapters: chapters.map((chapter, index) => ({ ...chapter, title: withoutOwnNumber(chapter.title, index + 1) })),
    notices: [...new Set(parts.flatMap(({ notices }) => notices))],
  };
}

/** What does not fit beside the chapter's own note goes into its text. Both have been cleaned. */
function carryOver(
  chapter: ChapterDetails,
  field: 'summary' | 'notes' | 'endNotes',
  html: string | undefined,
  limit: number,
): void {
  if (!html) return;
  const fits = chapter[field].length + html.length <= limit;
  const [target, added] = fits ? [field, html] : (['content', `<blockquote>${html}</blockquote>`] as const);
  chapter[target] = (field === 'endNotes' ? chapter[target] + added : added + chapter[target]) as CleanHtml;
}

import { limits } from '#archive/posting';
import { t } from '#platform/i18n';
import { type Manuscript, type ManuscriptChapter, escapeText } from '#text';

/** Cleaning lengthens links and images, so text is fitted with room to spare. */
const ROOM = 0.8;

export interface FittedWork {
  notes: string;
  chapters: ManuscriptChapter[];
}

/** Fits a manuscript into the archive's limits without dropping any of its text. */
export function fitManuscript({ frontMatter, chapters, archived }: Manuscript): FittedWork {
  // An archive's chapters were divided and named by their author.
  if (archived)
    return {
      notes: '',
      chapters: chapters.flatMap((chapter) =>
        chapter.blocks.join('\n').length > limits.MAX_CHAPTER_LENGTH ? divideIfLong(chapter) : chapter,
      ),
    };

  // In the notes, front matter leaves each chapter with its own number. It is folded, so that the story comes first.
  const folded = `<details><summary>${escapeText(t('Front matter'))}</summary>${frontMatter.join('\n')}</details>`;
  const fitsInNotes = folded.length <= limits.MAX_NOTES_LENGTH * ROOM && !/<(?:audio|video|iframe)\b/.test(folded);
  const sections =
    frontMatter.length === 0 || fitsInNotes
      ? chapters
      : [{ title: t('Front matter'), blocks: frontMatter }, ...chapters];

  return {
    notes: frontMatter.length > 0 && fitsInNotes ? folded : '',
    chapters: withoutEmpty(sections)
      .flatMap(divideIfLong)
      .map(({ title, blocks }, index) => ({ title: withoutOwnNumber(title, index + 1), blocks })),
  };
}

/** A heading with nothing under it, such as "Part Two", joins the chapter that follows, or else the last one. */
function withoutEmpty(sections: ManuscriptChapter[]): ManuscriptChapter[] {
  const kept: ManuscriptChapter[] = [];
  let carried: string[] = [];
  for (const { title, blocks } of sections) {
    if (blocks.some((block) => block !== '<hr>') && blocks.join('').length >= limits.MIN_CHAPTER_LENGTH) {
      kept.push({ title, blocks: [...carried, ...blocks] });
      carried = [];
    } else {
      carried.push(`<h2>${escapeText(title)}</h2>`, ...blocks);
    }
  }
  const last = kept.at(-1);
  if (last) last.blocks = [...last.blocks, ...carried];
  return kept;
}

function divideIfLong({ blocks, endNotes, ...chapter }: ManuscriptChapter): ManuscriptChapter[] {
  const parts: ManuscriptChapter[] = [{ ...chapter, blocks: [] }];
  let length = 0;
  for (const block of blocks) {
    if (length > 0 && length + block.length > limits.MAX_CHAPTER_LENGTH * ROOM) {
      parts.push({ title: t('Continued'), blocks: [] });
      length = 0;
    }
    parts.at(-1)?.blocks.push(block);
    length += block.length + 1;
  }
  parts.at(-1)!.endNotes = endNotes;
  return parts;
}

/** The page already says "Chapter 3". */
export function withoutOwnNumber(title: string, number: number): string {
  return title.replace(new RegExp(`^(?:[Cc]hapter|CHAPTER) 0*${number}(?:\\.?$| ?[:.–—-] | (?=\\p{Lu}))`, 'u'), '');
}

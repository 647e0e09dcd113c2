import { parse } from 'node:path';
import { type ChapterDetails, type PostingFields, type WorkInput, limits } from '#archive/posting';
import { t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import {
  type ArchivedDetails,
  type Manuscript,
  type ManuscriptChapter,
  type ManuscriptSeries,
  UnreadableFile,
  characterCount,
  singleLine,
} from '#text';
import { type Source, fileProblem } from '../source.js';
import { detectedLanguage, detectedTags } from './detected-tags.js';
import { fitManuscript } from './fitted-chapters.js';

/** A work that is ready to save, but for what its importer has yet to choose. */
export interface PreparedWork {
  fileName: string;
  /** A field that the file does not give is left out. */
  input: Partial<WorkInput> & { title: string };
  chapters: (ChapterDetails & { draft: boolean })[];
  series: ManuscriptSeries[];
  links: Pick<ArchivedDetails, 'citations' | 'recipients' | 'skin'>;
  source: { url: string; isFetched: boolean } | null;
  /** What the author should look at. */
  notices: string[];
}

export function prepare(manuscript: Manuscript, { name, web }: Source, fields: PostingFields): PreparedWork {
  const { archived } = manuscript;
  const notices = noticesAbout(manuscript);
  const { notes, chapters } = fitManuscript(manuscript);
  if (notes) notices.push(t('What stands before the first chapter is folded into the work’s notes, as Front matter.'));
  if (chapters.length === 0) throw new UnreadableFile('empty');
  if (chapters.length > limits.MAX_CHAPTERS)
    throw fileProblem(t('A work can have at most {max, number} chapters.', { max: limits.MAX_CHAPTERS }));

  /** A summary or a note that is over its limit goes into the chapter's text, so that nothing is lost. */
  function fitted(
    field: 'summary' | 'notes' | 'endNotes',
    html: string | undefined,
    chapter: ManuscriptChapter,
  ): string {
    const { data } = fields.chapterSchema.shape[field].safeParse(html);
    if (data !== undefined) return data;
    chapter.blocks.splice(field === 'endNotes' ? Infinity : 0, 0, `<blockquote>${html}</blockquote>`);
    notices.push(t('A summary or a note was over its limit, and is in the chapter’s text instead.'));
    return '';
  }

  const [first, last] = [chapters[0]!, chapters.at(-1)!];
  const planned = archived?.chapterCount.split('/') ?? [];
  const input = {
    title: shortened(singleLine(manuscript.title || parse(name).name) || t('Untitled'), notices),
    language: detectedLanguage(manuscript.language, notices),
    notes: fitted('notes', archived?.notes ?? notes, first),
    summary: fitted('summary', manuscript.summary, first),
    endNotes: fitted('endNotes', archived?.endNotes, last),
    expectedChapters:
      planned[1] === '?'
        ? '?'
        : String(Math.min(limits.MAX_CHAPTERS, Math.max(chapters.length, Number(planned[1] ?? 0)))),
    restricted: archived?.restricted,
    ...(archived && detectedTags(archived.tags, notices)),
  };

  const checked = chapters.map((chapter, index) => {
    const day =
      chapter.publishedOn ?? ((chapter === last && index > 0 && archived?.updatedOn) || archived?.publishedOn);
    const texts = {
      notes: fitted('notes', chapter.notes, chapter),
      summary: fitted('summary', chapter.summary, chapter),
      endNotes: fitted('endNotes', chapter.endNotes, chapter),
    };
    try {
      const details = fields.chapter({
        ...texts,
        title: shortened(chapter.title, notices),
        content: chapter.blocks.join('\n'),
        publishedOn: datePartsOf(day),
      });
      return { ...details, draft: Boolean(chapter.draft) };
    } catch (error) {
      throw error instanceof Invalid
        ? fileProblem(t('Chapter {number}: {problem}', { number: index + 1, problem: error.message }))
        : error;
    }
  });

  const url = web?.typedUrl ?? archived?.url;
  return {
    fileName: name,
    input,
    chapters: checked,
    series: (manuscript.series ?? [])
      .map((series) => ({ ...series, title: shortened(singleLine(series.title), notices) }))
      .filter(({ title }) => title),
    links: { citations: archived?.citations ?? [], recipients: archived?.recipients ?? [], skin: archived?.skin ?? '' },
    source: url ? { url, isFetched: Boolean(web) } : null,
    notices: [...new Set(notices)],
  };
}

function shortened(title: string, notices: string[]): string {
  if (characterCount(title) <= limits.MAX_TITLE_LENGTH) return title;
  notices.push(t('A title was cut to {max} characters.', { max: limits.MAX_TITLE_LENGTH }));
  return Array.from(title).slice(0, limits.MAX_TITLE_LENGTH).join('');
}

/** An archive east of here may already be in tomorrow. */
function datePartsOf(day: string | undefined): string[] {
  return day && day <= new Date().toISOString().slice(0, 10) ? day.split('-') : [];
}

function noticesAbout({
  leftOut: { pictures, comments, hidden, passages, fields = [] } = {},
  archived,
}: Manuscript): string[] {
  return [
    pictures &&
      t(
        '{count, plural, one {# image has no web address, and was} other {# images have no web address, and were}} left out. Put images online, and edit in their addresses.',
        { count: pictures },
      ),
    comments &&
      t('{count, plural, one {# comment in the margin was} other {# comments in the margin were}} left out.', {
        count: comments,
      }),
    hidden && t('Text that is formatted as hidden was left out.'),
    passages &&
      t(
        '{count, plural, one {# passage is} other {# passages are}} in a form that cannot be read, and left out. Compare the preview with your file.',
        { count: passages },
      ),
    fields.length > 0 && t('These fields at the top of the file were left out: {names}.', { names: fields.join(', ') }),
    archived &&
      archived.creators.length > 1 &&
      t('This work was by {names}. Invite your co-creators from its Edit page.', {
        names: archived.creators.join(', '),
      }),
    archived &&
      archived.collections.length > 0 &&
      t('It was in these collections, which do not come with it: {names}.', { names: archived.collections.join(', ') }),
  ].filter((notice) => typeof notice === 'string');
}

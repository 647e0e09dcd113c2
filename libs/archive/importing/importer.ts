import { extname, parse } from 'node:path';
import { Injectable } from '@nestjs/common';
import { type ChapterDetails, ChapterPosting, PostingFields, WorkPosting, limits } from '#archive/posting';
import { NO_FANDOM, WARNINGS_WITHHELD } from '#archive/tags';
import type { Member } from '#archive/users';
import { WorkReading } from '#archive/works';
import { currentLanguage, languageCode, t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import { MAX_NESTING, type Manuscript, NotText, TangledMarkup, readHtmlManuscript } from '#text';
import { type FittedWork, fitManuscript } from './fitted-chapters.js';

export const MAX_FILE_BYTES = 50_000_000;
const HTML_EXTENSIONS = ['.html', '.htm', '.xhtml'];
const CHAPTERS_PER_TRANSACTION = 10;

export interface ImportOptions {
  fandom?: string;
  rating?: string;
  post: boolean;
}

export interface ImportedWork {
  id: number;
  title: string;
  chapters: number;
  words: number;
  /** What the author should look at afterwards. */
  notices: string[];
}

@Injectable()
export class Importer {
  constructor(
    private readonly chapters: ChapterPosting,
    private readonly fields: PostingFields,
    private readonly posting: WorkPosting,
    private readonly works: WorkReading,
  ) {}

  /** Everything is checked before anything is saved, and the work stays a draft until all of it is there. */
  async importFile(
    member: Member,
    file: { name: string; bytes: Buffer },
    options: ImportOptions,
  ): Promise<ImportedWork> {
    const manuscript = readManuscript(file.name, file.bytes);
    const { notes, chapters } = fitManuscript(manuscript);
    const [first, ...rest] = this.checkChapters(chapters);
    if (!first) throw fileProblem(t('There is no text in this file.'));

    const details = this.fields.work({
      title: (manuscript.title || parse(file.name).name).slice(0, limits.MAX_TITLE_LENGTH),
      language: languageCode(manuscript.language) ?? languageCode(currentLanguage()) ?? 'en',
      fandoms: options.fandom ?? NO_FANDOM,
      rating: options.rating,
      warnings: [WARNINGS_WITHHELD],
      notes,
      expectedChapters: String(chapters.length),
      chapterTitle: first.title,
      content: first.content,
    });
    const id = await this.posting.create(member, details, { post: false });
    for (let start = 0; start < rest.length; start += CHAPTERS_PER_TRANSACTION) {
      await this.chapters.addDrafts(member, id, rest.slice(start, start + CHAPTERS_PER_TRANSACTION));
    }
    if (options.post) await this.posting.post(member, id, 'all');

    const { title, wordCount } = await this.works.open(member, id);
    return { id, title, chapters: chapters.length, words: wordCount, notices: noticesAbout(manuscript) };
  }

  private checkChapters(chapters: FittedWork['chapters']): ChapterDetails[] {
    if (chapters.length > limits.MAX_CHAPTERS)
      throw fileProblem(t('A work can have at most {max, number} chapters.', { max: limits.MAX_CHAPTERS }));
    return chapters.map((chapter, index) => {
      try {
        return this.fields.chapter(chapter);
      } catch (error) {
        throw error instanceof Invalid
          ? fileProblem(t('Chapter {number}: {problem}', { number: index + 1, problem: error.message }))
          : error;
      }
    });
  }
}

function readManuscript(name: string, bytes: Buffer): Manuscript {
  if (!HTML_EXTENSIONS.includes(extname(name).toLowerCase())) {
    throw fileProblem(t('Only HTML files can be imported. Save it as a web page, with a name that ends in .html.'));
  }
  try {
    return readHtmlManuscript(bytes);
  } catch (error) {
    if (error instanceof NotText)
      throw fileProblem(
        t(
          'This file is not HTML text, or is not saved as UTF-8 and does not name its encoding. Save it as a web page in UTF-8.',
        ),
      );
    if (error instanceof TangledMarkup)
      throw fileProblem(
        t('The HTML is nested more than {depth} deep, or leaves too many tags unclosed.', { depth: MAX_NESTING }),
      );
    throw error;
  }
}

function noticesAbout({ frontMatter, chapters }: Manuscript): string[] {
  const blocks = [...frontMatter, ...chapters.flatMap((chapter) => chapter.blocks)];
  const count = blocks.flatMap((block) => block.match(/<img\b[^>]* src="(?!https?:)/gi) ?? []).length;
  if (count === 0) return [];
  return [
    t(
      '{count, plural, one {# image has} other {# images have}} no web address, and will not show. Put images online, and edit in their addresses.',
      { count },
    ),
  ];
}

function fileProblem(cause: string): Invalid {
  return new Invalid({ file: cause });
}

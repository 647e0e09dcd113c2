import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { CATEGORIES, NOT_RATED, RATINGS, WARNINGS, named, oneOf, tagList } from '#archive/tags';
import { languageCode, t } from '#platform/i18n';
import { HtmlFields, refuse, textLine, validate } from '#platform/rules';
import { type CleanHtml, plainTextOf } from '#text';
import * as limits from './limits.js';
import { publicationDay } from './publication-dates.js';

export type WorkInput = z.input<PostingFields['workSchema']>;
export type WorkDetails = z.output<PostingFields['workSchema']>;
export type ChapterInput = z.input<PostingFields['chapterSchema']>;
export type ChapterDetails = z.output<PostingFields['chapterSchema']>;

/** Describes the input for a work and for a chapter, once, for forms and imports alike. */
@Injectable()
export class PostingFields {
  private readonly content = this.html
    .withMedia(limits.MAX_CHAPTER_LENGTH, limits.STATED_CHAPTER_LENGTH)
    .refine(isLongEnough, {
      error: () => t('Write at least {min} characters.', { min: limits.MIN_CHAPTER_LENGTH }),
    });

  private readonly summaryAndNotes = {
    summary: this.html.basic(limits.MAX_SUMMARY_LENGTH),
    notes: this.html.withClasses(limits.MAX_NOTES_LENGTH),
    endNotes: this.html.withClasses(limits.MAX_NOTES_LENGTH),
  };

  readonly workSchema = z
    .object({
      ...this.summaryAndNotes,
      title: textLine(limits.MAX_TITLE_LENGTH).refine((title) => /[^\s\p{Cf}]/u.test(title), {
        error: () => t('Give the work a title.'),
      }),
      language: z
        .string()
        .transform((typed, context) => languageCode(typed) ?? refuse(context, t('Choose a language.'))),
      rating: z
        .string()
        .default('')
        .transform((typed) => typed.trim() || NOT_RATED)
        .pipe(oneOf(RATINGS)),
      warnings: z.array(oneOf(WARNINGS)).min(1, { error: () => t('Choose at least one.') }),
      categories: z.array(oneOf(CATEGORIES)).default([]),
      fandoms: tagList.refine((names) => names.length > 0, { error: () => t('Name at least one fandom.') }),
      relationships: tagList,
      characters: tagList,
      freeforms: tagList,
      /** For an admin's correction. No form has such a field. */
      takesAnyNumberOfTags: z.boolean().default(false),
      expectedChapters: expectedChapters.prefault('1'),
      backdated: z.boolean().default(false),
      publishedOn: z.array(z.string()).default([]),
      restricted: z.boolean().default(false),
      commenting: z
        .string()
        .default('disable_anon')
        .pipe(z.enum(['enable_all', 'disable_anon', 'disable_all'], { error: () => t('Choose who may comment.') })),
      commentsModerated: z.boolean().default(false),
      /** The first chapter's. The form of a work with several chapters leaves these two out. */
      chapterTitle: textLine(limits.MAX_TITLE_LENGTH),
      content: this.content.nullable().prefault(''),
    })
    .transform(
      (
        {
          rating,
          warnings,
          categories,
          fandoms,
          relationships,
          characters,
          freeforms,
          publishedOn,
          takesAnyNumberOfTags,
          ...work
        },
        context,
      ) => {
        const typed = [
          ...named('fandom', fandoms),
          ...named('relationship', relationships),
          ...named('character', characters),
          ...named('freeform', freeforms),
        ];
        if (typed.length > limits.MAX_TAGS && !takesAnyNumberOfTags) {
          refuse(context, tooManyTags(typed.length), 'freeforms');
        }
        // The date fields are always sent, and mean nothing unless the box is ticked.
        const date = publicationDay.safeParse(work.backdated ? publishedOn : []);
        if (work.backdated && !date.data)
          refuse(context, date.error?.issues[0]?.message ?? t('Give the date to show.'), 'publishedOn');

        const fixed = [...named('rating', [rating]), ...named('warning', warnings), ...named('category', categories)];
        return { ...work, publishedOn: date.data ?? null, tags: [...fixed, ...typed] };
      },
    );

  readonly chapterSchema = z.object({
    ...this.summaryAndNotes,
    title: textLine(limits.MAX_TITLE_LENGTH),
    content: this.content,
    /** Blank keeps the chapter's place, or puts a new one last. */
    position: z
      .string()
      .trim()
      .normalize('NFKC')
      .regex(/^(?:0*[1-9]\d{0,8})?$/, { error: () => t('Give a whole number from 1 up.') })
      .default('')
      .transform((digits) => (digits ? Number(digits) : null)),
    expectedChapters: expectedChapters.optional(),
    publishedOn: publicationDay,
  });

  constructor(private readonly html: HtmlFields) {}

  work(input: WorkInput): WorkDetails {
    return validate(this.workSchema, input);
  }

  chapter(input: ChapterInput): ChapterDetails {
    return validate(this.chapterSchema, input);
  }
}

/** Zero, or anything but a number, means "?". */
const expectedChapters = z.string().transform((typed, context) => {
  const digits = typed
    .normalize('NFKC')
    .trim()
    .replace(/[,. ](?=\d{3}$)/, '');
  if (!/^\d+$/.test(digits)) return null;
  if (Number(digits) > limits.MAX_CHAPTERS)
    return refuse(context, t('A work can have at most {max, number} chapters.', { max: limits.MAX_CHAPTERS }));
  return Number(digits) || null;
});

export function tooManyTags(count: number): string {
  return t('There are {count} fandoms, relationships, characters and additional tags in all, and the limit is {max}.', {
    count,
    max: limits.MAX_TAGS,
  });
}

function isLongEnough(html: CleanHtml): boolean {
  return (
    html.length >= limits.MIN_CHAPTER_LENGTH && (/<(?:img|audio|video|iframe)\b/.test(html) || plainTextOf(html) !== '')
  );
}

import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Site } from '#platform/config';
import { t } from '#platform/i18n';
import {
  type CleanHtml,
  type HtmlRules,
  MAX_ELEMENTS,
  MAX_NESTING,
  TangledMarkup,
  characterCount,
  cleanHtml,
  singleLine,
  wholeNumberFrom,
  withImagesAsLinks,
} from '#text';
import { Invalid } from './refusals.js';

/** Typed text, which may be left out. */
type Field<Output> = z.ZodPipe<z.ZodDefault<z.ZodString>, z.ZodTransform<Output, string>>;

/** Parses input with its schema, or throws `Invalid` with the first problem of each field. */
export function validate<T>(schema: z.ZodType<T>, input: unknown): T {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const problems: Record<string, string> = {};
  for (const issue of result.error.issues) problems[String(issue.path[0])] ??= issue.message;
  throw new Invalid(problems);
}

/** Fails a field from inside a transform: `return refuse(context, t('…'))`. */
export function refuse(context: z.RefinementCtx, message: string, field?: string): never {
  context.addIssue({ code: 'custom', message, path: field ? [field] : [] });
  return z.NEVER;
}

/** One line of plain text. */
export function textLine(max: number): Field<string> {
  return z
    .string()
    .default('')
    .transform((typed, context) => {
      const line = singleLine(typed);
      return characterCount(line) > max ? refuse(context, tooLong(characterCount(line), max)) : line;
    });
}

/** Plain text that keeps its lines. */
export function textLines(max: number): Field<string> {
  return z
    .string()
    .default('')
    .transform((typed, context) => {
      const text = typed
        .toWellFormed()
        .replace(/\r\n?/g, '\n')
        .replace(/[^\P{Cc}\n\t]/gu, '')
        .trim();
      return characterCount(text) > max ? refuse(context, tooLong(characterCount(text), max)) : text;
    });
}

export function required<Text extends string>(field: Field<Text>): Field<Text> {
  return field.refine(Boolean, { error: () => t('Fill this in.') });
}

/** As people type it, such as `1,000`. With `ifBlank`, it can be left out. */
export function wholeNumber(min: number, max: number, ifBlank: number | null = null): Field<number> {
  return z
    .string()
    .default('')
    .transform((typed, context) => {
      const value = typed.trim() ? wholeNumberFrom(typed) : ifBlank;
      return value !== null && value >= min && value <= max
        ? value
        : refuse(context, t('Give a whole number from {min} to {max, number}.', { min, max }));
    });
}

/** The value of a menu or a box. What no record could have becomes an id that none has. */
const id = z
  .union([z.string(), z.number()])
  .transform((typed) => (/^\d{1,15}$/.test(String(typed).trim()) ? Number(typed) : -1));

export const idList = z.array(id).default([]);

/** Blank is null. */
export const optionalId = z.union([z.literal('').transform(() => null), id]);

/** An address on the web. People often leave out its `https://`. */
export const webAddress = z
  .string()
  .trim()
  .transform((typed, context) => {
    const whole = /^[\p{L}\d-]+(?:\.[\p{L}\d-]+)+(?::\d+)?(?:[/?]|$)/u.test(typed) ? `https://${typed}` : typed;
    const url = URL.canParse(whole) ? new URL(whole) : null;
    return url && /^https?:$/.test(url.protocol) && url.href.length <= 2000
      ? url
      : refuse(context, t('Give a web address, such as https://example.org/story, of up to 2,000 characters.'));
  });

/** Pasted text can be mostly styling, which the cleaner drops. Past this multiple, no cleaning would make it fit. */
const MARKUP_ALLOWANCE = 6;
const SHORT_FIELD_ALLOWANCE = 200_000;

/** Schemas for fields that take HTML. They clean what was typed, and their limits count the cleaned text. */
@Injectable()
export class HtmlFields {
  constructor(private readonly site: Site) {}

  /** Summaries and biographies. */
  basic(max: number): Field<CleanHtml> {
    return htmlField(max, { siteUrl: this.site.url });
  }

  /** The archive's own pages and news, which load nothing from another site. */
  ownText(max: number): Field<CleanHtml> {
    return htmlField(max, { siteUrl: this.site.url }, max, withImagesAsLinks);
  }

  /** Notes, which a work skin may style. */
  withClasses(max: number): Field<CleanHtml> {
    return htmlField(max, { siteUrl: this.site.url, classes: true });
  }

  /** Chapter text. */
  withMedia(max: number, statedMax = max): Field<CleanHtml> {
    const media = { frameHosts: this.site.settings.site.frameHosts };
    return htmlField(max, { siteUrl: this.site.url, classes: true, media }, statedMax);
  }
}

function htmlField(
  max: number,
  rules: HtmlRules,
  statedMax = max,
  finish = (html: CleanHtml): CleanHtml => html,
): Field<CleanHtml> {
  return z
    .string()
    .default('')
    .transform((typed, context) => {
      if (typed.length > Math.max(max * MARKUP_ALLOWANCE, SHORT_FIELD_ALLOWANCE))
        return refuse(context, tooLong(characterCount(typed), statedMax));
      try {
        const html = finish(cleanHtml(typed, rules));
        const length = characterCount(html);
        if (length <= max) return html;
        return refuse(
          context,
          t('This comes to {length, number} characters with its formatting, and the limit is {max, number}.', {
            length,
            max: statedMax,
          }),
        );
      } catch (error) {
        if (!(error instanceof TangledMarkup)) throw error;
        return refuse(
          context,
          t(
            'The HTML is nested more than {depth} deep, or has more than {count, number} elements. Look for tags that are opened and never closed.',
            { depth: MAX_NESTING, count: MAX_ELEMENTS },
          ),
        );
      }
    });
}

function tooLong(length: number, max: number): string {
  return t('This is {length, number} characters long, and the limit is {max, number}.', { length, max });
}

import { z } from 'zod';
import { CATEGORIES, RATINGS, WARNINGS } from '#archive/tags';

/** What the API's writes take. These check the types, and the archive then applies the same rules as to its forms. */

const html = z.string().describe('HTML, cleaned as on the site. Blank lines make paragraphs.');
const names = z.array(z.string().regex(/^[^,，、\r\n]*$/, 'A name cannot contain a comma or a line break')).max(1000);
const day = z.iso.date('Give a day such as 2024-03-09');
const version = z.int().optional().describe('From the reply that this edit is based on.');
const expectedChapters = z.int().min(1).nullable().describe('Null shows as ?.');

const workFields = z
  .strictObject({
    title: z.string(),
    summary: html,
    notes: html,
    endNotes: html,
    language: z.string().describe('A code, such as en.'),
    rating: z.string().describe(`One of: ${RATINGS.join(', ')}.`),
    warnings: names.describe(`At least one of: ${WARNINGS.join(', ')}.`),
    categories: names.describe(`Any of: ${CATEGORIES.join(', ')}.`),
    fandoms: names,
    relationships: names,
    characters: names,
    freeforms: names,
    expectedChapters,
    publishedOn: day.nullable().describe('An earlier date to show.'),
    restricted: z.boolean(),
    commenting: z.enum(['enable_all', 'disable_anon', 'disable_all']),
    commentsModerated: z.boolean(),
    pseudIds: z.array(z.int()).max(1000).describe('Of your own pseuds. A new work is otherwise by your default.'),
    collections: names.describe('The names of all that it is to be in.'),
    recipients: names.describe('All whom it is a gift for.'),
    seriesId: z.int().describe('Adds it to one of your series.'),
    seriesTitle: z.string().describe('Adds it to your series of this title, which is started if there is none.'),
  })
  .partial();

export const newWork = workFields.required({ title: true, language: true, warnings: true, fandoms: true }).extend({
  chapterTitle: z.string().optional(),
  content: html.describe('The first chapter. HTML, cleaned as on the site.'),
  draft: z.boolean().default(true).describe('False posts it.'),
});

const posting = z
  .literal(false, 'What has been posted cannot become a draft again, so only false can be sent')
  .optional()
  .describe('False posts a draft.');

export const workEdit = workFields.extend({ draft: posting, version });

const chapterFields = z
  .strictObject({
    title: z.string(),
    content: html,
    summary: html,
    notes: html,
    endNotes: html,
    position: z.int().min(1).describe('From 1. A new chapter otherwise goes last.'),
    publishedOn: day.describe('The date to show.'),
    expectedChapters: expectedChapters.describe('Of the whole work. Null shows as ?.'),
  })
  .partial();

export const newChapter = chapterFields
  .required({ content: true })
  .extend({ draft: z.boolean().default(true).describe('False posts it, and its work if that is a draft.') });

export const chapterEdit = chapterFields.extend({ draft: posting, version });

export const bookmarkEdit = z
  .strictObject({
    pseudId: z.int(),
    notes: html,
    tags: names,
    collections: names.describe('The names of all that it is to be in.'),
    isPrivate: z.boolean(),
    isRec: z.boolean(),
  })
  .partial();

export const newBookmark = bookmarkEdit.extend({
  workId: z.int().optional().describe('Give just one of workId, seriesId and external.'),
  seriesId: z.int().optional(),
  external: z
    .strictObject({
      url: z.string(),
      title: z.string(),
      author: z.string(),
      fandoms: names,
      summary: html.optional(),
      rating: z.string().optional(),
    })
    .optional()
    .describe('A work on another site.'),
});

/** As a form would send them: a list is one text, and a number or a day is typed. `kept` names the lists that stay lists. */
export function asFormValues<Values>(input: object, kept: string[] = []): Values {
  const entries = Object.entries(input).map(([name, value]: [string, unknown]) => {
    if (name === 'publishedOn') return [name, typeof value === 'string' ? value.split('-') : []];
    if (Array.isArray(value)) return [name, kept.includes(name) ? value : value.join(', ')];
    return [name, value === null ? '?' : typeof value === 'number' ? String(value) : value];
  });
  return Object.fromEntries(entries) as Values;
}

import { z } from 'zod';
import { namesIn } from '#archive/tags';
import { languageCode, t } from '#platform/i18n';
import { refuse } from '#platform/rules';
import { calendarDayFrom, periodFrom, rangeFrom, searchTermsOf, wholeNumberFrom } from '#text';
import { choiceOf, wordsIn } from '../text-queries.js';
import { queryBox } from './query-box.js';
import { READING_FILTERS } from './reading-filters.js';
import { SORT_COLUMNS } from './work-sorts.js';

const MAX_TAGS_IN_A_FIELD = 200;
const MAX_WORDS_IN_A_FIELD = 1000;
const MAX_LANGUAGES = 200;
/** Times are reckoned from the end of this minute, so that one filter stays one query for the cache. */
const MINUTE = 60_000;

/** Blank gives null. */
function readBy<Value>(read: (typed: string) => Value | null, expected: () => string): z.ZodType<Value | null, string> {
  return z.string().transform((typed, context) => (typed.trim() ? (read(typed) ?? refuse(context, expected())) : null));
}

const range = readBy(rangeFrom, () => t('Write a number such as 100, or a range: >100, <100 or 100-500.'));
const wordCount = readBy(
  (typed) => wholeNumberFrom(typed) ?? wholeNumberFrom(typed.replaceAll('.', '')),
  () => t('Write a whole number, such as 10,000.'),
);
const day = readBy(calendarDayFrom, () => t('Write a real date with the year first, such as 2024-03-09.'));
const period = readBy(
  (typed) => periodFrom(typed, new Date(Math.ceil(Date.now() / MINUTE) * MINUTE - 1)),
  () => t('Write a time such as < 7 days, > 8 weeks ago, 13-21 months or 2 years ago.'),
);
const yesOrNo = readBy(
  (typed) => (/^(?:t|true|1)$/i.test(typed.trim()) ? true : /^(?:f|false|0)$/i.test(typed.trim()) ? false : null),
  () => t('Choose from: {names}.', { names: 'T, F' }),
);

const tooManyTags = { error: () => t('That is too many tags for one search.') };
const names = z
  .string()
  .transform(namesIn)
  .refine(
    (list) => list.length <= MAX_TAGS_IN_A_FIELD && searchTermsOf(list.join(' ')).length <= MAX_WORDS_IN_A_FIELD,
    tooManyTags,
  );
const ids = z
  .array(
    z
      .string()
      .trim()
      .regex(/^\d{1,15}$/, { error: () => t('An id is a number.') })
      .transform(Number),
  )
  .max(MAX_TAGS_IN_A_FIELD, tooManyTags);

/** All that the search form and the filters can ask, as it was typed. */
export const workCriteria = z.object({
  query: queryBox,
  title: wordsIn(['title']),
  creators: wordsIn(['creators']),
  complete: yesOrNo,
  crossover: yesOrNo,
  singleChapter: z.boolean(),
  languages: z
    .array(z.string().transform((typed, context) => languageCode(typed) ?? refuse(context, t('Choose a language.'))))
    .max(MAX_LANGUAGES),
  words: range,
  hits: range,
  kudos: range,
  comments: range,
  bookmarks: range,
  wordsFrom: wordCount,
  wordsTo: wordCount,
  revised: period,
  dateFrom: day,
  dateTo: day,
  fandomNames: names,
  characterNames: names,
  relationshipNames: names,
  freeformNames: names,
  otherNames: names,
  excludedNames: names,
  includedIds: ids,
  excludedIds: ids,
  collectionIds: ids,
  reading: choiceOf(Object.keys(READING_FILTERS) as (keyof typeof READING_FILTERS)[]),
  sortColumn: choiceOf(SORT_COLUMNS),
  sortDirection: choiceOf(['asc', 'desc']),
});

export const NO_CRITERIA = Object.fromEntries(
  Object.entries(workCriteria.shape).map(([name, field]) => [
    name,
    field instanceof z.ZodArray ? [] : field instanceof z.ZodBoolean ? false : '',
  ]),
) as unknown as z.input<typeof workCriteria>;

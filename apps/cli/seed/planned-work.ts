import { NOT_RATED, WARNINGS_WITHHELD } from '#archive/tags';
import { Dice } from '../dice.js';
import { type PlannedTag, plannedTags } from './planned-tags.js';
import { type Prose, type Text, capitalised, phrase } from './prose.js';

/** Percentages of works, from public analyses of the data that Archive of Our Own released in 2021. Some are rounded guesses. */
const LANGUAGES = { en: 91, zh: 5, ru: 2, es: 1, fr: 0.5, de: 0.5 };
const RATINGS = { 'Teen And Up Audiences': 30, 'General Audiences': 28, Explicit: 16, Mature: 15, [NOT_RATED]: 11 };
const WARNINGS = {
  'No Archive Warnings Apply': 53,
  [WARNINGS_WITHHELD]: 32,
  'Graphic Depictions Of Violence': 7,
  'Major Character Death': 5,
  'Rape/Non-Con': 2,
  'Underage Sex': 1,
};
const CATEGORIES = { 'M/M': 52, 'F/M': 25, Gen: 18, 'F/F': 9, Multi: 5, Other: 3 };
const COMPLETE = 0.84;

const DAY = 86_400_000;
/** Fixed, so that the archive is the same whenever it is made. */
const LAST_DAY = Date.UTC(2026, 0, 1);
const DAYS_SPANNED = 5500;
const MAX_CHAPTERS = 300;
const OUTLIER_CHAPTERS = 2500;

export interface SeedOptions {
  shortTexts?: boolean;
  outliers: boolean;
}

export interface PlannedWork {
  author: string;
  title: string;
  summary: string;
  language: string;
  restricted: boolean;
  isComplete: boolean;
  hits: number;
  tags: PlannedTag[];
  chapters: (Text & { publishedAt: Date })[];
}

/** A work depends only on its number, so a small archive is the start of a large one. */
export function plannedWork(index: number, prose: Prose, { shortTexts, outliers }: SeedOptions): PlannedWork {
  const dice = Dice.named(`work ${index}`);
  const language = dice.weighted(LANGUAGES);
  const isComplete = dice.chance(COMPLETE);
  const categories = Object.entries(CATEGORIES).filter(([, percent]) => dice.chance(percent / 100));
  const work = {
    author: `seed_${dice.rank(20 + index / 5, 10 + index / 500)}`,
    title: capitalised(phrase(dice, 1 + dice.below(6), language)),
    summary: prose.text(dice, 20, language).html,
    language,
    restricted: dice.chance(0.04),
    isComplete,
    hits: dice.around(700, 1.5),
    tags: [
      { type: 'rating' as const, name: dice.weighted(RATINGS) },
      { type: 'warning' as const, name: dice.weighted(WARNINGS) },
      ...categories.map(([name]) => ({ type: 'category' as const, name })),
      ...plannedTags(dice, index),
    ],
  };

  const usualCount = isComplete && dice.chance(0.85) ? 1 : Math.max(1, Math.min(dice.around(3, 1.3), MAX_CHAPTERS));
  const count = outliers && index === 0 ? OUTLIER_CHAPTERS : usualCount;
  const [revisedAt, words] = [
    LAST_DAY - Math.floor(dice.fraction() ** 2 * DAYS_SPANNED * 86_400) * 1000,
    dice.around(1500, 0.8),
  ];
  const chapters = Array.from({ length: count }, (_, place) => ({
    ...prose.text(dice, shortTexts ? 1 : Math.min(words, 20_000) * (0.7 + dice.fraction() * 0.6), language),
    publishedAt: new Date(revisedAt - (count - 1 - place) * DAY),
  }));
  return { ...work, chapters };
}

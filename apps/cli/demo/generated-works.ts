import { CATEGORIES, RATINGS, WARNINGS } from '#archive/tags';
import { Dice } from '../dice.js';
import { type DemoWork, readDemoFile } from './demo-works.js';

export interface Ingredients {
  fandoms: { name: string; characters: string[]; places: string[] }[];
  things: string[];
  freeforms: string[];
  /** Other spellings and one-off remarks, for wranglers to sort out. */
  strayTags: string[];
  titles: string[];
  summaries: string[];
  chapterTitles: string[];
  sentences: string[];
}

const DAY = 86_400_000;
const NOTE = 'The demo put this text together from stock sentences. Its real stories are at the top of the home page.';

/** Works to fill the shelves. They are the same on every run, but for their dates. */
export function generatedWorks(count: number, authors: string[]): DemoWork[] {
  const ingredients = readDemoFile<Ingredients>('ingredients.yml');
  const dice = new Dice();
  return Array.from({ length: count }, (_, index) =>
    generate(ingredients, dice, dice.pick(authors), (count - index) * 2 + 30),
  );
}

function generate(ingredients: Ingredients, dice: Dice, author: string, daysOld: number): DemoWork {
  const fandom = dice.pickFavouringFirst(ingredients.fandoms);
  const characters = dice.several(fandom.characters, 2 + dice.below(2));
  const [a = '', b = ''] = characters;
  const words = { a, b, place: dice.pick(fandom.places), thing: dice.pick(ingredients.things) };
  const fill = (template: string): string =>
    template.replace(/\{(\w+)}/g, (_, name: keyof typeof words) => words[name]);
  const paragraph = (): string =>
    dice
      .several(ingredients.sentences, 2 + dice.below(4))
      .map(fill)
      .join(' ');

  const chapterCount = dice.pickFavouringFirst([1, 1, 1, 2, 3, 5]);
  const isComplete = chapterCount === 1 || dice.below(3) > 0;
  return {
    author,
    details: {
      title: titleCase(fill(dice.pick(ingredients.titles))),
      summary: fill(dice.pick(ingredients.summaries)),
      endNotes: NOTE,
      language: 'en',
      rating: dice.pickFavouringFirst([...RATINGS.slice(1, 4), ...RATINGS.slice(0, 1)]),
      warnings: [WARNINGS[dice.below(8) === 0 ? 1 : 0]!],
      categories: CATEGORIES.slice(0, 1),
      fandoms: fandom.name,
      relationships: [a, b].sort().join(' & '),
      characters: characters.join(', '),
      freeforms: [
        ...dice.several(ingredients.freeforms, 2 + dice.below(5)),
        ...(dice.chance(0.07) ? [dice.pick(ingredients.strayTags)] : []),
      ].join(', '),
      expectedChapters: isComplete ? String(chapterCount) : '?',
      restricted: dice.below(15) === 0,
    },
    chapters: dice.several(ingredients.chapterTitles, chapterCount).map((title, index) => ({
      title: chapterCount > 1 ? title : '',
      content: Array.from({ length: 5 + dice.below(20) }, paragraph).join('\n\n'),
      publishedOn: new Date(Date.now() - (daysOld - index * 7) * DAY).toISOString().slice(0, 10).split('-'),
    })),
  };
}

function titleCase(title: string): string {
  return title.replace(/(?<=^| )(?!(?<= )(?:a|an|and|at|for|in|of|on|the|to) )\p{Ll}/gu, (letter) =>
    letter.toUpperCase(),
  );
}

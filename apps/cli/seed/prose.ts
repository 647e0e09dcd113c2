import { type CleanHtml, countWords } from '#text';
import { Dice } from '../dice.js';

const PARAGRAPHS = { en: 12_000, zh: 2000, ru: 2000 };
const SYLLABLES =
  'ba bel cor da del el fa fen gar hal is jo ka kin la lor ma mer na nor o pa quin ra ren sa sil ta tor ul va wen'.split(
    ' ',
  );
const RUSSIAN_SYLLABLES =
  'ба вер го да ел жи за ин ка ло ма но ор по ра се то ус фи хо це чи ша эм юл ян ст ни ко ли ве ть'.split(' ');
const COMMON_WORDS =
  `the and to a of he she was in it that his her I you with had at as on for but not him they said be all up
  out from what this so there like were into back just would could when if no one then down over about know eyes time hand
  again still before never something away long door night head voice face little looked thought through around only`.split(
    /\s+/,
  );

type Language = keyof typeof PARAGRAPHS;

export interface Text {
  html: string;
  words: number;
}

/** Each number gives a different word. */
export function inventedWord(number: number, syllables = SYLLABLES): string {
  const rest = Math.floor(number / syllables.length);
  return syllables[number % syllables.length]! + (rest > 0 ? inventedWord(rest - 1, syllables) : '');
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Words as frequent as in real text, so that it compresses and is searched like prose. */
export function phrase(dice: Dice, words: number, language = 'en'): string {
  const chosen = Array.from({ length: words }, () => wordIn(language, dice));
  return chosen.join(language === 'zh' ? '' : ' ');
}

function wordIn(language: string, dice: Dice): string {
  if (language === 'zh') return String.fromCodePoint(0x4e00 + ((dice.rank(3000, 3) * 7) % 20_000));
  const rank = dice.rank(20_000, 2);
  if (language === 'ru') return inventedWord(rank + 8, RUSSIAN_SYLLABLES);
  return COMMON_WORDS[rank] ?? inventedWord(rank);
}

/** Chapters are drawn from a stock of paragraphs, large enough that a compressor seldom sees one twice. */
export class Prose {
  private readonly stocks = new Map<Language, Text[]>();

  text(dice: Dice, leastWords: number, language: string): Text {
    const stock = this.stockIn(language === 'zh' || language === 'ru' ? language : 'en');
    const paragraphs: string[] = [];
    let words = 0;
    do {
      const next = dice.pick(stock);
      paragraphs.push(next.html);
      words += next.words;
    } while (words < leastWords);
    return { html: paragraphs.join('\n'), words };
  }

  private stockIn(language: Language): Text[] {
    if (!this.stocks.has(language)) {
      const dice = Dice.named(`prose ${language}`);
      this.stocks.set(
        language,
        Array.from({ length: PARAGRAPHS[language] }, () => paragraph(dice, language)),
      );
    }
    return this.stocks.get(language)!;
  }
}

function paragraph(dice: Dice, language: Language): Text {
  const sentences = Array.from({ length: 1 + dice.below(6) }, () => {
    const sentence = `${capitalised(phrase(dice, 4 + dice.below(16), language))}${language === 'zh' ? '。' : '.'}`;
    return dice.chance(0.2) ? `“${sentence}”` : sentence;
  });
  const html = `<p>${sentences.join(' ')}</p>` as CleanHtml;
  return { html, words: countWords(html) };
}

import { type CleanHtml, plainTextOf } from './html/clean-text.js';
import { folded } from './query/folding.js';

const SUSPECT_FROM = 3;

/** No sign is enough alone, since readers do link to fan art and talk about Discord. */
const SIGNS: [weight: number, sign: RegExp][] = [
  [1, /\b(?:https?:\/\/|www\.)\S/],
  [2, /(?:\bhttps?:\/\/.{1,500}?){2}\bhttps?:\/\//],
  [1, /\b(?:discord|telegram|whatsapp|instagram|insta|snapchat|skype|wechat)\b|\w@\w{1,40}\.\w|\+\d[\d ()-]{8}/],
  [1, /\b(?:(?:add|dm|message|contact|text|email|reach) me|hit me up|get in touch|let'?s (?:connect|collaborate))\b/],
  [
    2,
    /\b(?:(?:i'?m|i am) an? (?:\w+ ){0,3}(?:artist|illustrator|designer|marketer)|my (?:portfolio|rates|services)|paid commissions?|affordable)\b/,
  ],
  [2, /\b(?:turn|adapt|bring) (?:\w+ ){1,3}(?:in)?to (?:an? )?(?:comic|manga|webtoon|animation)\b/],
  [
    2,
    /\b(?:online casino|viagra|cialis|forex|bitcoin|backlinks|payday loans?|essay writing|buy now|click here|free followers)\b/,
  ],
];

/** Whether a comment reads like an advert. It only holds one for a person to judge. */
export function looksLikeSpam(html: CleanHtml): boolean {
  const whole = comparable(withAddresses(html));
  return SIGNS.reduce((score, [weight, sign]) => score + weight * Number(sign.test(whole)), 0) >= SUSPECT_FROM;
}

/** A letter or digit of a script that puts spaces between its words. */
const WORD_PART = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\d]/u;

/** The first of an admin's words and phrases that the text or its links hold. `art` is not found in `party`. */
export function listedPhraseIn(html: CleanHtml, list: string): string | undefined {
  const whole = comparable(withAddresses(html));
  const joins = (one = '', other = ''): boolean => WORD_PART.test(one) && WORD_PART.test(other);
  const holds = (phrase: string): boolean => {
    for (let at = whole.indexOf(phrase); phrase && at >= 0; at = whole.indexOf(phrase, at + 1))
      if (!joins(whole[at - 1], phrase[0]) && !joins(phrase.at(-1), whole[at + phrase.length])) return true;
    return false;
  };
  return list
    .split(/[\r\n,;，、]/)
    .map(comparable)
    .find(holds);
}

function comparable(text: string): string {
  return folded(text.replace(/\p{Cf}/gu, ''))
    .replace(/\s+/g, ' ')
    .trim();
}

function withAddresses(html: CleanHtml): string {
  const text = plainTextOf(html);
  const addresses = [...html.matchAll(/ href="([^"]*)"/g)]
    .map(([, address]) => address!)
    .filter((address) => !text.includes(address));
  return [text, ...addresses].join(' ');
}

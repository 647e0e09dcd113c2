import { type WorkInput, limits } from '#archive/posting';
import { CATEGORIES, RATINGS, WARNINGS, displayName, namesIn, tagList } from '#archive/tags';
import { languageCode, t } from '#platform/i18n';
import type { ArchivedDetails } from '#text';

/** What older downloads call a warning. */
const FORMER_NAMES: Record<string, string> = {
  underage: 'Underage Sex',
  'author chose not to use archive warnings': 'Choose Not To Use Archive Warnings',
};

/** AO3's names for languages, where they are not the usual ones. */
const LANGUAGES: Record<string, string> = {
  'português brasileiro': 'pt-BR',
  'português europeu': 'pt-PT',
  'bahasa indonesia': 'id',
  'bahasa malaysia': 'ms',
  '中文-广东话 粵語': 'yue',
  'lingua latina': 'la',
  'tlhingan-hol': 'tlh',
};

export function detectedLanguage(typed: string, notices: string[]): string | undefined {
  const code = LANGUAGES[typed.toLowerCase()] ?? languageCode(typed);
  if (typed && !code)
    notices.push(
      t('The language “{language}” is not one of this archive’s. Choose one for it.', { language: typed.slice(0, 60) }),
    );
  return code;
}

/** Another archive's tags, as the posting form would send them. Those that this one cannot take are named in a notice. */
export function detectedTags(tags: ArchivedDetails['tags'], notices: string[]): Partial<WorkInput> {
  const leftOut: string[] = [];
  let room = limits.MAX_TAGS;

  function fixed(names: string[], known: string[]): string[] {
    return names.flatMap((name) => {
      const wanted = (FORMER_NAMES[name.toLowerCase()] ?? name).toLowerCase();
      const match = known.find((candidate) =>
        [candidate, displayName({ name: candidate })].some((spelling) => spelling.toLowerCase() === wanted),
      );
      if (!match) leftOut.push(name);
      return match ?? [];
    });
  }

  function open(names: string[]): string {
    const kept = namesIn(names.join(',')).filter((name) => {
      const isKept = tagList.safeParse(name).success && room-- > 0;
      if (!isKept) leftOut.push(name);
      return isKept;
    });
    return kept.join(', ');
  }

  const detected = {
    rating: fixed(tags.rating, RATINGS)[0],
    warnings: fixed(tags.warning, WARNINGS),
    categories: fixed(tags.category, CATEGORIES),
    fandoms: open(tags.fandom),
    relationships: open(tags.relationship),
    characters: open(tags.character),
    freeforms: open(tags.freeform),
  };
  if (leftOut.length > 0)
    notices.push(
      t('These tags were left out, being past the limit of {max} or not allowed here: {names}.', {
        max: limits.MAX_TAGS,
        names: leftOut.join(', '),
      }),
    );
  return detected;
}

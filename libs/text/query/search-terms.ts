export interface SearchTerm {
  text: string;
  excluded: boolean;
}

const TERM = /(-?)(?:["“”]([^"“”]*)["“”]?|([^\s"“”]+))/gu;
const SEARCHABLE = /[\p{L}\p{N}\p{Extended_Pictographic}]/u;

/** Splits what was typed into words and "quoted phrases". A leading minus excludes; other punctuation is literal. */
export function searchTermsOf(query: string): SearchTerm[] {
  return [...query.matchAll(TERM)]
    .map(([, minus, phrase, word]) => ({ text: phrase ?? word ?? '', excluded: minus === '-' }))
    .filter((term) => isSearchable(term.text));
}

export function isSearchable(text: string): boolean {
  return SEARCHABLE.test(text);
}

import { diffArrays, diffChars } from 'diff';

/** Comparing takes time that grows with the square of the differences. Past this, the rest is shown as replaced whole. */
const MILLISECONDS = 300;
/** A word with its spaces, or one character of a script that has none. */
const TOKEN = /<[^<>]*>|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}'’]+|\s+|./gsu;

export interface Piece {
  value: string;
  added?: boolean;
  removed?: boolean;
}

/** Some paragraphs with what changed in them, or the number in a run that did not change. */
export type Passage = { pieces: Piece[] } | { skipped: number };

/** By paragraph, and then by word within those that differ. */
export function compareTexts(before: string, after: string): Passage[] {
  const deadline = Date.now() + MILLISECONDS;
  const compare = (old: string[], current: string[]): { value: string[]; added?: boolean; removed?: boolean }[] =>
    (Date.now() < deadline && diffArrays(old, current, { timeout: deadline - Date.now() })) || [
      { value: old, removed: true },
      { value: current, added: true },
    ];

  const passages: Passage[] = [];
  let [removed, added] = ['', ''];
  const endChange = (): void => {
    const pieces = compare(removed.match(TOKEN) ?? [], added.match(TOKEN) ?? []).map((piece) => ({
      ...piece,
      value: piece.value.join(''),
    }));
    if (removed || added) passages.push({ pieces: pieces.filter(({ value }) => value) });
    [removed, added] = ['', ''];
  };
  for (const change of compare(paragraphsOf(before), paragraphsOf(after))) {
    if (change.removed) removed = change.value.join('\n\n');
    else if (change.added) added = change.value.join('\n\n');
    else {
      endChange();
      passages.push({ skipped: change.value.length });
    }
  }
  endChange();
  return passages;
}

/** Whether more than so many characters were put in, or more than so many taken out. */
export function differsByMoreThan(characters: number, before: string, after: string): boolean {
  const changes = diffChars(before, after, { maxEditLength: characters * 2 });
  const count = (kind: 'added' | 'removed'): number =>
    changes!.reduce((sum, change) => sum + (change[kind] ? change.count : 0), 0);
  return !changes || Math.max(count('added'), count('removed')) > characters;
}

function paragraphsOf(text: string): string[] {
  return text.split(/\n\n+|(?<=<\/p>)\n/).filter(Boolean);
}

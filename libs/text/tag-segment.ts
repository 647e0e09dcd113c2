const ESCAPES = new Map(Object.entries({ '/': '*s*', '&': '*a*', '.': '*d*', '?': '*q*', '#': '*h*' }));
const UNESCAPES = new Map([...ESCAPES].map(([character, escape]) => [escape, character]));

/** A tag's name as it stands in an address, before percent-encoding. */
export function escapeTagName(name: string): string {
  return name.replace(/[/&.?#]/g, (character) => ESCAPES.get(character)!);
}

export function unescapeTagName(segment: string): string {
  return segment.replace(/\*[sadqh]\*/g, (escape) => UNESCAPES.get(escape)!);
}

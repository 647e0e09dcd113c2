import fc from 'fast-check';

const hex = (character) => Buffer.from(character).toString('hex').replace(/../g, '%$&');

/** Ways to write an address that mean the same: any letter or digit percent-encoded, and a closing slash or not. */
export function sameSpellings(url) {
  const characters = url
    .match(/%..|./g)
    .map((part) =>
      /^\w$/.test(part) ? fc.constantFrom(part, part, hex(part), hex(part).toUpperCase()) : fc.constant(part),
    );
  return fc
    .tuple(fc.tuple(...characters), fc.constantFrom('', '/'))
    .map(([parts, slash]) => parts.join('').replace(/\/?(?=\?|$)/, (own) => own || slash));
}

const JUNK = [
  '/',
  '//',
  '/.',
  '/..',
  '/x/..',
  '%2F',
  '%2e',
  '%2E%2E',
  '%25',
  '%00',
  '%0A',
  '%5C',
  '\\',
  ';',
  ';x',
  '.json',
  '?',
  '&',
  '#',
  '%3F',
  '%23',
  '+',
  '%20',
  '%',
];

/** The same, with letters in another case and punctuation put in, which may or may not change what it means. */
export function oddSpellings(url) {
  const change = fc.record({ place: fc.nat(), junk: fc.constantFrom(...JUNK, null), atSlash: fc.boolean() });
  return fc.tuple(sameSpellings(url), fc.array(change, { maxLength: 2 })).map(([spelled, changes]) =>
    changes.reduce((text, { place, junk, atSlash }) => {
      const places = atSlash
        ? [...text.matchAll(/(?<=.)[/?]|$/g)].map(({ index }) => index)
        : Array.from(text, (_, index) => index + 1);
      const at = places[place % places.length];
      return junk ? text.slice(0, at) + junk + text.slice(at) : text.slice(0, at) + text.slice(at).toUpperCase();
    }, spelled),
  );
}

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MalformedQuery, QUERY_LIMITS, calendarDayFrom, parseQuery, periodFrom, rangeFrom } from '#text';

function shown(node) {
  if (node.kind === 'not') return `-${shown(node.part)}`;
  if (node.parts) return `(${node.parts.map(shown).join(node.kind === 'all' ? ' ' : ' OR ')})`;
  if (node.kind === 'phrase') return `${node.field ? `${node.field}:` : ''}"${node.text}"`;
  return Object.values(node)
    .map((value) => JSON.stringify(value))
    .join(' ')
    .replaceAll('"', '');
}

function faultOf(query) {
  try {
    parseQuery(query);
  } catch (error) {
    if (!(error instanceof MalformedQuery)) throw error;
    return [error.fault, error.position];
  }
  return null;
}

describe('the query box', () => {
  it.each([
    ['a b OR c AND d', '(("a" "b") OR ("c" "d"))'],
    ['a or not b', '"a" "or" "not" "b"'],
    ['Ann/Bea -angst "slow burn"', '"Ann/Bea" -"angst" "slow burn"'],
    ['Spider-Man - “far”', '"Spider-Man" "far"'],
    ['TITLE:(a || -b)', '(title:"a" OR -title:"b")'],
    ['Re:Zero _id:5', '"Re:Zero" "_id:5"'],
    ['kudos_count: > 1,000', 'range kudos {from:1001}'],
    ['word_count:[5 TO *]', 'range words {from:5}'],
    ['Restricted:True', 'flag restricted true'],
  ])('reads %s', (query, expected) => {
    expect(parseQuery(query).clauses.map(shown).join(' ')).toBe(expected);
  });

  it.each([
    ['a (b', 'unclosed bracket', 2],
    ['a) b', 'unopened bracket', 1],
    ['OR a', 'nothing before', 0],
    ['a title:', 'nothing after', 2],
    ['a otp:maybe', 'not a flag', 2],
    ['a hits>many', 'not a number', 2],
    ['a b*', 'early wildcard', 2],
    ['ab* '.repeat(6), 'too many wildcards', 20],
    ['a '.repeat(61), 'too many clauses', 120],
    [`${'('.repeat(11)}a${')'.repeat(11)}`, 'too deep', 11],
    ['a'.repeat(1001), 'too long', 1000],
  ])('points into %.20s', (query, fault, position) => {
    expect(faultOf(query)).toEqual([fault, position]);
  });

  it('reads back any tree that is written out', () => {
    const { tree } = fc.letrec((tie) => ({
      tree: fc.oneof(
        { maxDepth: 3 },
        fc.record({
          kind: fc.constant('phrase'),
          field: fc.constantFrom(undefined, 'title'),
          text: fc.stringMatching(/^[a-z][a-zA-Z ():*|-]{0,8}$/),
        }),
        fc.record({ kind: fc.constant('not'), part: tie('group') }),
        tie('group'),
      ),
      group: fc.record({
        kind: fc.constantFrom('all', 'any'),
        parts: fc.array(tie('tree'), { minLength: 2, maxLength: 3 }),
      }),
    }));
    fc.assert(
      fc.property(tree, (node) => {
        expect(parseQuery(`x ${shown(node)}`).clauses[1]).toEqual(node);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it('reads any text within its limits, or points at a place in it', () => {
    const piece = fc.oneof(
      fc.constantFrom(...'( ) " - OR AND NOT || title: otp: words > [ ] TO sort: ab* ? 1'.split(' '), ' ', ' '),
      fc.string({ unit: 'binary', maxLength: 3 }),
    );
    const leaves = (node) => (node.part ? leaves(node.part) : (node.parts?.flatMap(leaves) ?? [node]));
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 120, size: 'max' }), fc.nat(120), (pieces, length) => {
        const query = pieces.slice(0, length).join('');
        const fault = faultOf(query);
        if (fault) return fault[1] >= 0 && fault[1] < query.length;
        const all = parseQuery(query).clauses.flatMap(leaves);
        const patterns = all.filter(({ kind }) => kind === 'pattern');
        return (
          all.length <= QUERY_LIMITS.clauses &&
          patterns.length <= QUERY_LIMITS.wildcards &&
          patterns.every(({ text }) => /^[^*?]{2}/.test(text) && !text.includes('\\'))
        );
      }),
      { seed: 2, numRuns: 5000 },
    );
  });
});

it.each([
  ['100', { from: 100, to: 100 }],
  [' > 10,000', { from: 10_001 }],
  ['<100', { to: 99 }],
  ['500–100', { from: 100, to: 500 }],
  ['１０k', { from: 10_000, to: 10_000 }],
  ['1.5', null],
  ['>1-2', null],
  ['-5', null],
])('reads the range %s', (typed, range) => {
  expect(rangeFrom(typed)).toEqual(range);
});

it.each([
  ['< 7 days', '2024-03-24T10:30', null],
  ['> 8 Weeks ago', null, '2024-02-04T10:30'],
  ['13-1 months', '2023-02-28T10:30', '2024-02-29T10:30'],
  ['2 years ago', '2022-01-01T00:00', '2023-01-01T00:00'],
  ['1 month', '2024-02-01T00:00', '2024-03-01T00:00'],
  ['0 weeks', '2024-03-25T00:00', '2024-04-01T00:00'],
  ['3 hours ago', '2024-03-31T07:00', '2024-03-31T08:00'],
])('reads the period %s, on a Sunday', (typed, from, before) => {
  const period = periodFrom(typed, new Date('2024-03-31T10:30Z'));
  expect([period.from, period.before].map((moment) => moment?.toISOString().slice(0, 16) ?? null)).toEqual([
    from,
    before,
  ]);
});

it('reads a day however it is spelled, unless that could be two days', () => {
  for (const typed of [
    '2024-03-25',
    '2024/3/25',
    '25 March 2024',
    'mar 25th, 2024',
    '25.03.2024',
    '3/25/2024',
    '2024年3月25日',
  ])
    expect(calendarDayFrom(typed)?.from.toISOString(), typed).toBe('2024-03-25T00:00:00.000Z');
  for (const typed of ['3/9/2024', '2023-02-29', '25/3/24', 'soon']) expect(calendarDayFrom(typed), typed).toBeNull();
});

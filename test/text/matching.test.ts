import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Arrangement, NOBODY, PAIR_WEIGHT, fitsOf, swapsIn } from '#archive/challenges';
import { associationLines } from '#archive/tagsets';

const TYPES = 2;
const options = { seed: 9, numRuns: 300 };
const perType = (arbitrary) => fc.array(arbitrary, { minLength: TYPES, maxLength: TYPES });
const wish = fc.record({
  tags: perType(fc.subarray([1, 2, 3, 4])),
  isAny: perType(fc.nat(7).map((roll) => roll === 0)),
});
const wishes = fc.array(wish, { minLength: 1, maxLength: 3 });
const contests = fc.integer({ min: 2, max: 6 }).chain((size) =>
  fc.record({
    people: fc.array(fc.record({ requests: wishes, offers: wishes }), { minLength: size, maxLength: size }),
    needed: perType(fc.constantFrom(0, 1, 2, 'all')),
    prompts: fc.constantFrom(1, 1, 2, 'all'),
    apart: fc.array(fc.tuple(fc.nat(size - 1), fc.nat(size - 1)), { maxLength: 2 }),
  }),
);

/** The rules, word for word. */
function plainFit({ people, needed, prompts, apart }, recipient, giver) {
  if (recipient === giver || apart.some((pair) => pair.includes(recipient) && pair.includes(giver))) return 0;
  const { requests } = people[recipient];
  const pairs = requests.flatMap((request) =>
    people[giver].offers.flatMap((offer) => {
      const overlaps = request.tags.map((tags, type) => tags.filter((tag) => offer.tags[type].includes(tag)).length);
      const passes = (overlap, type) =>
        request.isAny[type] ||
        offer.isAny[type] ||
        overlap === request.tags[type].length ||
        (needed[type] !== 'all' && overlap >= needed[type]);
      return overlaps.every(passes) ? [overlaps.reduce((sum, overlap) => sum + overlap)] : [];
    }),
  );
  const isMatch =
    needed.every((count) => count === 0) || pairs.length >= (prompts === 'all' ? requests.length : prompts);
  return isMatch ? pairs.length * PAIR_WEIGHT + Math.max(...pairs) : 0;
}

function* everyArrangement(fits, size, givers = []) {
  if (givers.length === size) return yield givers;
  yield* everyArrangement(fits, size, [...givers, NOBODY]);
  for (let giver = 0; giver < size; giver++)
    if (fits[givers.length * size + giver] && !givers.includes(giver))
      yield* everyArrangement(fits, size, [...givers, giver]);
}

function worthOf(fits, givers) {
  const chosen = givers.flatMap((giver, recipient) =>
    giver === NOBODY ? [] : fits[recipient * givers.length + giver],
  );
  return { matched: chosen.length, total: chosen.reduce((sum, fit) => sum + fit, 0) };
}

describe('matching', () => {
  it('finds the potential matches that the rules describe', () => {
    fc.assert(
      fc.property(contests, (contest) => {
        const everyone = [...contest.people.keys()];
        expect([...fitsOf(contest)]).toEqual(
          everyone.flatMap((recipient) => everyone.map((giver) => plainFit(contest, recipient, giver))),
        );
      }),
      options,
    );
  });

  it('matches as many as brute force can, as well as it can, and loses nobody in avoiding swaps', () => {
    fc.assert(
      fc.property(contests, (contest) => {
        const [fits, size] = [fitsOf(contest), contest.people.length];
        const best = [...everyArrangement(fits, size)]
          .map((givers) => worthOf(fits, givers))
          .reduce((one, other) => ((other.matched - one.matched || other.total - one.total) > 0 ? other : one));
        const arrangement = new Arrangement(fits, size);
        const first = arrangement.givers;
        expect(worthOf(fits, first)).toEqual(best);

        const givers = arrangement.withFewSwaps();
        expect(worthOf(fits, givers).matched).toBe(best.matched);
        expect(new Set(givers.filter((giver) => giver !== NOBODY)).size).toBe(best.matched);
        expect(givers.every((giver, recipient) => giver === NOBODY || fits[recipient * size + giver] > 0)).toBe(true);
        expect(swapsIn(givers).length).toBeLessThanOrEqual(swapsIn(first).length);
      }),
      options,
    );
  });

  it.each([3, 4, 10, 101])('leaves no swap among %i who all match, even where couples suit each other best', (size) => {
    const fits = Uint16Array.from({ length: size * size }, (_, cell) => {
      const [recipient, giver] = [Math.floor(cell / size), cell % size];
      return recipient === giver ? 0 : PAIR_WEIGHT * ((recipient ^ 1) === giver ? 9 : 1);
    });
    const givers = new Arrangement(fits, size).withFewSwaps();
    expect([swapsIn(givers), givers.includes(NOBODY)]).toEqual([[], false]);
  });

  it('keeps a swap that is the only way to match two people', () => {
    expect(new Arrangement(Uint16Array.of(0, PAIR_WEIGHT, PAIR_WEIGHT, 0), 2).withFewSwaps()).toEqual([1, 0]);
  });
});

it('reads the lines of a tag set alike, however they were saved', () => {
  const name = fc.stringMatching(/^[A-Z][a-z;/&é]{1,6}( "[A-Z][a-z]"x)?$/);
  const rows = fc.array(fc.uniqueArray(name, { minLength: 2, maxLength: 4, selector: (one) => one.toLowerCase() }), {
    maxLength: 4,
  });
  const manner = fc.record({
    between: fc.constantFrom(',', ', ', '\t', '，'),
    end: fc.constantFrom('\n', '\r\n', '\r', '\n\n', ',,\n,,\n'),
    isQuoted: fc.boolean(),
  });
  fc.assert(
    fc.property(rows, manner, (lines, { between, end, isQuoted }) => {
      const typed = lines
        .map((cells) => cells.map((cell) => (isQuoted ? `"${cell.replaceAll('"', '""')}"` : cell)).join(between) + end)
        .join('');
      expect(associationLines(typed).map(({ fandom, names, problem }) => problem ?? [fandom, ...names])).toEqual(lines);
    }),
    options,
  );
});

it('takes neither a heading nor names with semicolons between for a fandom', () => {
  const lines = associationLines('Our nominations\nLittle Women;Jo March\nSteins;Gate,');
  expect(lines.map(({ fandom, problem }) => (problem?.includes('has no comma') ? null : fandom))).toEqual([
    null,
    null,
    'Steins;Gate',
  ]);
});

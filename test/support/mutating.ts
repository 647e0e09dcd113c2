/** Damages a text in a few random ways: cuts, repeats, swaps and pieces from `dictionary`. `dice` is a `Dice`. */
export function mutated(text, dictionary, dice) {
  const stretch = (whole) => {
    const start = dice.below(whole.length + 1);
    return [start, Math.min(whole.length, start + dice.below(dice.pick([2, 8, 60])))];
  };
  const changes = [
    () => '',
    () => dice.pick(dictionary),
    (part) => dice.pick(dictionary) + part,
    (part) => part.repeat(dice.pick([2, 3, 40, 700])),
    (part) => dice.pick(dictionary).repeat(dice.pick([2, 30, 2000])) + part,
    (part) => part.toUpperCase(),
    () => text.slice(...stretch(text)),
    () => String.fromCodePoint(dice.below(dice.pick([0x80, 0x3000, 0x20000]))).toWellFormed(),
  ];
  let result = text;
  for (let left = 1 + dice.below(6); left > 0 && result.length < 200_000; left--) {
    const [start, end] = stretch(result);
    result = result.slice(0, start) + dice.pick(changes)(result.slice(start, end)) + result.slice(end);
  }
  return result.toWellFormed();
}

import { setTimeout } from 'node:timers/promises';

const DEADLINE = 180_000;

/** How long it takes to become true. */
export async function until(isTrue) {
  const start = performance.now();
  while (!(await isTrue())) {
    if (performance.now() - start > DEADLINE) throw new Error(`This never came true: ${isTrue.toString()}`);
    await setTimeout(25);
  }
  return performance.now() - start;
}

/** Sends on a timetable, whether or not earlier requests have been answered, as a crowd does. */
export async function atRate(perSecond, seconds, send) {
  const start = performance.now();
  const replies = [];
  for (let count = 0; count < perSecond * seconds; count++) {
    const early = start + (count * 1000) / perSecond - performance.now();
    if (early > 1) await setTimeout(early);
    replies.push(send(count).catch(() => ({ status: 'no answer', headers: {}, html: '', took: Infinity })));
  }
  return Promise.all(replies);
}

export function percentile(replies, share) {
  const times = replies.map(({ took }) => took).sort((a, b) => a - b);
  return times[Math.ceil(times.length * share) - 1];
}

export function shown(milliseconds) {
  return milliseconds < 1000
    ? `${milliseconds.toPrecision(milliseconds < 100 ? 2 : 3)} ms`
    : `${(milliseconds / 1000).toFixed(1)} s`;
}

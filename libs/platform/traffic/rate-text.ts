import type { Rate } from './traffic-schema.js';

/** As it is written in traffic.yml, such as `60/5m`. */
export function rateText(rate: Rate | 'none' | undefined): string {
  if (!rate || rate === 'none') return 'none';
  const [unit, seconds] = Object.entries({ d: 86_400, h: 3600, m: 60, s: 1 }).find(
    ([, size]) => rate.seconds % size === 0,
  )!;
  return `${rate.requests}/${rate.seconds / seconds}${unit}`;
}

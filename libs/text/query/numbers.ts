/** Both ends are included. */
export interface NumberRange {
  from?: number;
  to?: number;
}

/** `10000`, `10,000`, `10.000`, `10 000` or `10k`. Null for anything else, such as `1.5`. */
export function wholeNumberFrom(typed: string): number | null {
  const text = typed.normalize('NFKC').trim().toLowerCase();
  const thousands = /^(\d{1,9}(?:\.\d{1,3})?) ?k$/.exec(text)?.[1];
  if (thousands) return Math.round(Number(thousands) * 1000);
  const digits = text.replace(/[,_]|[. '](?=\d{3}(?!\d))/g, '');
  return /^\d{1,15}$/.test(digits) ? Number(digits) : null;
}

/** `100`, `>100`, `<100`, `>=100` or `100-500`. */
export function rangeFrom(typed: string): NumberRange | null {
  const [, sign = '', rest = ''] = /^([<>]?=?)(.*)$/s.exec(typed.normalize('NFKC').trim())!;
  const ends = rest.split(/[-–—]| to /i).map(wholeNumberFrom);
  if (ends.length > (sign.replace('=', '') ? 1 : 2) || !ends.every((end) => end !== null)) return null;

  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const step = sign.endsWith('=') ? 0 : 1;
  if (sign.startsWith('>')) return { from: low + step };
  return sign.startsWith('<') ? { to: high - step } : { from: low, to: high };
}

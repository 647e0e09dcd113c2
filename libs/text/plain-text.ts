/** Text for a one-line field: control characters and runs of white space become one space. */
export function singleLine(text: string): string {
  return text
    .toWellFormed()
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}

/** Length as people and MariaDB count it, where `length` counts an emoji twice. */
export function characterCount(text: string): number {
  return text.replace(/[\u{10000}-\u{10ffff}]/gu, '.').length;
}

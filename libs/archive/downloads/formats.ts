import type { Site } from '#platform/config';
import type { Format } from './book.js';

/** In the order of their links. `maxWords` keeps one book from taking all of a small machine's memory. */
export const FORMATS: Record<Format, { type: string; needs?: 'typst' | 'calibre'; maxWords: number }> = {
  azw3: { type: 'application/vnd.amazon.mobi8-ebook', needs: 'calibre', maxWords: 5_000_000 },
  epub: { type: 'application/epub+zip', maxWords: 20_000_000 },
  mobi: { type: 'application/x-mobipocket-ebook', needs: 'calibre', maxWords: 5_000_000 },
  pdf: { type: 'application/pdf', needs: 'typst', maxWords: 2_000_000 },
  html: { type: 'text/html; charset=utf-8', maxWords: 20_000_000 },
};

export function formatsOn({ settings }: Site): Format[] {
  return (Object.keys(FORMATS) as Format[]).filter((format) => {
    const { needs } = FORMATS[format];
    return !needs || settings.downloads[needs];
  });
}

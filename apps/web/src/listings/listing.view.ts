import { type Listing, PAGE_SIZE } from '#archive/works';
import { t } from '#platform/i18n';
import { withParameter, withoutParameters } from '../paths.js';

const NEIGHBOURS = 2;

export interface Pager {
  anchor: string;
  previous: string | null;
  next: string | null;
  pages: { number: number; path: string | null; afterGap: boolean }[];
}

/** `1 - 20 of 1,234 Works by`, or just `7 Works by` when there is one page. */
export function listingHeading({ page, lastPage, total, sifted = 0 }: Omit<Listing, 'works'>, whole: string): string {
  if (lastPage === 1) return whole;
  return t('{first, number} - {last, number} of {whole}', {
    first: (page - 1) * PAGE_SIZE + 1,
    last: Math.min(page * PAGE_SIZE, total - sifted),
    whole,
  });
}

/** The first page, the last, and those around this one. */
export function pagerFor({ page, lastPage }: Pick<Listing, 'page' | 'lastPage'>, url: string, anchor = ''): Pager {
  const pathTo = (number: number): string | null =>
    number === page || number < 1 || number > lastPage ? null : pageAt(url, number);
  const around = Array.from({ length: NEIGHBOURS * 2 + 1 }, (_, index) => page - NEIGHBOURS + index);
  const numbers = lastPage === 1 ? [] : [1, ...around.filter((number) => number > 1 && number < lastPage), lastPage];
  return {
    anchor: anchor && `#${anchor}`,
    previous: pathTo(page - 1),
    next: pathTo(page + 1),
    pages: numbers.map((number, index) => ({
      number,
      path: pathTo(number),
      afterGap: number > (numbers[index - 1] ?? 0) + 1,
    })),
  };
}

/** For a list that is not counted. */
export function earlierLater(page: number, hasMore: boolean, url: string): object {
  const pathTo = (number: number): string => pageAt(url, number);
  return { any: page > 1 || hasMore, previous: page > 1 && pathTo(page - 1), next: hasMore && pathTo(page + 1) };
}

/** The pager's template carries a lifted blocklist on by itself, whatever address it is given. */
function pageAt(url: string, number: number): string {
  return withParameter(withoutParameters(url, 'show_blocked'), 'page', String(number));
}

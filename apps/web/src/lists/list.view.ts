import { t } from '#platform/i18n';
import { singleLine } from '#text';
import { type SectionLinks, sectionLinks } from '../frame/section-links.js';
import { withParameter } from '../paths.js';

/** For the search box of lists/page.hbs, which keeps the list's other parameters. */
export function findForm(action: string, label: string, query: URLSearchParams, kept: string[] = []): object {
  const hidden = kept
    .filter((name) => query.has(name))
    .map((name) => ({ as: 'hidden-field', name, value: query.get(name) }));
  return {
    action,
    controls: [{ as: 'text-field', id: 'query', name: 'query', label, value: wordsToFind(query) }, ...hidden],
  };
}

export function wordsToFind(query: URLSearchParams): string {
  return singleLine(query.get('query') ?? '')
    .slice(0, 200)
    .toWellFormed();
}

/** The pile that `?status=` names, or else the first that has anything in it, with tabs for them all. */
export function pilesView<Pile extends string>(
  path: string,
  query: URLSearchParams,
  labels: Record<Pile, string>,
  counts?: NoInfer<Record<Pile, number>>,
): { pile: Pile; views: SectionLinks } {
  const piles = Object.keys(labels) as Pile[];
  const pile = piles.find((one) => one === query.get('status')) ?? piles.find((one) => counts?.[one]) ?? piles[0]!;
  const links = piles.map((one) => ({
    page: one,
    label: counts ? t('{label} ({count, number})', { label: labels[one], count: counts[one] }) : labels[one],
    path: withParameter(path, 'status', one),
  }));
  return { pile, views: sectionLinks(t('Lists'), links, pile) };
}

import type { Admin } from '#archive/admins';
import type { Stretch } from '#platform/database';
import { t } from '#platform/i18n';
import { folded, singleLine } from '#text';
import type { Option } from '../forms/fields.js';
import { type FormParts, laidOut } from '../forms/laid-out.js';
import type { SectionLinks } from '../frame/section-links.js';
import { type Page, type Visit, pageNumberIn } from '../http/index.js';
import { earlierLater } from '../listings/listing.view.js';
import { type Row, rowsView } from '../lists/rows.view.js';
import { type Texts, consolePage } from './console.view.js';

/** What a list was asked for. */
export function searchIn({ query }: Pick<Visit, 'query'>): [typed: string, page: number] {
  return [singleLine(query.get('q') ?? '').slice(0, 300), pageNumberIn(query)];
}

interface List<Item> extends Omit<Texts, 'names' | 'conflict'> {
  found: Stretch<Item>;
  row: (item: Item) => Row;
  empty: string;
  /** The label of the search box. */
  search?: string;
  /** Menus and boxes beside it. */
  filters?: object[];
  views?: SectionLinks;
  /** Shown above the list. */
  form?: FormParts | false;
  /** Buttons for the rows that are ticked. */
  bulk?: { action: string; buttons: { value: string; label: string }[] };
}

export function listPage<Item>(visit: Visit, under: string, { found, row, form, ...list }: List<Item>): Page {
  const [typed, pageNumber] = searchIn(visit);
  const url = visit.method === 'GET' ? visit.url : under;
  const view = {
    ...list,
    rows: rowsView(found.items.map((item) => row(item))),
    empty: typed ? t('Nothing matches that.') : list.empty,
    searchForm: (list.search ?? list.filters) && {
      action: url.split('?')[0],
      controls: [
        ...(list.search
          ? [{ as: 'text-field', id: 'q', name: 'q', type: 'search', label: list.search, value: typed }]
          : []),
        ...(list.filters ?? []),
      ],
    },
    form: form && laidOut(form),
    more: earlierLater(pageNumber, found.hasMore, url),
  };
  return consolePage(visit.viewer as Admin, under, 'lists/page', view, form ? form.form.status : 200);
}

/** A short list that is already in memory. */
export function matching<Item>(visit: Visit, all: Item[], textOf: (item: Item) => string): Stretch<Item> {
  const typed = folded(searchIn(visit)[0]);
  return { items: all.filter((item) => folded(textOf(item)).includes(typed)), hasMore: false };
}

/** A menu for `filters`. */
export function filterMenu({ query }: Visit, name: string, label: string, options: Option[]): object {
  return { as: 'select-field', id: name, name, label, options, value: query.get(name) ?? '' };
}

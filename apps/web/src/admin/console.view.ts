import { type Admin, type Permission, may } from '#archive/admins';
import type { Stretch } from '#platform/database';
import { t } from '#platform/i18n';
import type { SafeHtml } from '#platform/templates';
import { folded, singleLine } from '#text';
import type { Option } from '../forms/fields.js';
import { type FormParts, laidOut } from '../forms/laid-out.js';
import { type SectionLinks, sectionLinks } from '../frame/section-links.js';
import { type Page, type Visit, page, pageNumberIn } from '../http/index.js';
import { earlierLater } from '../listings/listing.view.js';

type Label = () => string;

/** Each section's pages, with what it takes to open them. */
const SECTIONS: [Label, [path: string, needs: Permission, Label][]][] = [
  [
    () => t('Console'),
    [
      ['/admin', 'use the console', () => t('Overview')],
      ['/admin/totp', 'use the console', () => t('Two-step login')],
      ['/admin/roles', 'use the console', () => t('Roles')],
      ['/admin/admins', 'manage admins', () => t('Admins')],
      ['/admin/activities', 'read the activity log', () => t('Activity log')],
    ],
  ],
  [
    () => t('Cases'),
    [
      ['/admin/cases', 'open cases', () => t('Cases')],
      ['/admin/seals', 'open sealed copies', () => t('Under seal')],
    ],
  ],
  [
    () => t('Moderation'),
    [
      ['/admin/look_up', 'use the console', () => t('Look up')],
      ['/admin/spam/comments', 'mark spam', () => t('Held comments')],
      ['/admin/spam/waves', 'mark spam', () => t('Spam waves')],
      ['/admin/spam/works', 'mark works as spam', () => t('Suspect works')],
      ['/admin/hidden_works', 'hide works and series', () => t('Hidden works')],
      ['/admin/blocked_emails', 'keep the email blocklist', () => t('Email blocklist')],
    ],
  ],
  [
    () => t('Members'),
    [
      ['/admin/users', 'find and troubleshoot members', () => t('Accounts')],
      ['/admin/wranglers', 'appoint wranglers', () => t('Wranglers')],
      ['/admin/invitations', 'look up invitations', () => t('Invitations')],
      ['/admin/invitation_queue', 'prune the invitation queue', () => t('Queue')],
      ['/admin/invitation_requests', 'send invitations', () => t('Requests')],
    ],
  ],
  [
    () => t('Content'),
    [
      ['/admin/news', 'draft news', () => t('News')],
      ['/admin/pages', 'use the console', () => t('Pages')],
      ['/admin/faq', 'translate the FAQ', () => t('FAQ')],
      ['/admin/banners', 'edit banners', () => t('Banners')],
      ['/admin/notices', 'edit known issues and support notices', () => t('Support notices')],
      ['/admin/news_comments', 'approve, freeze or hide comments on news', () => t('Comments on news')],
    ],
  ],
  [
    () => t('Site'),
    [
      ['/admin/settings', 'use the console', () => t('Settings')],
      ['/admin/look', 'change site settings', () => t('Name and look')],
      ['/admin/languages', 'see languages', () => t('Languages')],
      ['/admin/locales', 'add languages and locales', () => t('Locales')],
      ['/admin/skins', 'approve work skins', () => t('Offered skins')],
      ['/admin/public_skins', 'approve work skins', () => t('Public skins')],
      ['/admin/api_keys', 'manage API keys', () => t('API keys')],
    ],
  ],
  [
    () => t('Systems'),
    [
      ['/admin/systems', 'run the systems', () => t('Servers')],
      ['/admin/systems/traffic', 'run the systems', () => t('Traffic')],
      ['/admin/systems/jobs', 'run the systems', () => t('Jobs and mail')],
      ['/admin/systems/switches', 'run the systems', () => t('Switches')],
      ['/admin/systems/reindex', 'reindex a work or tag', () => t('Reindex')],
    ],
  ],
  [() => t('Wrangling'), [['/tag_wranglings/queue', 'see wrangling', () => t('Wrangling')]]],
];

/** The pages that this admin may open. */
export function consoleLinks(admin: Admin, currentPath: string): SectionLinks {
  const sections = SECTIONS.map(([label, pages]) => ({
    label: label(),
    isCurrent: pages.some(([path]) => path === currentPath),
    links: pages
      .filter(([, needs]) => may(admin, needs))
      .map(([path, , name]) => ({ page: path, path, label: name() })),
  })).filter(({ links }) => links.length > 0);
  const current = sections.find(({ isCurrent }) => isCurrent);
  const tops = sections.map(({ label, links }) => ({ page: label, label, path: links[0]!.path }));
  return {
    ...sectionLinks(t('The admin console'), tops, current?.label),
    within: current && current.links.length > 1 ? sectionLinks(current.label, current.links, currentPath) : undefined,
  };
}

/** `under` is the page of the menu that this one belongs to. */
export function consolePage(
  admin: Admin,
  under: string,
  template: string,
  view: { title: string; [value: string]: unknown },
  status = 200,
): Page {
  return page(
    template,
    { mainClass: 'admin-console', dashboard: consoleLinks(admin, under), loadsNothingRemote: true, ...view },
    status,
  );
}

interface Texts {
  title: string;
  /** What it will be done to. */
  names?: string[];
  intro?: (string | false | null | undefined)[];
  links?: Link[];
  conflict?: object;
}

/** A page that is one form. It also serves to ask before something destructive. */
export function formPage(
  admin: Admin,
  under: string,
  { title, names, intro, links, conflict, ...form }: Texts & FormParts,
): Page {
  const view = { title, names, intro, links, conflict, form: laidOut(form) };
  return consolePage(admin, under, 'forms/page', view, conflict ? 409 : form.form.status);
}

/** Says what a button will affect, and asks. */
export function askFirst(
  admin: Admin,
  under: string,
  asking: Texts & Pick<FormParts, 'action' | 'method' | 'button' | 'cancelPath'>,
): Page {
  return formPage(admin, under, {
    ...asking,
    form: { view: { fields: {}, problems: [] }, status: 200 },
    controls: {},
    isDangerous: true,
  });
}

export interface Link {
  label: string;
  path: string;
}

/** For partials/button-form.hbs. */
export interface Button {
  label: string;
  action: string;
  method?: 'put' | 'delete';
  field?: string;
  value?: string | number;
}

/** One entry of lists/rows.hbs. */
export interface Row {
  title: string;
  path?: string | false | null;
  marks?: (string | false | null | undefined)[];
  hint?: (string | false | null | undefined)[];
  text?: string | null;
  html?: SafeHtml | null;
  links?: (Link | false)[];
  buttons?: (Button | false)[];
  /** It belongs to the row above. */
  isPart?: boolean;
  /** Its value, for a list from which several are chosen. */
  tick?: number;
}

export function rowsView(rows: Row[]): object[] {
  return rows.map((row) => ({
    ...row,
    marks: row.marks?.filter(Boolean),
    hint: row.hint?.filter(Boolean).join(' · '),
    links: row.links?.filter(Boolean),
    buttons: row.buttons?.flatMap((button) =>
      button ? [{ ...button, kind: 'small', returns: true, about: row.title }] : [],
    ),
  }));
}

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

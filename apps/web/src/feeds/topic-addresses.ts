import type { Topic } from '#archive/feeds';
import { languageCode } from '#platform/i18n';
import { singleLine } from '#text';
import { withQuery } from '../paths.js';
import { type Criteria, criteriaForm, queryOf } from '../search/criteria.form.js';

const ENDING = /\/feed\.atom\/?$/;

/** The public feed at a path and query, or null if it is none. The routes and the hub both go by this. */
export function topicAt({ pathname, searchParams }: URL): Topic | null {
  const [area, name, part, pseud, ...rest] = ENDING.test(pathname) ? segmentsOf(pathname.replace(ENDING, '')) : [];
  if (area === 'users' && name && rest.length === 0 && (part === undefined || (part === 'pseuds' && pseud)))
    return { kind: 'creator', username: name, pseud };
  if (part !== undefined) return null;
  if (area === 'news' && name === undefined) return newsTopic(searchParams);
  if (area === 'works' && name === 'search') return searchTopic(searchParams);
  if (area === 'collections' && name) return { kind: 'collection', name };
  const kind = area === 'tags' ? 'tag' : area === 'works' ? 'work' : area === 'series' ? 'series' : null;
  return kind && /^\d{1,15}$/.test(name ?? '') ? { kind, id: Number(name) } : null;
}

/** A feed has an order of its own, and knows nothing of what one member has read. */
export function searchFeedPath(criteria: Partial<Criteria>): string {
  return withQuery('/works/search/feed.atom', feedQueryOf(criteria));
}

function feedQueryOf(criteria: Partial<Criteria>): URLSearchParams {
  return queryOf({ ...criteria, sortColumn: '', sortDirection: '', reading: '' }, new Map());
}

function searchTopic(sent: URLSearchParams): Topic {
  const query = feedQueryOf(criteriaForm.read(sent).values);
  return { kind: 'search', query: query.toString(), criteria: criteriaForm.read(query).values };
}

function newsTopic(sent: URLSearchParams): Topic {
  const [tag, language] = [
    singleLine(sent.get('tag') ?? '').slice(0, 200),
    languageCode(sent.get('language_id') ?? ''),
  ];
  const query = new URLSearchParams({ ...(tag && { tag }), ...(language && { language_id: language }) });
  return { kind: 'news', query: query.toString(), criteria: { tag, language } };
}

function segmentsOf(path: string): string[] {
  try {
    return path.split('/').slice(1).map(decodeURIComponent);
  } catch {
    return [];
  }
}

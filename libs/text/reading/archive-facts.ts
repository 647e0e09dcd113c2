import { type Element, attributeOf, findAll, textOf } from '../html/tree.js';
import { type ArchivedDetails, type Manuscript, TAG_FIELDS } from '../manuscript/manuscript.js';
import { singleLine } from '../plain-text.js';

/** Reads the lists in the preface of an archive's download. Ours name each part in `data-field`, as their wording varies. */

export type ArchivedWork = Manuscript & Required<Pick<Manuscript, 'archived' | 'series'>>;

const FIELD_OF_LABEL: [RegExp, string][] = [
  [/^rating/i, 'rating'],
  [/^(?:archive )?warning/i, 'warning'],
  [/^categor/i, 'category'],
  [/^fandom/i, 'fandom'],
  [/^relationship/i, 'relationship'],
  [/^character/i, 'character'],
  [/^additional tag/i, 'freeform'],
  [/^language/i, 'language'],
  [/^series/i, 'series'],
  [/^collection/i, 'collections'],
  [/^stats/i, 'stats'],
];

export function lineOf(node: Element): string {
  return singleLine(textOf(node));
}

export function blankDetails(): ArchivedDetails {
  return {
    url: '',
    tags: { rating: [], warning: [], category: [], fandom: [], relationship: [], character: [], freeform: [] },
    notes: '',
    endNotes: '',
    publishedOn: '',
    updatedOn: '',
    chapterCount: '',
    restricted: false,
    creators: [],
    collections: [],
    recipients: [],
    citations: [],
    skin: '',
  };
}

export function readFacts(list: Element, work: ArchivedWork): void {
  work.archived.restricted ||= attributeOf(list, 'data-restricted') === 'true';
  work.archived.skin ||= attributeOf(list, 'data-skin') ?? '';
  let field: string | undefined;
  for (const node of list.children) {
    if (typeof node === 'string') continue;
    if (node.name === 'dt')
      field = attributeOf(node, 'data-field') ?? FIELD_OF_LABEL.find(([label]) => label.test(lineOf(node)))?.[1];
    else readFact(field, node, work);
  }
}

function readFact(field: string | undefined, value: Element, work: ArchivedWork): void {
  const links = findAll(value.children, 'a').map(lineOf);
  const names = links.length > 0 ? links : lineOf(value).split(', ');
  const tagField = TAG_FIELDS.find((name) => name === field);
  if (tagField) work.archived.tags[tagField].push(...names);
  if (field === 'collections') work.archived.collections.push(...names);
  if (field === 'language') work.language = attributeOf(value, 'lang') ?? lineOf(value);
  if (field === 'series') work.series.push(...seriesIn(value));
  if (field === 'stats') {
    const [publishedOn = '', updatedOn = ''] = lineOf(value).match(/\d{4}-\d\d-\d\d/g) ?? [];
    const chapterCount = /[\d,]+\/(?:[\d,]+|\?)/.exec(lineOf(value))?.[0].replaceAll(',', '') ?? '';
    Object.assign(work.archived, { publishedOn, updatedOn, chapterCount });
  }
}

/** `Part 2 of <a>Title</a>`, once for each series. */
function seriesIn(value: Element): ArchivedWork['series'] {
  let rest = lineOf(value);
  return findAll(value.children, 'a').map((link) => {
    const title = lineOf(link);
    const number = /\d[\d,]*/.exec(rest);
    rest = rest.slice(rest.indexOf(title, number ? number.index + number[0].length : 0) + title.length);
    return { title, part: Number(attributeOf(link, 'data-part') ?? number?.[0].replaceAll(',', '') ?? 1) };
  });
}

/** Gifts, and the works that this one cites. Those that cite it are for their own creators to add. */
export function readAssociations(list: Element, { archived }: ArchivedWork): void {
  for (const item of findAll(list.children, 'li')) {
    const line = lineOf(item);
    const kind = attributeOf(item, 'data-field') ?? /^(?:For|Inspired by|A translation of)\b/.exec(line)?.[0];
    const [link] = findAll(item.children, 'a');
    if (kind === 'gift' || kind === 'For') {
      archived.recipients.push(attributeOf(item, 'data-name') ?? line.replace(/^For |\.$/g, ''));
    } else if (link && /^(?:inspiration|original|Inspired by|A translation of)$/.test(kind ?? '')) {
      const title = lineOf(link);
      archived.citations.push({
        url: attributeOf(link, 'href') ?? '',
        title,
        author:
          attributeOf(item, 'data-name') ??
          line.slice(line.indexOf(title, kind!.length) + title.length).replace(/^ ?by /, ''),
        language: attributeOf(item, 'data-language') ?? '',
        translation: kind === 'original' || kind === 'A translation of',
      });
    }
  }
}

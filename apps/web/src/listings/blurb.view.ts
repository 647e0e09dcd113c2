import { type TagRef, type TagType, WARNINGS_WITHHELD, displayName } from '#archive/tags';
import { type WorkFacts, bylineOf, isComplete } from '#archive/works';
import { t } from '#platform/i18n';
import { type SafeHtml, safe } from '#platform/templates';
import { withoutImages } from '#text';
import { blurbDate } from '../frame/dates.js';
import { paths } from '../paths.js';
import { type BylineView, type TagLink, bylineView, revealLabel, tagLinks } from '../works/work-parts.view.js';

/** Skins and userscripts style and read the four symbols by these classes. */
const SYMBOL_CLASSES: Record<string, string> = {
  'Not Rated': 'rating-notrated',
  'General Audiences': 'rating-general-audience',
  'Teen And Up Audiences': 'rating-teen',
  Mature: 'rating-mature',
  Explicit: 'rating-explicit',
  'No Archive Warnings Apply': 'warning-no',
  [WARNINGS_WITHHELD]: 'warning-choosenotto',
  Gen: 'category-gen',
  'F/F': 'category-femslash',
  'F/M': 'category-het',
  'M/M': 'category-slash',
  Multi: 'category-multi',
  Other: 'category-other',
};

const LISTED_TYPES = ['warning', 'relationship', 'character', 'freeform'] as const;

interface BlurbSymbol {
  classes: string;
  label: string;
}

export interface BlurbView {
  id: number;
  creatorIds: number[];
  title: string;
  path: string;
  byline: BylineView;
  restricted: boolean;
  draft: boolean;
  fandoms: TagLink[];
  date: string;
  symbols: BlurbSymbol[];
  hidden: boolean;
  unrevealed: boolean;
  tagGroups: object[];
  summary: SafeHtml | null;
}

export function blurbView(work: WorkFacts, concealed: TagType[]): BlurbView {
  const byline = bylineOf(work);
  return {
    id: work.id,
    creatorIds: [...new Set(byline.creators.map((creator) => creator.userId))],
    title: work.title,
    path: paths.work(work),
    byline: bylineView(byline),
    restricted: work.restricted,
    draft: work.draft,
    fandoms: tagLinks(work.tags, 'fandom'),
    date: blurbDate(work.revisedAt),
    symbols: symbolsOf(work),
    hidden: work.hidden,
    unrevealed: work.unrevealed,
    tagGroups: listedTags(work.tags, concealed),
    summary: safe(withoutImages(work.summary)),
  };
}

/** For listings/tag-items.hbs. */
export function listedTags(tags: TagRef[], concealed: TagType[]): object[] {
  const groups = LISTED_TYPES.map((type) => ({
    group: `${type}s`,
    tags: tagLinks(tags, type),
    reveal: revealLabel(type, concealed),
  }));
  return groups.filter((group) => group.tags.length > 0);
}

function symbolsOf(work: WorkFacts): BlurbSymbol[] {
  const ofType = (type: string): TagRef[] => work.tags.filter((tag) => tag.type === type);
  const classesOf = (tags: TagRef[]): (string | undefined)[] => tags.map((tag) => SYMBOL_CLASSES[tag.name]);
  const label = (tags: TagRef[]): string => tags.map(displayName).join(', ');
  const [ratings, warnings, categories] = [ofType('rating'), ofType('warning'), ofType('category')];

  const warningClass = classesOf(warnings).includes(undefined)
    ? 'warning-yes'
    : classesOf(warnings).includes('warning-choosenotto')
      ? 'warning-choosenotto'
      : 'warning-no';
  const categoryClass = categories.length > 1 ? 'category-multi' : (classesOf(categories)[0] ?? 'category-none');
  return [
    { classes: `${classesOf(ratings)[0]} rating`, label: label(ratings) },
    { classes: `${warningClass} warnings`, label: label(warnings) },
    { classes: `${categoryClass} category`, label: label(categories) || t('No category') },
    isComplete(work)
      ? { classes: 'complete-yes iswip', label: t('Complete Work') }
      : { classes: 'complete-no iswip', label: t('Work in Progress') },
  ];
}

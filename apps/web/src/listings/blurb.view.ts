import { type TagRef, type TagType, WARNINGS_WITHHELD, tagLabel } from '#archive/tags';
import { type Viewer, asMember } from '#archive/users';
import { type BlurbFacts, type Byline, bylineOf, historyKeeper, isComplete, type ListedWork } from '#archive/works';
import { blurbDate, t } from '#platform/i18n';
import { type SafeHtml, safe } from '#platform/templates';
import { withoutImages } from '#text';
import { paths } from '../paths.js';
import { resumePath, statusLabel } from '../works/reading.view.js';
import {
  type BylineView,
  type TagLink,
  bylineView,
  longListOf,
  revealLabel,
  tagLinks,
} from '../works/work-parts.view.js';

/** Skins and userscripts style and read the four symbols by these classes. */
export const SYMBOL_CLASSES: Record<string, string> = {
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
  classes: string;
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
  longList: number | null;
  summary: SafeHtml | null;
}

export function blurbView(work: BlurbFacts, concealed: TagType[]): BlurbView {
  const byline = bylineOf(work);
  return {
    classes: classesOf('work', work, byline),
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
    ...listedTags(work.tags, concealed),
    summary: safe(withoutImages(work.summary)),
  };
}

/** For listings/tag-items.hbs. */
export function listedTags(tags: TagRef[], concealed: TagType[]): Pick<BlurbView, 'tagGroups' | 'longList'> {
  const groups = LISTED_TYPES.map((type) => ({
    group: `${type}s`,
    tags: tagLinks(tags, type),
    reveal: revealLabel(type, concealed),
  }));
  const count = groups.reduce((sum, group) => sum + (group.reveal ? 0 : group.tags.length), 0);
  return { tagGroups: groups.filter((group) => group.tags.length > 0), longList: longListOf(count) };
}

/** Skins hide a work, or all of one creator's, by these. */
export function classesOf(kind: 'work' | 'series', { id }: { id: number }, { creators }: Byline): string {
  return [`${kind}-${id}`, ...new Set(creators.map(({ userId }) => `user-${userId}`))].join(' ');
}

/** What only this viewer sees under a blurb. */
export function ownView(viewer: Viewer, work: ListedWork): object | null {
  const [member, { reading }] = [asMember(viewer), work];
  if (!member || work.viewerIsCreator) return null;
  const status = reading?.status ? statusLabel(reading.status) : reading?.visits && t('Opened');
  return {
    marks: [status, reading?.toRead && t('For later'), reading?.since === 'chapter added' && t('New chapter')].filter(
      Boolean,
    ),
    resumePath: resumePath(work, reading),
    later: historyKeeper(member) && {
      action: paths.reading(work, 'mark_for_later'),
      method: reading?.toRead ? 'delete' : 'patch',
      label: reading?.toRead ? t('Unmark') : t('Read later'),
    },
    blockPath: paths.userPage(member, 'blocklist'),
  };
}

function symbolsOf(work: BlurbFacts): BlurbSymbol[] {
  const ofType = (type: string): TagRef[] => work.tags.filter((tag) => tag.type === type);
  const stylesOf = (tags: TagRef[]): (string | undefined)[] => tags.map((tag) => SYMBOL_CLASSES[tag.name]);
  const label = (tags: TagRef[]): string => tags.map(tagLabel).join(', ');
  const [ratings, warnings, categories] = [ofType('rating'), ofType('warning'), ofType('category')];

  const warningClass = stylesOf(warnings).includes(undefined)
    ? 'warning-yes'
    : stylesOf(warnings).includes('warning-choosenotto')
      ? 'warning-choosenotto'
      : 'warning-no';
  const categoryClass = categories.length > 1 ? 'category-multi' : (stylesOf(categories)[0] ?? 'category-none');
  return [
    { classes: `${stylesOf(ratings)[0]} rating`, label: label(ratings) },
    { classes: `${warningClass} warnings`, label: label(warnings) },
    { classes: `${categoryClass} category`, label: label(categories) || t('No category') },
    isComplete(work)
      ? { classes: 'complete-yes iswip', label: t('Complete Work') }
      : { classes: 'complete-no iswip', label: t('Work in Progress') },
  ];
}

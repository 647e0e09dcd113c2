import { READING_FILTERS, SORTS } from '#archive/search';
import { tagLabel, namesIn } from '#archive/tags';
import { languageCode, languageName, t } from '#platform/i18n';
import { withQuery } from '../paths.js';
import { type Criteria, type CriteriaForm, type TagsById, queryOf } from './criteria.form.js';
import { YES_OR_NO_LABELS, yesOrNoFrom } from './criteria.view.js';

/** Each chip's link holds all the others, so past this many they would outweigh the page. */
const MAX_CHIPS = 60;

interface Chip {
  label?: string;
  text: string;
  isExclusion?: boolean;
  /** What the criteria become when it is removed. */
  removal: Partial<Criteria>;
}

export interface ChipsView {
  chips: (Chip & { path: string })[];
  more: number;
  clearPath: string;
}

/** The criteria in force, each as a link to the same page without it. */
export function chipsView(form: CriteriaForm, tags: TagsById, path: string): ChipsView | null {
  const all = Object.entries(form.view.fields).flatMap(([key, { label }]) =>
    chipsFor(key as keyof Criteria, label, form.values, tags),
  );
  if (all.length === 0) return null;
  const chips = all
    .slice(0, MAX_CHIPS)
    .map((chip) => ({ ...chip, path: withQuery(path, queryOf({ ...form.values, ...chip.removal }, tags)) }));
  return { chips, more: all.length - chips.length, clearPath: path };
}

function chipsFor(key: keyof Criteria, label: string, criteria: Criteria, tags: TagsById): Chip[] {
  const value = criteria[key];
  const isExclusion = key.startsWith('excluded');
  const oneEach = (
    list: string[],
    describe: (item: string) => string,
    join: (rest: string[]) => unknown = (rest) => rest,
  ): Chip[] =>
    list.map((item, place) => ({
      text: describe(item),
      isExclusion,
      // Worked out only for the chips that are shown.
      get removal() {
        return { [key]: join(list.toSpliced(place, 1)) };
      },
    }));

  if (typeof value === 'boolean') return value ? [{ text: label, removal: { [key]: false } }] : [];
  if (key === 'languages') return oneEach(criteria[key], (typed) => languageName(languageCode(typed) ?? typed));
  if (key === 'collectionIds') return oneEach(criteria[key], (id) => t('Collection {id}', { id }));
  if (Array.isArray(value))
    return oneEach(value, (id) => tagLabel(tags.get(Number(id)) ?? { name: t('Unknown tag {id}', { id }) }));
  if (key.endsWith('Names'))
    return oneEach(
      namesIn(value),
      (name) => name,
      (rest) => rest.join(', '),
    );
  if (!value.trim() || key === 'sortDirection') return [];

  const removal = { [key]: '' };
  if (key === 'sortColumn')
    return Object.hasOwn(SORTS, value.trim().toLowerCase()) ? [] : [{ label, text: value, removal }];
  if (key === 'reading' && Object.hasOwn(READING_FILTERS, value))
    return [{ text: READING_FILTERS[value as 'all'].label(), removal }];
  if ((key === 'complete' || key === 'crossover') && yesOrNoFrom(value))
    return [{ text: YES_OR_NO_LABELS[key]()[yesOrNoFrom(value)], removal }];
  return [{ label, text: value, removal }];
}

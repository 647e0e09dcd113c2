import { READING_FILTERS, SORTS } from '#archive/search';
import type { Viewer } from '#archive/users';
import { historyKeeper } from '#archive/works';
import { languageCode, languageName, languages, t } from '#platform/i18n';
import { type Option, optionsFrom } from '../forms/fields.js';
import type { CriteriaForm } from './criteria.form.js';

export const YES_OR_NO_LABELS = {
  complete: () => ({ T: t('Complete only'), F: t('In progress only'), '': t('All works') }),
  crossover: () => ({ T: t('Only crossovers'), F: t('No crossovers'), '': t('Include crossovers') }),
};

/** Such as `true` for `T`. Anything that is neither gives a blank. */
export function yesOrNoFrom(typed: string): 'T' | 'F' | '' {
  return /^\s*[t1]/i.test(typed) ? 'T' : /^\s*[f0]/i.test(typed) ? 'F' : '';
}

export function directionOptions(): Option[] {
  return [
    { value: '', label: t('Usual') },
    { value: 'desc', label: t('Descending') },
    { value: 'asc', label: t('Ascending') },
  ];
}

/** What the search page and the filters both need. A listing has no best match. */
export function criteriaView(viewer: Viewer, form: CriteriaForm, place: 'search' | 'listing'): object {
  const { complete, crossover, sortColumn, sortDirection } = form.values;
  const sorts = optionsFrom(SORTS).filter(({ value }) => place === 'search' || value !== '_score');
  const sort =
    sorts.find(({ value }) => value === sortColumn.trim().toLowerCase())?.value ??
    (place === 'search' ? '_score' : 'revised_at');
  const { ticked, options } = languageMenu(form.values.languages);
  const menu = (labels: Record<string, string>): Option[] =>
    ['', 'T', 'F'].map((value) => ({ value, label: labels[value]! }));
  const shown = {
    complete: yesOrNoFrom(complete),
    crossover: yesOrNoFrom(crossover),
    sortColumn: sort,
    sortDirection: sortDirection.toLowerCase(),
  };
  return {
    ...form.changing({ ...shown, languages: [] }).view,
    tickedLanguages: ticked,
    options: {
      sorts,
      directions: directionOptions(),
      complete: menu(YES_OR_NO_LABELS.complete()),
      crossover: menu(YES_OR_NO_LABELS.crossover()),
      languages: options,
      reading: historyKeeper(viewer) && optionsFrom(READING_FILTERS, t('Show all')),
    },
  };
}

/** The languages that are chosen, and a menu of the rest. */
export function languageMenu(typed: string[]): Record<'ticked' | 'options', Option[]> {
  const codes = [...new Set(typed.flatMap((name) => languageCode(name) ?? []))];
  const others = languages.filter(({ code }) => !codes.includes(code));
  return {
    ticked: codes.map((code) => ({ value: code, label: languageName(code) })),
    options: [
      { value: '', label: codes.length > 0 ? t('Add another…') : t('Any') },
      ...others.map(({ code, name }) => ({ value: code, label: name })),
    ],
  };
}

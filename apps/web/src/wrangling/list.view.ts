import type { Suggestion } from '#archive/search';
import { NO_FANDOM, isOpenType, typeLabel } from '#archive/tags';
import type { Viewer } from '#archive/users';
import { type BinRow, isUndecided } from '#archive/wrangling';
import { dayText, t } from '#platform/i18n';
import { paths } from '../paths.js';
import type { ListForm } from './list.form.js';
import { stateLabel, typeOptions } from './wrangling.view.js';

const SNOOZE_DAYS = [7, 1, 30, 365];

interface QuickAction {
  value: string;
  label: string;
  /** The key that presses it. */
  key?: string;
}

/** A list of tags with the form that acts on them. `lookalikes` are in the order of the rows. */
export function listView(viewer: Viewer, rows: BinRow[], form: ListForm, lookalikes: Suggestion[][] | null): object {
  return {
    ...form.view,
    rows: rows.map((tag, place) => ({
      id: tag.id,
      name: tag.name,
      ticked: form.values.tags.includes(String(tag.id)),
      editPath: paths.editTag(tag),
      worksPath: tag.canonical ? paths.tagWorks(tag) : paths.tag(tag),
      type: typeLabel(tag.type),
      kind: isOpenType(tag.type) ? tag.type : 'tag',
      state: stateLabel(tag),
      uses: tag.uses,
      parents: tag.parents,
      created: dayText(tag.createdAt),
      ...quickActionsFor(tag, lookalikes?.[place] ?? []),
    })),
    options: {
      types: [{ value: '', label: '' }, ...typeOptions(viewer)],
      days: SNOOZE_DAYS.map((days) => ({
        value: String(days),
        label: t('{days, plural, one {# day} other {# days}}', { days }),
      })),
    },
  };
}

function quickActionsFor(
  tag: BinRow,
  lookalikes: Suggestion[],
): { confirm: QuickAction | false; suggestions: QuickAction[] } {
  const homes = [
    ...tag.usedWith.map(({ name, works }) => ({ name, label: t('Add to {name} ({works, number})', { name, works }) })),
    ...(tag.type === 'freeform' && !tag.parents && !tag.usedWith.some(({ name }) => name === NO_FANDOM)
      ? [{ name: NO_FANDOM, label: t('Add to {name}', { name: NO_FANDOM }) }]
      : []),
  ];
  const suggestions = [
    ...homes.map(({ name, label }) => ({ value: `add ${tag.id} ${name}`, label })),
    ...(isUndecided(tag) ? lookalikes : []).map(({ name }) => ({
      value: `synonym ${tag.id} ${name}`,
      label: t('Synonym of {name}', { name }),
      merges: true,
    })),
  ];
  return {
    confirm: isUndecided(tag) && {
      value: `canonical ${tag.id}`,
      label: tag.provisional ? t('Keep canonical') : t('Canonical'),
    },
    suggestions: suggestions.map((suggestion, place) => ({ ...suggestion, key: String(place + 1) })),
  };
}

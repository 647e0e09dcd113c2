import { t } from '#platform/i18n';
import { choices, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';

export const listForm = new FormDefinition({
  tags: choices('tags[]', () => t('Tags')),
  synonymOf: text('synonym_of', () => t('Make a synonym of')),
  parents: text('parents', () => t('Fandoms, media or characters')),
  type: text('type', () => t('Change type to')),
  days: text('days', () => t('Snooze for')),
  back: text('back'),
});
export type ListForm = FormOf<typeof listForm>;

/**
 * A row's own button sends `quick=add 12 Some Fandom`, which stands for that row ticked and that name typed. The Enter
 * key sends no verb, and means whichever field is filled in.
 */
export function readListForm(fields: URLSearchParams): { verb: string; form: ListForm } {
  const form = listForm.read(fields);
  const [, verb, id, name = ''] = /^(\w+) (\d+) ?(.*)$/s.exec(fields.get('quick') ?? '') ?? [];
  if (verb && id)
    return {
      verb,
      form: form.changing({
        tags: [id],
        synonymOf: '',
        parents: '',
        [verb === 'synonym' ? 'synonymOf' : 'parents']: name,
      }),
    };
  return { verb: fields.get('do') || (form.values.synonymOf.trim() ? 'synonym' : 'add'), form };
}

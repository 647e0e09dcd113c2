import { t } from '#platform/i18n';
import { checkbox, text } from '../forms/fields.js';
import { FormDefinition } from '../forms/form.js';

export const saveForm = new FormDefinition({
  name: text('saved_search[name]', () => t('Name')),
  isMailed: checkbox('saved_search[mailed]', () => t('Email me its new works daily')),
  tag: text('saved_search[tag]'),
  query: text('saved_search[query]'),
});

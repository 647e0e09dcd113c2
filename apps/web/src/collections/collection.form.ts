import type { CollectionCard, CollectionProfile } from '#archive/collections';
import type { TagRef } from '#archive/tags';
import { listFrom } from '#platform/database';
import { t } from '#platform/i18n';
import { asTyped } from '#text';
import { checkbox, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';

export const ICON_FIELD = 'collection[icon]';
const PREFERENCE = 'collection[collection_preference_attributes]';
const PROFILE = 'collection[collection_profile_attributes]';

export const collectionForm = new FormDefinition({
  title: text('collection[title]', () => t('Title')),
  name: text('collection[name]', () => t('Name')),
  parent: text('collection[parent_name]', () => t('Parent collection')),
  pseudId: text('owner_pseuds[]', () => t('Own it as')),
  description: text('collection[description]', () => t('Description')),
  tags: text('collection[tag_string]', () => t('Tags')),
  multifandom: checkbox('collection[multifandom]', () => t('Multifandom')),
  challenge: text('challenge_type', () => t('Challenge')),
  moderated: checkbox(`${PREFERENCE}[moderated]`, () => t('Moderated')),
  closed: checkbox(`${PREFERENCE}[closed]`, () => t('Closed')),
  unrevealed: checkbox(`${PREFERENCE}[unrevealed]`, () => t('Unrevealed')),
  anonymous: checkbox(`${PREFERENCE}[anonymous]`, () => t('Anonymous')),
  showsRandom: checkbox(`${PREFERENCE}[show_random]`, () =>
    t('Show random works on its home page, and not the latest'),
  ),
  mailsItems: checkbox(`${PREFERENCE}[email_notify]`, () => t('Send an email to that address for each new item')),
  email: text('collection[email]', () => t('Contact address')),
  intro: text(`${PROFILE}[intro]`, () => t('Introduction')),
  rules: text(`${PROFILE}[rules]`, () => t('Rules')),
  faq: text(`${PROFILE}[faq]`, () => t('Questions and answers')),
  assignmentMessage: text(`${PROFILE}[assignment_notification]`, () => t('Message sent with each assignment')),
  giftMessage: text(`${PROFILE}[gift_notification]`, () => t('Message sent with each gift')),
  icon: text(ICON_FIELD, () => t('New icon')),
  removeIcon: checkbox('collection[delete_icon]', () => t('Remove the icon')),
  iconAlt: text('collection[icon_alt_text]', () => t('What the icon shows')),
  headerUrl: text('collection[header_image_url]', () => t('Address of a header picture')),
  headerAlt: text('collection[header_image_alt]', () => t('What the header shows')),
  edits: text('collection[lock_version]'),
});
export type CollectionForm = FormOf<typeof collectionForm>;

export function savedCollectionValues(
  collection: CollectionCard,
  profile: CollectionProfile,
): Partial<CollectionForm['values']> {
  const { description, giftMessage, assignmentMessage } = collection;
  const typed = Object.entries({ description, giftMessage, assignmentMessage, ...profile }).map(([key, html]) => [
    key,
    asTyped(html),
  ]);
  return {
    ...collection,
    ...(Object.fromEntries(typed) as Record<string, string>),
    challenge: '',
    parent: collection.parentName ?? '',
    tags: listFrom<TagRef>(collection.tags)
      .map(({ name }) => name)
      .join(', '),
    edits: String(collection.edits),
  };
}

import { t } from '#platform/i18n';
import type { TagType } from './tag-types.js';
import type { TagName } from './tag.entity.js';

const GROUP_LABELS: [TagType, (count: number) => string][] = [
  ['rating', () => t('Rating:')],
  ['warning', (count) => t('{count, plural, one {Archive Warning:} other {Archive Warnings:}}', { count })],
  ['category', (count) => t('{count, plural, one {Category:} other {Categories:}}', { count })],
  ['fandom', (count) => t('{count, plural, one {Fandom:} other {Fandoms:}}', { count })],
  ['relationship', (count) => t('{count, plural, one {Relationship:} other {Relationships:}}', { count })],
  ['character', (count) => t('{count, plural, one {Character:} other {Characters:}}', { count })],
  ['freeform', () => t('Additional Tags:')],
];

/** A work's tags by type, as its page and its downloads list them. */
export function groupedTags(all: TagName[]): { type: TagType; label: string; tags: TagName[] }[] {
  return GROUP_LABELS.flatMap(([type, label]) => {
    const tags = all.filter((tag) => tag.type === type);
    return tags.length > 0 ? [{ type, label: label(tags.length), tags }] : [];
  });
}

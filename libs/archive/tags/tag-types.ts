import { t } from '#platform/i18n';

export const FIXED_TYPES = ['rating', 'warning', 'category'] as const;
/** Anyone can make a tag of these types, by typing it. */
export const OPEN_TYPES = ['fandom', 'character', 'relationship', 'freeform'] as const;
export const WORK_TAG_TYPES = [...FIXED_TYPES, ...OPEN_TYPES] as const;
export const TAG_TYPES = [...WORK_TAG_TYPES, 'media', 'unsorted', 'banned'] as const;

export type WorkTagType = (typeof WORK_TAG_TYPES)[number];
export type TagType = (typeof TAG_TYPES)[number];

export const PARENT_TYPES: Partial<Record<TagType, TagType[]>> = {
  fandom: ['media'],
  character: ['fandom'],
  relationship: ['fandom', 'character'],
  freeform: ['fandom'],
};

export function isOpenType(type: TagType): boolean {
  return OPEN_TYPES.some((open) => open === type);
}

export function isFixedType(type: TagType): boolean {
  return FIXED_TYPES.some((fixed) => fixed === type);
}

const LABELS: Record<TagType, () => string> = {
  rating: () => t('Rating'),
  warning: () => t('Archive Warning'),
  category: () => t('Category'),
  fandom: () => t('Fandom'),
  character: () => t('Character'),
  relationship: () => t('Relationship'),
  freeform: () => t('Additional Tags'),
  media: () => t('Media'),
  unsorted: () => t('Unsorted'),
  banned: () => t('Banned'),
};

export function typeLabel(type: TagType): string {
  return LABELS[type]();
}

/** Reads `Fandom`, `freeforms`, `ArchiveWarning`, `Additional Tags` and the like. */
export function tagTypeFrom(typed: string): TagType | undefined {
  const word = typed
    .toLowerCase()
    .replace(/[^a-z]|archive|tags?/g, '')
    .replace(/s$/, '')
    .replace('additional', 'freeform');
  return TAG_TYPES.find((type) => type === word);
}

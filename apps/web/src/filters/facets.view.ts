import { FIXED_TAGS, type TagRef, type WorkTagType, WORK_TAG_TYPES, tagLabel } from '#archive/tags';
import type { FilterCount } from '#archive/works';
import { figure, t } from '#platform/i18n';
import { type Criteria, type TagsById, idsParameter } from '../search/criteria.form.js';

type FacetType = WorkTagType | 'unsorted';

export const GROUP_LABELS: Record<FacetType, () => string> = {
  unsorted: () => t('Bookmarker’s Tags'),
  rating: () => t('Ratings'),
  warning: () => t('Warnings'),
  category: () => t('Categories'),
  fandom: () => t('Fandoms'),
  character: () => t('Characters'),
  relationship: () => t('Relationships'),
  freeform: () => t('Additional Tags'),
};

export interface FacetView {
  type: FacetType;
  label: string;
  includeName: string;
  excludeName: string;
  /** A work has one rating, so only one can be included. */
  isSingle: boolean;
  hasIncluded: boolean;
  isOpen: boolean;
  rows: { id: number; name: string; count: string | null; included: boolean; excluded: boolean }[];
}

/** Whatever is ticked stays listed. With no counts, the ratings, warnings and categories can still be ticked. */
export function facetsView(
  counts: FilterCount[] | null,
  { includedIds, excludedIds }: Pick<Criteria, 'includedIds' | 'excludedIds'>,
  tags: TagsById,
  search = 'work_search',
  types: readonly FacetType[] = WORK_TAG_TYPES,
): FacetView[] {
  const tagsWith = (ids: string[]): TagRef[] => ids.flatMap((id) => tags.get(Number(id)) ?? []);
  const [included, excluded] = [tagsWith(includedIds), tagsWith(excludedIds)];
  const listed = [
    ...new Map([...(counts ?? FIXED_TAGS), ...included, ...excluded].map((tag) => [tag.id, tag])).values(),
  ];

  return types.flatMap((type) => {
    const rows = listed
      .filter((tag) => tag.type === type)
      .map((tag) => {
        const ticks = {
          included: included.some(({ id }) => id === tag.id),
          excluded: excluded.some(({ id }) => id === tag.id),
        };
        const works = ticks.excluded ? 0 : counts?.find(({ id }) => id === tag.id)?.works;
        return {
          id: tag.id,
          name: tagLabel(tag),
          count: works === undefined ? null : `(${figure(works)})`,
          ...ticks,
        };
      });
    const facet = {
      type,
      label: GROUP_LABELS[type](),
      includeName: idsParameter('include', type, search),
      excludeName: idsParameter('exclude', type, search),
      isSingle: type === 'rating',
      hasIncluded: rows.some((row) => row.included),
      isOpen: type === 'rating' || rows.some((row) => row.included || row.excluded),
    };
    return rows.length > 0 ? [{ ...facet, rows }] : [];
  });
}

import type { News } from '#archive/subscriptions';
import { type TagRef, tagLabel, groupedTags } from '#archive/tags';
import type { PreferenceValues } from '#archive/users';
import { type WorkFacts, bylineOf, bylineText } from '#archive/works';
import { t } from '#platform/i18n';
import { safe } from '#platform/templates';
import { withoutImages } from '#text';

type Described = Pick<
  WorkFacts,
  'id' | 'title' | 'summary' | 'credits' | 'anonymous' | 'wordCount' | 'postedChapters' | 'expectedChapters' | 'tags'
>;

/** For partials/work-news.hbs. Tags that the recipient keeps folded away are left out. */
export function workNews(
  work: Described & Partial<News>,
  { hideWarnings, hideFreeforms }: PreferenceValues,
): { title: string; byline: string; [value: string]: unknown } {
  const isShown = ({ type }: TagRef): boolean =>
    !(type === 'warning' && hideWarnings) && !(type === 'freeform' && hideFreeforms);
  const { chapterId, chapterNumber = 0, chapterTitle, chapterWords } = work;
  return {
    title: work.title,
    byline: bylineText(bylineOf(work)),
    path: chapterId ? `/works/${work.id}/chapters/${chapterId}` : `/works/${work.id}`,
    chapter:
      chapterId && [t('Chapter {number}', { number: String(chapterNumber) }), chapterTitle].filter(Boolean).join(': '),
    words: chapterId ? chapterWords : work.wordCount,
    chapters: `${work.postedChapters}/${work.expectedChapters ?? '?'}`,
    tagGroups: groupedTags(work.tags.filter(isShown)).map(({ label, tags }) => ({
      label,
      names: tags.map(tagLabel).join(', '),
    })),
    summary: safe(withoutImages(work.summary)),
  };
}

import type { OpenSeries, SeriesFacts } from '#archive/series';
import type { TagRef } from '#archive/tags';
import { type Viewer, preferencesOf } from '#archive/users';
import { bylineOf } from '#archive/works';
import { blurbDate, dayText, t } from '#platform/i18n';
import { safe } from '#platform/templates';
import { withoutImages } from '#text';
import { classesOf, listedTags } from '../listings/blurb.view.js';
import { paths } from '../paths.js';
import { bylineView, concealedTypesFor, tagLinks } from '../works/work-parts.view.js';

function factsView(viewer: Viewer, { id, title, restricted, words, works, complete, bookmarks }: SeriesFacts): object {
  return {
    bookmarks: !preferencesOf(viewer).hideNumbers && Number(bookmarks),
    bookmarksPath: paths.bookmarksOf({ type: 'Series', id }),
    seriesTitle: title,
    restricted,
    words: Number(words),
    works: Number(works),
    complete,
  };
}

export function seriesView(viewer: Viewer, series: OpenSeries): object {
  const tools = [
    { label: t('Edit series'), path: paths.series(series, 'edit') },
    { label: t('Order works'), path: paths.series(series, 'manage') },
    { label: t('Orphan series'), path: paths.orphan('series', series) },
    { label: t('Delete series'), path: paths.series(series, 'confirm_delete') },
  ];
  return {
    ...factsView(viewer, series),
    byline: bylineView(bylineOf(series, series.viewerSeesAsCreator ? 'creator' : 'anyone')),
    begun: series.begunAt && dayText(series.begunAt),
    updated: series.updatedAt && dayText(series.updatedAt),
    summary: safe(series.summary),
    notes: safe(series.notes),
    tools: series.viewerIsCreator ? tools : null,
    isHidden: series.hidden,
    reportedPath: !series.viewerIsCreator && paths.series(series),
  };
}

export function seriesBlurbView(
  viewer: Viewer,
  series: SeriesFacts,
  tags: TagRef[],
  isOwn: boolean,
): { classes: string; [value: string]: unknown } {
  const byline = bylineOf(series);
  return {
    ...factsView(viewer, series),
    id: series.id,
    path: paths.series(series),
    byline: bylineView(byline),
    classes: classesOf('series', series, byline),
    fandoms: tagLinks(tags, 'fandom'),
    ...listedTags(tags, concealedTypesFor(viewer, { viewerIsCreator: isOwn })),
    date: series.updatedAt && blurbDate(series.updatedAt),
    shortSummary: safe(withoutImages(series.summary)),
  };
}

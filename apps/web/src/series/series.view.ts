import type { OpenSeries, SeriesFacts } from '#archive/series';
import type { TagRef } from '#archive/tags';
import type { Viewer } from '#archive/users';
import { bylineOf } from '#archive/works';
import { t } from '#platform/i18n';
import { safe } from '#platform/templates';
import { withoutImages } from '#text';
import { blurbDate, isoDate } from '../frame/dates.js';
import { listedTags } from '../listings/blurb.view.js';
import { paths } from '../paths.js';
import { bylineView, concealedTypesFor, tagLinks } from '../works/work-parts.view.js';

function factsView({ title, restricted, words, works, complete }: SeriesFacts): object {
  return { seriesTitle: title, restricted, words: Number(words), works: Number(works), complete };
}

export function seriesView(series: OpenSeries): object {
  const tools = [
    { label: t('Edit series'), path: paths.series(series, 'edit') },
    { label: t('Order works'), path: paths.series(series, 'manage') },
    { label: t('Orphan series'), path: paths.orphan('series', series) },
    { label: t('Delete series'), path: paths.series(series, 'confirm_delete') },
  ];
  return {
    ...factsView(series),
    byline: bylineView(bylineOf(series, series.viewerSeesAsCreator ? 'creator' : 'anyone')),
    begun: series.begunAt && isoDate(series.begunAt),
    updated: series.updatedAt && isoDate(series.updatedAt),
    summary: safe(series.summary),
    notes: safe(series.notes),
    tools: series.viewerIsCreator ? tools : null,
  };
}

export function seriesBlurbView(viewer: Viewer, series: SeriesFacts, tags: TagRef[], isOwn: boolean): object {
  const byline = bylineOf(series);
  return {
    ...factsView(series),
    id: series.id,
    path: paths.series(series),
    byline: bylineView(byline),
    creatorIds: [...new Set(byline.creators.map(({ userId }) => userId))],
    fandoms: tagLinks(tags, 'fandom'),
    tagGroups: listedTags(tags, concealedTypesFor(viewer, { viewerIsCreator: isOwn })),
    date: series.updatedAt && blurbDate(series.updatedAt),
    shortSummary: safe(withoutImages(series.summary)),
  };
}

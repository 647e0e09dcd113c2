import { FILLED_PROMPTS, type FilledPrompt } from '#archive/challenges';
import { type RelatedColumns, relatedColumnsFor, relatedNotesOf } from '#archive/citations';
import { type Gift, GIFTS, recipientName } from '#archive/gifts';
import { SKIN_CSS } from '#archive/skins';
import type { Viewer } from '#archive/users';
import { aCreatorPrefers, COLLECTIONS, creatorName, type OpenWork, type SeriesPart } from '#archive/works';
import { listFrom, seldom, type SeldomColumns, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { paths } from '../paths.js';
import { collectionLinks } from './work-parts.view.js';

/** What ties a work to other things. It is read with the work, and so is part of its page's ETag. */
export interface WorkLinks extends RelatedColumns {
  gifts: string | null;
  collections: string | null;
  prompts: string | null;
  skin: string | null;
  noIndex: number;
  hideShare: number;
}

export type LinkedWork = OpenWork & WorkLinks;

const HAS_WISHES = aCreatorPrefers('noIndex', 'hideShare');

export function linkColumnsFor(viewer: Viewer, workId: number): SeldomColumns {
  return {
    ...relatedColumnsFor(viewer, workId),
    gifts: seldom(sql`gifts WHERE workId = w.id`, GIFTS),
    collections: seldom(sql`collection_items WHERE workId = w.id`, COLLECTIONS),
    prompts: seldom(sql`claims WHERE workId = w.id`, FILLED_PROMPTS),
    skin: { isThere: sql`w.skinId IS NOT NULL`, value: SKIN_CSS },
    noIndex: { isThere: HAS_WISHES, value: aCreatorPrefers('noIndex') },
    hideShare: { isThere: HAS_WISHES, value: aCreatorPrefers('hideShare') },
  };
}

export function seriesPartView({ id, title, part, previousId, nextId }: SeriesPart): object {
  return {
    title,
    path: paths.series({ id }),
    position: t('Part {part} of', { part: String(part) }),
    previousPath: previousId && paths.work({ id: previousId }),
    nextPath: nextId && paths.work({ id: nextId }),
  };
}

export function linksView(work: LinkedWork, { hasStart, hasEnd }: Record<'hasStart' | 'hasEnd', boolean>): object {
  const recipients = listFrom<Gift>(work.gifts).map((gift) => ({
    name: recipientName(gift),
    path: paths.giftsTo(gift),
  }));
  const { top, end } = relatedNotesOf(work);
  const series = work.series.map(seriesPartView);
  const prompts = listFrom<FilledPrompt>(work.prompts).map(
    ({ id, gist, collectionName, collectionTitle, pseud, username }) => ({
      gist: gist || t('A prompt'),
      path: paths.collection({ name: collectionName }, `prompts/${id}`),
      source: t('by {prompter}, in {collectionTitle}', {
        prompter: pseud && username ? creatorName({ pseud, username }) : t('Anonymous'),
        collectionTitle,
      }),
    }),
  );
  return {
    series,
    collections: collectionLinks(work.collections),
    unrevealedIn: collectionLinks(work.unrevealedIn),
    associations:
      hasStart && recipients.length + top.length + prompts.length > 0 ? { recipients, prompts, related: top } : null,
    inspired: hasEnd ? end : null,
    seriesAtEnd: hasEnd ? series : null,
  };
}

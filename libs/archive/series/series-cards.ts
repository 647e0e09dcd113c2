import type { TagRef } from '#archive/tags';
import type { Viewer } from '#archive/users';
import { listedFor } from '#archive/works';
import { Sql, listFrom, sql } from '#platform/database';
import { type SeriesFacts, seriesFactsFor } from './series-reading.js';

const MAX_TAGS = 150;

/** All that a series' blurb shows, for a list that has other things in it too. */
export type SeriesCard = SeriesFacts & { tags: TagRef[] };

/** A column for `seriesCardFrom`, with the series table as `s`. Its tags are those of its first works. */
export function seriesCardFor(viewer: Viewer): Sql {
  const tags = sql`(SELECT CONCAT('[', GROUP_CONCAT(DISTINCT JSON_OBJECT('id', t.id, 'type', t.type, 'name', t.name)
      ORDER BY t.type NOT IN ('warning', 'fandom'), sw.position, tg.position LIMIT ${MAX_TAGS}), ']')
    FROM series_works sw STRAIGHT_JOIN works w ON w.id = sw.workId STRAIGHT_JOIN taggings tg ON tg.workId = w.id STRAIGHT_JOIN tags t ON t.id = tg.tagId
    WHERE sw.seriesId = s.id AND ${listedFor(viewer)})`;
  const facts = seriesFactsFor(viewer);
  // MariaDB writes a bare EXISTS into JSON as the text "0".
  return sql`IF(s.id IS NULL, NULL, CONCAT(JSON_OBJECT('id', s.id, 'title', s.title, 'summary', s.summary, 'complete', s.complete,
    'credits', ${facts.credits}, 'anonymous', ${facts.anonymous} IS TRUE, 'restricted', ${facts.restricted}, 'works', ${facts.works},
    'words', ${facts.words}, 'bookmarks', ${facts.bookmarks}, 'updatedAt', UNIX_TIMESTAMP(${facts.updatedAt}), 'tags', ${tags})))`;
}

export function seriesCardFrom(column: string): SeriesCard {
  const card = JSON.parse(column) as Omit<SeriesCard, 'updatedAt' | 'tags'> & {
    updatedAt: number | null;
    tags: string | null;
  };
  return {
    ...card,
    complete: Boolean(card.complete),
    anonymous: Boolean(card.anonymous),
    updatedAt: card.updatedAt === null ? null : new Date(card.updatedAt * 1000),
    tags: listFrom(card.tags),
  };
}

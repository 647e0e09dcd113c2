import { Controller } from '@nestjs/common';
import { z } from 'zod';
import { HISTORY_SHELVES, HistoryReading } from '#archive/history';
import { feedName } from '#archive/outside';
import { type UpdatePlace, Updates } from '#archive/subscriptions';
import type { Member } from '#archive/users';
import { CurrentMember } from '../http/parameters.js';
import { ApiViews } from './api-views.js';
import { Endpoint, Input } from './endpoint.js';
import type { Shape } from './named-shapes.js';
import { cut, type List, type Paging } from './paging.js';
import { readingShape, updateShape } from './shapes.js';

const historyQuery = z.object({ shelf: z.enum(HISTORY_SHELVES).default('all') });

@Controller()
export class ApiOwnReadingController {
  constructor(
    private readonly history: HistoryReading,
    private readonly updates: Updates,
    private readonly views: ApiViews,
  ) {}

  @Endpoint('GET me/history', {
    id: 'listMyHistory',
    summary: 'My history, the last visited first',
    scope: 'history:read',
    takes: historyQuery,
    lists: readingShape,
  })
  async readings(
    @CurrentMember() member: Member,
    @Input() query: z.output<typeof historyQuery> & Paging<[number, number]>,
  ): Promise<List<typeof readingShape>> {
    const found = await this.history.after(member, query.shelf, query.after, query.limit + 1);
    const { rows, next } = cut(found, query, ({ id, reading }) => [reading!.visitedAt.getTime(), id]);
    const works = await this.views.worksAmong(
      member,
      rows.filter(({ isMystery }) => !isMystery),
    );
    const items = rows.map(({ id, reading, isDeleted, isMystery }) => ({
      ...reading!,
      visitedAt: reading!.visitedAt.toISOString(),
      chapterId: works.has(id) ? reading!.chapterId : null,
      work: works.get(id) ?? null,
      missing: isDeleted ? ('deleted' as const) : isMystery ? ('unrevealed' as const) : null,
    }));
    return { next, items: items.filter(({ work, missing }) => work ?? missing) };
  }

  @Endpoint('GET me/updates', {
    id: 'listMyUpdates',
    summary: 'The works and outside feeds that I follow, newest first',
    scope: 'updates:read',
    lists: updateShape,
  })
  async news(
    @CurrentMember() member: Member,
    @Input() { after, limit }: Paging<UpdatePlace>,
  ): Promise<List<typeof updateShape>> {
    const { items, hasMore } = await this.updates.stretch(member, { after, limit });
    const works = await this.views.worksAmong(
      member,
      items.flatMap((item) => ('work' in item ? item.work : [])),
    );
    const shown = items.flatMap((item): Shape<typeof updateShape>[] => {
      const blank = { at: new Date(item.place[0]).toISOString(), work: null, chapter: null, entry: null };
      if ('entry' in item) {
        const { feedTitle: title, feedUrl: url, publishedAt } = item.entry;
        return [
          {
            ...blank,
            entry: { ...item.entry, publishedAt: publishedAt.toISOString(), feed: feedName({ title, url }) },
          },
        ];
      }
      const work = works.get(item.work.id);
      return work ? [{ ...blank, work, chapter: { id: item.work.latestId, title: item.work.latestTitle } }] : [];
    });
    return { items: shown, next: hasMore ? items.at(-1)?.place : undefined };
  }
}

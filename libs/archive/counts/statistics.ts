import { Injectable } from '@nestjs/common';
import type { Member } from '#archive/users';
import { FIGURES, figuresFrom } from '#archive/works';
import { Database, Sql, sql } from '#platform/database';

/** What the statistics show of each work and each day. */
export const STATISTICS = ['hits', 'kudos', 'threads', 'allBookmarks', 'subscriptions'] as const;
export type Statistic = (typeof STATISTICS)[number];

export interface WorkStatistics extends Record<Statistic, number> {
  id: number;
  title: string;
  revisedAt: Date;
  fandoms: string[];
  words: number;
}

export type DayStatistics = Record<Statistic | 'downloads', number> & { day: string };

const SUMS = sql`DATE_FORMAT(d.day, '%Y-%m-%d') AS day, SUM(d.hits) AS hits, SUM(d.downloads) AS downloads, SUM(d.kudos) AS kudos,
  SUM(d.threads) AS threads, SUM(d.allBookmarks) AS allBookmarks, SUM(d.subscriptions) AS subscriptions`;

/** A member's figures for their posted works. They come from daily totals, which hold nothing about any visitor. */
@Injectable()
export class Statistics {
  constructor(private readonly db: Database) {}

  async overview(member: Member): Promise<{ subscribers: number; years: number[] }> {
    const row = await sql`
      SELECT (SELECT COUNT(*) FROM subscriptions WHERE creatorUserId = ${member.id}) AS subscribers,
        (SELECT GROUP_CONCAT(DISTINCT YEAR(c.publishedAt) ORDER BY c.publishedAt DESC) FROM works w JOIN chapters c ON c.workId = w.id
          WHERE ${postedBy(member)} AND NOT c.draft) AS years`.row<{ subscribers: number; years: string | null }>(
      this.db.read,
    );
    return { subscribers: Number(row?.subscribers), years: row?.years?.split(',').map(Number) ?? [] };
  }

  /** A year keeps the works that had a chapter posted in it, and counts only those chapters' words. */
  async worksOf(member: Member, year: number | null): Promise<WorkStatistics[]> {
    const words = year
      ? sql`(SELECT SUM(wordCount) FROM chapters WHERE workId = w.id AND NOT draft AND YEAR(publishedAt) = ${year})`
      : sql`w.wordCount`;
    const rows = await sql`
      SELECT w.id, w.title, w.revisedAt, ${words} AS words, ${FIGURES} AS figures,
        (SELECT GROUP_CONCAT(DISTINCT COALESCE(c.name, t.name)) FROM taggings tg JOIN tags t ON t.id = tg.tagId
          LEFT JOIN tags c ON c.id = t.synonymOfId WHERE tg.workId = w.id AND t.type = 'fandom') AS fandoms
      FROM works w WHERE ${postedBy(member)} HAVING words IS NOT NULL`.rows<
      Pick<WorkStatistics, 'id' | 'title' | 'revisedAt' | 'words'> & { figures: string; fandoms: string | null }
    >(this.db.read);
    return rows.map(({ figures, fandoms, words: count, ...work }) => ({
      ...work,
      ...figuresFrom(figures),
      words: Number(count),
      fandoms: fandoms?.split(',') ?? [],
    }));
  }

  /** Oldest first, over all their works or one. A day on which nothing happened is left out. */
  async daysOf(member: Member, { workId, from }: { workId?: number; from?: string }): Promise<DayStatistics[]> {
    const rows = await sql`
      SELECT ${SUMS} FROM works w JOIN work_daily_counts d ON d.workId = w.id
      WHERE ${postedBy(member)} AND ${workId ? sql`w.id = ${workId}` : sql`TRUE`} AND d.day >= ${from ?? '1000-01-01'}
      GROUP BY d.day ORDER BY d.day`.rows<DayStatistics>(this.db.read);
    return rows.map(({ day, ...sums }) => ({
      day,
      ...(Object.fromEntries(Object.entries(sums).map(([name, sum]) => [name, Number(sum)])) as typeof sums),
    }));
  }
}

function postedBy(member: Member): Sql {
  return sql`w.id IN (SELECT workId FROM creatorships WHERE userId = ${member.id}) AND NOT w.draft AND NOT w.deleted`;
}

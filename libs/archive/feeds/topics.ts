import { Injectable } from '@nestjs/common';
import { CollectionReading, isCollectedBy } from '#archive/collections';
import { type NewsFilter, NewsReading } from '#archive/news';
import { NO_CRITERIA, type WorkCriteria, WorkFilters, WorkSearch } from '#archive/search';
import { SeriesReading } from '#archive/series';
import { canonicalOr, displayName, isOpenType, TagLookup } from '#archive/tags';
import { Profiles } from '#archive/users';
import {
  bylineOf,
  bylineText,
  creatorName,
  listedFor,
  listedUnderCreatorFor,
  Unrevealed,
  WorkReading,
  writtenBy,
} from '#archive/works';
import { Database, Sql, sql } from '#platform/database';
import { currentLanguage, languageCode, t } from '#platform/i18n';
import { LoginRequired, NotFound } from '#platform/rules';
import { singleLine } from '#text';
import type { AtomEntry } from '#text/feeds';
import { FEED_SIZE, FeedEntries, pseudPath, tagWorksPath } from './feed-entries.js';

/** A public feed, as its address names it. The hub stores these as JSON, so their fields must not change. */
export type Topic =
  | { kind: 'tag' | 'work' | 'series'; id: number }
  | { kind: 'creator'; username: string; pseud?: string }
  | { kind: 'collection'; name: string }
  | { kind: 'search' | 'news'; query: string; criteria: object };

/** What a change is filed under for the hub. A search that names no tag can be touched by any work. */
export type FeedSubject = `${'tag' | 'work' | 'series' | 'user' | 'collection'} ${number}` | 'news' | 'search';

export interface OpenTopic {
  subject: FeedSubject;
  title: string;
  path: string;
  pagePath: string;
  /** For the feed's id, where its path holds a name that can change. */
  idPath?: string;
  /** The date of the feed while it is empty. */
  since: Date;
  entries(): Promise<AtomEntry[]>;
}

/** Finds what each kind of feed is about. A feed is the same for everyone, so all is read as a guest. */
@Injectable()
export class Topics {
  constructor(
    private readonly collections: CollectionReading,
    private readonly db: Database,
    private readonly entries: FeedEntries,
    private readonly filters: WorkFilters,
    private readonly news: NewsReading,
    private readonly profiles: Profiles,
    private readonly search: WorkSearch,
    private readonly series: SeriesReading,
    private readonly tags: TagLookup,
    private readonly works: WorkReading,
  ) {}

  /** One that a guest may not see is not found, since a feed reader cannot log in. */
  async open(topic: Topic): Promise<OpenTopic> {
    try {
      return await this.find(topic);
    } catch (error) {
      throw error instanceof LoginRequired || error instanceof Unrevealed ? new NotFound() : error;
    }
  }

  private find(topic: Topic): Promise<OpenTopic> | OpenTopic {
    switch (topic.kind) {
      case 'tag':
        return this.tag(topic.id);
      case 'work':
        return this.work(topic.id);
      case 'series':
        return this.oneSeries(topic.id);
      case 'creator':
        return this.creator(topic.username, topic.pseud);
      case 'collection':
        return this.collection(topic.name);
      case 'search':
        return this.searching(topic.query, topic.criteria);
      case 'news':
        return this.siteNews(topic.query, topic.criteria);
    }
  }

  private async tag(id: number): Promise<OpenTopic> {
    const [found] = await this.tags.several({ ids: [id] });
    if (!found) throw new NotFound();
    const tag = canonicalOr(found);
    return {
      subject: `tag ${tag.id}`,
      title: t('Works tagged {tag}', { tag: displayName(tag) }),
      path: `/tags/${tag.id}/feed.atom`,
      pagePath: tagWorksPath(tag),
      since: found.createdAt,
      entries: async () => this.entries.ofWorks((await this.search.newestPublic(tag.id)).works),
    };
  }

  private async work(id: number): Promise<OpenTopic> {
    const work = await this.works.open(null, id);
    return {
      ...beside(`/works/${id}`),
      subject: `work ${id}`,
      title: t('{title} by {byline}', { title: work.title, byline: bylineText(bylineOf(work)) }),
      since: work.publishedAt,
      entries: () => this.entries.ofChapters(work),
    };
  }

  private async oneSeries(id: number): Promise<OpenTopic> {
    const series = await this.series.open(null, id);
    return {
      ...beside(`/series/${id}`),
      subject: `series ${id}`,
      title: series.hasMystery ? t('Mystery Series') : series.title,
      since: series.begunAt ?? new Date(0),
      entries: () =>
        this.latestWhere(sql`w.id IN (SELECT workId FROM series_works WHERE seriesId = ${id}) AND ${listedFor(null)}`),
    };
  }

  private async creator(username: string, pseudName?: string): Promise<OpenTopic> {
    const user = await this.profiles.findUser(username, pseudName);
    const pseud = pseudName === undefined ? undefined : user.pseud;
    const creator = { username: user.username, pseud: pseud?.name ?? user.username };
    return {
      ...beside(pseud ? pseudPath(creator) : `/users/${user.username}`),
      idPath: pseud ? `/#pseud-${pseud.id}` : `/#user-${user.id}`,
      subject: `user ${user.id}`,
      title: t('Works by {name}', { name: creatorName(creator) }),
      since: user.createdAt,
      entries: () =>
        this.latestWhere(sql`${writtenBy({ userId: user.id, pseudId: pseud?.id })} AND ${listedUnderCreatorFor(null)}`),
    };
  }

  private async collection(name: string): Promise<OpenTopic> {
    const collection = await this.collections.open(null, name);
    const added = sql`
      SELECT w.id, w.concealments FROM collection_items ci STRAIGHT_JOIN works w ON w.id = ci.workId
      WHERE ${isCollectedBy(collection)} AND ${listedFor(null)} ORDER BY ci.id DESC LIMIT ${FEED_SIZE}`;
    return {
      ...beside(`/collections/${collection.name}`),
      idPath: `/#collection-${collection.id}`,
      subject: `collection ${collection.id}`,
      title: t('Works in {collection}', { collection: collection.title }),
      since: collection.createdAt,
      entries: async () => this.entries.ofWorks(await added.rows(this.db.read)),
    };
  }

  private async searching(query: string, criteria: Partial<WorkCriteria>): Promise<OpenTopic> {
    const filter = await this.filters.prepare(null, { ...NO_CRITERIA, ...criteria });
    const tags = (criteria.includedIds ?? []).flatMap((id) => filter.tagsById.get(Number(id)) ?? []);
    const narrowest = tags.find(({ type }) => isOpenType(type));
    const {
      query: words,
      title,
      creators,
      fandomNames,
      relationshipNames,
      characterNames,
      freeformNames,
      otherNames,
    } = criteria;
    const typed = [words, title, creators, fandomNames, relationshipNames, characterNames, freeformNames, otherNames];
    const about = singleLine([...tags.map(displayName), ...typed].filter(Boolean).join(', ').slice(0, 150));
    return {
      ...beside('/works/search', query),
      subject: narrowest ? `tag ${narrowest.id}` : 'search',
      title: about ? t('Works that match: {about}', { about }) : t('New works'),
      since: new Date(0),
      entries: async () => this.entries.ofWorks((await this.search.newest(filter)).works),
    };
  }

  private siteNews(query: string, filter: NewsFilter): OpenTopic {
    return {
      ...beside('/news', query),
      subject: 'news',
      title: t('News'),
      since: new Date(0),
      entries: async () =>
        this.entries.ofNews(
          (await this.news.page({ ...filter, preferred: languageCode(currentLanguage()) }, 1, FEED_SIZE)).items,
        ),
    };
  }

  private async latestWhere(condition: Sql): Promise<AtomEntry[]> {
    const latest = sql`SELECT w.id, w.concealments FROM works w WHERE ${condition} ORDER BY w.revisedAt DESC, w.id DESC LIMIT ${FEED_SIZE}`;
    return this.entries.ofWorksAndChapters(await latest.rows(this.db.read));
  }
}

function beside(page: string, query = ''): Pick<OpenTopic, 'path' | 'pagePath'> {
  const ending = query && `?${query}`;
  return { path: `${page}/feed.atom${ending}`, pagePath: page + ending };
}

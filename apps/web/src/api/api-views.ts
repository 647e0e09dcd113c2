import { Injectable } from '@nestjs/common';
import { chosenCollectionsWhere, type CollectionCard } from '#archive/collections';
import { type Comment, commenterName } from '#archive/comments';
import { type Gift, GIFTS, recipientName } from '#archive/gifts';
import type { SeriesFacts } from '#archive/series';
import { canonicalOr, displayName, type FoundTag, NOT_RATED, type TagRef, type TagType } from '#archive/tags';
import type { Viewer } from '#archive/users';
import {
  ANONYMOUS,
  bylineOf,
  bylineText,
  chapterBylineOf,
  type ChapterEntry,
  COLLECTIONS,
  type Creator,
  isComplete,
  isCreator,
  type ReadableChapter,
  type WorkFacts,
  WorkReading,
} from '#archive/works';
import { Site } from '#platform/config';
import { listFrom, sql, Sql } from '#platform/database';
import { countsFor } from '../collections/collection.view.js';
import { paths } from '../paths.js';
import { API_ROOT } from './endpoint.js';
import type { Shape } from './named-shapes.js';
import type { List } from './paging.js';
import {
  chapterEntryShape,
  chapterShape,
  collectionShape,
  commentShape,
  creatorShape,
  seriesShape,
  tagNameShape,
  tagShape,
  workShape,
} from './shapes.js';

/** For `ApiViews.work`. A creator gets the collections that have yet to accept it too, since an edit that left one out would leave it. */
export function workColumnsFor(viewer: Viewer): Sql {
  return sql`IF(${isCreator(viewer)}, ${chosenCollectionsWhere(sql`ci.workId = w.id`)}, ${COLLECTIONS}) AS collections, ${GIFTS} AS gifts`;
}

export type ApiWork = WorkFacts & Record<'collections' | 'gifts', string | null>;

/** Turns the archive's records into the API's shapes. */
@Injectable()
export class ApiViews {
  constructor(
    private readonly site: Site,
    private readonly works: WorkReading,
  ) {}

  /** By id, in the order given. One that has been concealed since it was listed is left out. */
  async worksAmong(
    viewer: Viewer,
    listed: { id: number; concealments?: number }[],
  ): Promise<Map<number, Shape<typeof workShape>>> {
    const facts = await this.works.factsFor<ApiWork>(
      viewer,
      listed.map(({ id }) => id),
      workColumnsFor(viewer),
    );
    const kept = listed.flatMap(({ id, concealments }) =>
      facts.filter((work) => work.id === id && work.concealments === (concealments ?? work.concealments)),
    );
    return new Map(kept.map((work) => [work.id, this.work(work)]));
  }

  async workList(
    viewer: Viewer,
    { rows, ...paging }: { rows: { id: number; concealments?: number }[]; next?: unknown; total?: number },
  ): Promise<List<typeof workShape>> {
    return { ...paging, items: [...(await this.worksAmong(viewer, rows)).values()] };
  }

  work(work: ApiWork): Shape<typeof workShape> {
    const names = (type: TagType): string[] => work.tags.filter((tag) => tag.type === type).map(displayName);
    return {
      ...work,
      ...this.addresses(paths.work(work)),
      ...this.credited(work),
      rating: names('rating')[0] ?? NOT_RATED,
      warnings: names('warning'),
      categories: names('category'),
      fandoms: names('fandom'),
      relationships: names('relationship'),
      characters: names('character'),
      freeforms: names('freeform'),
      words: work.wordCount,
      complete: isComplete(work),
      publishedAt: work.publishedAt.toISOString(),
      revisedAt: work.revisedAt.toISOString(),
      collections: listFrom(work.collections),
      recipients: listFrom<Gift>(work.gifts).map(recipientName),
      stats: work.figures,
      version: work.edits,
    };
  }

  chapterEntry(work: { id: number }, chapter: ChapterEntry): Shape<typeof chapterEntryShape> {
    const { id, number, title, draft, wordCount: words, edits: version, publishedAt } = chapter;
    return {
      ...this.addresses(paths.chapter(work, chapter)),
      id,
      workId: work.id,
      number,
      title,
      draft,
      words,
      version,
      publishedAt: publishedAt?.toISOString() ?? null,
    };
  }

  chapter(
    work: WorkFacts,
    chapter: ReadableChapter,
    contentWithheld: Shape<typeof chapterShape>['contentWithheld'],
  ): Shape<typeof chapterShape> {
    const { summary, notes, endNotes, content } = chapter;
    const byline = bylineText(chapterBylineOf(bylineOf(work), chapter) ?? bylineOf(work), ANONYMOUS);
    return {
      ...this.chapterEntry(work, chapter),
      byline,
      summary,
      notes,
      endNotes,
      content: contentWithheld ? null : content,
      contentWithheld,
    };
  }

  series(series: SeriesFacts): Shape<typeof seriesShape> {
    return {
      ...series,
      ...this.addresses(paths.series(series)),
      ...this.credited(series),
      works: Number(series.works),
      bookmarks: Number(series.bookmarks),
      begunAt: series.begunAt?.toISOString() ?? null,
      updatedAt: series.updatedAt?.toISOString() ?? null,
    };
  }

  tagName({ id, type, name }: TagRef): Shape<typeof tagNameShape> {
    return { ...this.addresses(paths.tag({ name })), id, type, name: displayName({ name }) };
  }

  tag(tag: FoundTag): Shape<typeof tagShape> {
    return {
      ...this.tagName(tag),
      canonical: Boolean(tag.canonical),
      synonymOf: tag.synonymOfId ? this.tagName(canonicalOr(tag)) : null,
      uses: Number(tag.uses),
      feedUrl: this.site.url + paths.tagFeed(canonicalOr(tag)),
    };
  }

  collection(viewer: Viewer, collection: CollectionCard): Shape<typeof collectionShape> {
    return {
      ...collection,
      ...this.addresses(paths.collection(collection)),
      ...countsFor(viewer, collection),
      parent: collection.parentName,
      tags: listFrom<TagRef>(collection.tags).map(displayName),
      maintainers: listFrom<Creator>(collection.maintainers).map((maintainer) => this.creator(maintainer)),
      createdAt: collection.createdAt.toISOString(),
    };
  }

  comment(comment: Comment): Shape<typeof commentShape> {
    const { id, chapterId, parentId, by, content, withheld } = comment;
    return {
      ...this.addresses(paths.comment(comment)),
      id,
      workId: comment.venue.workId,
      chapterId,
      parentId,
      author: by && commenterName(by),
      member: by?.kind === 'member' ? this.creator({ username: by.username, pseud: by.pseud.name }) : null,
      content,
      withheld,
      createdAt: comment.createdAt.toISOString(),
      editedAt: comment.editedAt?.toISOString() ?? null,
    };
  }

  credited(
    creation: Parameters<typeof bylineOf>[0],
  ): Pick<Shape<typeof workShape>, 'byline' | 'creators' | 'anonymous'> {
    const byline = bylineOf(creation);
    return {
      byline: bylineText(byline, ANONYMOUS),
      creators: byline.creators.map((creator) => this.creator(creator)),
      anonymous: Boolean(byline.anonymous),
    };
  }

  addresses(path: string, apiPath = path): Record<'url' | 'apiUrl', string> {
    return { url: this.site.url + path, apiUrl: this.site.url + API_ROOT + apiPath };
  }

  private creator({ username, pseud }: Pick<Creator, 'username' | 'pseud'>): Shape<typeof creatorShape> {
    return { username, pseud, url: this.site.url + paths.pseud({ username }, pseud) };
  }
}

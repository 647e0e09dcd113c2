import { Controller } from '@nestjs/common';
import { z } from 'zod';
import {
  AlreadyBookmarked,
  type BookmarkInput,
  BookmarkListings,
  Bookmarks,
  type ExternalWorkInput,
  type ListedBookmark,
} from '#archive/bookmarks';
import { Collecting } from '#archive/collections';
import { displayName } from '#archive/tags';
import type { Member } from '#archive/users';
import type { Transaction } from '#platform/database';
import { t } from '#platform/i18n';
import { Invalid, NotFound } from '#platform/rules';
import { WhenSuspended } from '../http/access.js';
import { CurrentMember, Id } from '../http/parameters.js';
import { paths } from '../paths.js';
import { ApiViews } from './api-views.js';
import { Endpoint, Input } from './endpoint.js';
import { asFormValues, bookmarkEdit, newBookmark } from './inputs.js';
import type { Shape } from './named-shapes.js';
import { cut, type List, type Paging } from './paging.js';
import { bookmarkShape } from './shapes.js';

type BookmarkValues = BookmarkInput & { collections?: string };

@Controller()
@WhenSuspended('allowed')
export class ApiBookmarksController {
  constructor(
    private readonly bookmarks: Bookmarks,
    private readonly collecting: Collecting,
    private readonly listings: BookmarkListings,
    private readonly views: ApiViews,
  ) {}

  @Endpoint('GET me/bookmarks', {
    id: 'listMyBookmarks',
    summary: 'My bookmarks, newest first',
    scope: 'bookmarks:read',
    lists: bookmarkShape,
  })
  async index(@CurrentMember() member: Member, @Input() paging: Paging<number>): Promise<List<typeof bookmarkShape>> {
    const found = await this.listings.ownBefore(member, paging.after ?? Number.MAX_SAFE_INTEGER, paging.limit + 1);
    const { rows, next } = cut(found, paging, ({ id }) => id);
    return { next, items: await this.shapesOf(member, rows) };
  }

  @Endpoint('GET me/bookmarks/:bookmarkId', {
    id: 'getMyBookmark',
    summary: 'One of my bookmarks',
    scope: 'bookmarks:read',
    returns: bookmarkShape,
  })
  async show(@CurrentMember() member: Member, @Id('bookmarkId') id: number): Promise<Shape<typeof bookmarkShape>> {
    return (await this.shapesOf(member, [await this.own(member, id)]))[0]!;
  }

  @Endpoint('POST me/bookmarks', {
    id: 'createBookmark',
    summary: 'Add a bookmark',
    description: 'Sending the same one again changes nothing.',
    scope: 'bookmarks:write',
    takes: newBookmark,
    returns: bookmarkShape,
  })
  async create(
    @CurrentMember() member: Member,
    @Input() { workId, seriesId, external, ...input }: z.output<typeof newBookmark>,
  ): Promise<Shape<typeof bookmarkShape>> {
    if ([workId, seriesId, external].filter((given) => given !== undefined).length !== 1)
      throw new Invalid({ workId: t('Give just one of workId, seriesId and external.') });
    const values = asFormValues<BookmarkValues>(input);
    let isNew = false;
    const also = async (tx: Transaction, id: number): Promise<void> => {
      isNew = true;
      await this.collect(member, values)?.(tx, id);
    };
    const id = await (external
      ? this.bookmarks.createExternal(member, { ...values, ...asFormValues<ExternalWorkInput>(external) }, also)
      : this.bookmarks.create(
          member,
          { type: workId === undefined ? 'Series' : 'Work', id: (workId ?? seriesId)! },
          values,
          also,
        ));
    const saved = await this.show(member, id);
    if (!isNew && !isFiledAs(saved, input)) throw new AlreadyBookmarked(id);
    return saved;
  }

  @Endpoint('PATCH me/bookmarks/:bookmarkId', {
    id: 'editBookmark',
    summary: 'Edit my bookmark',
    description: 'What is left out stays as it is.',
    scope: 'bookmarks:write',
    takes: bookmarkEdit,
    returns: bookmarkShape,
  })
  async update(
    @CurrentMember() member: Member,
    @Id('bookmarkId') id: number,
    @Input() input: z.output<typeof bookmarkEdit>,
  ): Promise<Shape<typeof bookmarkShape>> {
    const changes = asFormValues<BookmarkValues>(input);
    await this.bookmarks.update(member, (await this.own(member, id)).id, changes, this.collect(member, changes));
    return this.show(member, id);
  }

  @Endpoint('DELETE me/bookmarks/:bookmarkId', {
    id: 'deleteBookmark',
    summary: 'Delete my bookmark',
    scope: 'bookmarks:write',
  })
  async delete(@CurrentMember() member: Member, @Id('bookmarkId') id: number): Promise<void> {
    await this.bookmarks.delete(member, (await this.own(member, id)).id);
  }

  private async own(member: Member, id: number): Promise<ListedBookmark> {
    const bookmark = await this.listings.open(member, id);
    if (bookmark.userId !== member.id) throw new NotFound();
    return bookmark;
  }

  private collect(
    member: Member,
    { collections }: BookmarkValues,
  ): ((tx: Transaction, id: number) => Promise<void>) | undefined {
    return collections === undefined
      ? undefined
      : (tx, id) => this.collecting.chooseForBookmark(tx, member, id, collections);
  }

  private async shapesOf(member: Member, bookmarks: ListedBookmark[]): Promise<Shape<typeof bookmarkShape>[]> {
    const works = await this.views.worksAmong(
      member,
      bookmarks.flatMap(({ work }) => (work && !work.isMystery ? work : [])),
    );
    const collections = await this.listings.chosenCollectionsOf(bookmarks.map(({ id }) => id));
    return bookmarks.map(({ work, series, external, ...bookmark }) => ({
      ...bookmark,
      collections: collections.get(bookmark.id) ?? [],
      ...this.views.addresses(paths.bookmark(bookmark), `/me${paths.bookmark(bookmark)}`),
      tags: bookmark.tags.map(displayName),
      createdAt: bookmark.createdAt.toISOString(),
      work: works.get(work?.id ?? 0) ?? null,
      series: series && {
        id: series.id,
        title: series.title,
        ...this.views.addresses(paths.series(series)),
        ...this.views.credited(series),
      },
      external: external && { ...external, tags: external.tags.map(displayName) },
      missing: work?.isMystery ? 'unrevealed' : (work ?? series ?? external) ? null : 'deleted',
    }));
  }
}

function isFiledAs(
  saved: Shape<typeof bookmarkShape>,
  { pseudId, collections = [] }: z.output<typeof bookmarkEdit>,
): boolean {
  const names = saved.collections.map(({ name }) => name.toLowerCase());
  return (
    (pseudId ?? saved.pseudId) === saved.pseudId && collections.every((name) => names.includes(name.toLowerCase()))
  );
}

import { Controller, Delete, Get, Param, Post, Put } from '@nestjs/common';
import type { Admin } from '#archive/admins';
import {
  AlreadyBookmarked,
  BookmarkListings,
  Bookmarks,
  canChangeBookmark,
  canModerateBookmark,
  type Item,
} from '#archive/bookmarks';
import { Collecting } from '#archive/collections';
import { asAdmin, type Member, Profiles, type Viewer } from '#archive/users';
import { creatorName } from '#archive/works';
import type { Transaction } from '#platform/database';
import { t } from '#platform/i18n';
import { enforce } from '#platform/rules';
import { plainTextOf } from '#text';
import { confirmPage } from '../forms/confirmation.js';
import {
  Access,
  backTo,
  CurrentMember,
  CurrentViewer,
  CurrentVisit,
  Fields,
  Id,
  idFrom,
  Once,
  Page,
  page,
  Redirect,
  redirect,
  Reply,
  type Visit,
  WhenSuspended,
} from '../http/index.js';
import { paths } from '../paths.js';
import { BookmarkBlurbs } from './bookmark-blurbs.js';
import {
  type BookmarkForm,
  bookmarkForm,
  bookmarkFormView,
  bookmarkValues,
  externalForm,
  externalValues,
} from './bookmark.form.js';

const ITEMS = ['works/:workId', 'series/:seriesId', 'external_works/:externalId'];

@Controller()
@WhenSuspended('allowed')
export class BookmarksController {
  constructor(
    private readonly blurbs: BookmarkBlurbs,
    private readonly bookmarks: Bookmarks,
    private readonly collecting: Collecting,
    private readonly listings: BookmarkListings,
    private readonly profiles: Profiles,
  ) {}

  @Get(ITEMS.map((item) => `${item}/bookmarks/new`))
  @Access('member')
  async new(@CurrentMember() member: Member, @Param() params: Record<string, string>): Promise<Page> {
    return this.newPage(member, itemIn(params), bookmarkForm.with({}));
  }

  @Post(ITEMS.map((item) => `${item}/bookmarks`))
  @Access('member')
  @Once()
  async create(
    @CurrentMember() member: Member,
    @Param() params: Record<string, string>,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const [item, form] = [itemIn(params), bookmarkForm.read(fields)];
    try {
      return saved(fields, await this.bookmarks.create(member, item, form.values, this.collect(member, form)));
    } catch (error) {
      return error instanceof AlreadyBookmarked
        ? this.editPage(member, error.bookmarkId, form, true)
        : this.newPage(member, item, form.refusedBy(error));
    }
  }

  @Get('external_works/new')
  @Access('member')
  newExternal(@CurrentMember() member: Member): Promise<Page> {
    return this.newPage(member, null, externalForm.with({}));
  }

  @Post('external_works')
  @Access('member')
  @Once()
  async createExternal(@CurrentMember() member: Member, @Fields() fields: URLSearchParams): Promise<Reply> {
    const form = externalForm.read(fields);
    try {
      return saved(fields, await this.bookmarks.createExternal(member, form.values, this.collect(member, form)));
    } catch (error) {
      return error instanceof AlreadyBookmarked
        ? this.editPage(member, error.bookmarkId, form, true)
        : this.newPage(member, null, form.refusedBy(error));
    }
  }

  @Get('bookmarks/:bookmarkId')
  @Access('anyone')
  async show(@CurrentViewer() viewer: Viewer, @Id('bookmarkId') id: number): Promise<Page> {
    const bookmark = await this.listings.open(viewer, id);
    const title = t('A bookmark by {name}', { name: creatorName(bookmark) });
    return page('bookmarks/listing', {
      title,
      mainClass: 'bookmarks-show',
      noIndex: true,
      heading: title,
      rows: await this.blurbs.of(viewer, [[bookmark]]),
    });
  }

  @Get('bookmarks/:bookmarkId/edit')
  @Access('member')
  async edit(@CurrentMember() member: Member, @Id('bookmarkId') id: number): Promise<Page> {
    return this.editPage(member, id, await this.savedForm(member, id, new URLSearchParams()));
  }

  @Put('bookmarks/:bookmarkId')
  @Access('member')
  @Once()
  async update(
    @CurrentMember() member: Member,
    @Id('bookmarkId') id: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const form = await this.savedForm(member, id, fields);
    try {
      await this.bookmarks.update(member, id, form.values, this.collect(member, form));
      return saved(fields, id);
    } catch (error) {
      return this.editPage(member, id, form.refusedBy(error));
    }
  }

  @Get('bookmarks/:bookmarkId/confirm_delete')
  @Access('logged in')
  async confirmDelete(@CurrentViewer() viewer: Viewer, @Id('bookmarkId') id: number): Promise<Page> {
    const bookmark = await this.listings.open(viewer, id);
    enforce((asAdmin(viewer) ? canModerateBookmark : canChangeBookmark)(viewer, bookmark));
    return confirmPage({
      title: t('Delete this bookmark?'),
      mainClass: 'bookmarks-confirm_delete',
      names: [t('A bookmark by {name}', { name: creatorName(bookmark) }), plainTextOf(bookmark.notes)].filter(Boolean),
      consequence: t('Its notes and tags go with it.'),
      action: paths.bookmark(bookmark),
      method: 'delete',
      button: t('Yes, delete it'),
      cancelPath: paths.bookmark(bookmark),
    });
  }

  @Delete('bookmarks/:bookmarkId')
  @Access('logged in')
  @Once()
  async delete(@CurrentVisit() { viewer, member }: Visit, @Id('bookmarkId') id: number): Promise<Reply> {
    await this.bookmarks.delete(viewer, id);
    return redirect(member ? paths.userPage(member, 'bookmarks') : '/admin', t('The bookmark has been deleted.'));
  }

  @Post('bookmarks/:bookmarkId/hiding')
  @Access({ admin: 'hide or delete bookmarks' })
  async hide(@CurrentViewer() admin: Admin, @Id('bookmarkId') id: number): Promise<Reply> {
    await this.bookmarks.setHidden(admin, id, true);
    return redirect(paths.bookmark({ id }), t('The bookmark is hidden.'));
  }

  @Delete('bookmarks/:bookmarkId/hiding')
  @Access({ admin: 'hide or delete bookmarks' })
  async unhide(@CurrentViewer() admin: Admin, @Id('bookmarkId') id: number): Promise<Reply> {
    await this.bookmarks.setHidden(admin, id, false);
    return redirect(paths.bookmark({ id }), t('The bookmark is shown again.'));
  }

  private collect(member: Member, { values }: BookmarkForm): (tx: Transaction, id: number) => Promise<void> {
    return (tx, id) => this.collecting.chooseForBookmark(tx, member, id, values.collections);
  }

  private async savedForm(member: Member, id: number, sent: URLSearchParams): Promise<BookmarkForm> {
    const bookmark = await this.listings.open(member, id);
    enforce(canChangeBookmark(member, bookmark));
    const values = bookmarkValues({
      ...bookmark,
      collections: (await this.listings.chosenCollectionsOf([id])).get(id) ?? [],
    });
    return bookmark.external
      ? externalForm.read(sent, { ...values, ...externalValues(bookmark.external) })
      : bookmarkForm.read(sent, values);
  }

  private async newPage(member: Member, item: Item | null, form: BookmarkForm): Promise<Page> {
    const heading = item
      ? t('Bookmark “{title}”', { title: await this.bookmarks.titleOf(member, item) })
      : t('Bookmark a work on another site');
    const view = bookmarkFormView(form, item, await this.profiles.pseudChoicesOf(member));
    return page(
      'bookmarks/editing',
      { title: t('New bookmark'), heading, mainClass: 'bookmarks-new', form: view },
      form.status,
    );
  }

  private async editPage(member: Member, id: number, form: BookmarkForm, isSecond = false): Promise<Page> {
    const view = {
      title: t('Edit your bookmark'),
      heading: t('Edit your bookmark'),
      mainClass: 'bookmarks-edit',
      earlierPath: isSecond && paths.bookmark({ id }),
      form: bookmarkFormView(form, { id }, await this.profiles.pseudChoicesOf(member)),
    };
    return page('bookmarks/editing', view, isSecond ? 409 : form.status);
  }
}

export function itemIn({ workId, seriesId, externalId }: Record<string, string | undefined>): Item {
  return { type: workId ? 'Work' : seriesId ? 'Series' : 'ExternalWork', id: idFrom(workId ?? seriesId ?? externalId) };
}

function saved(fields: URLSearchParams, id: number): Redirect {
  return backTo({ fields }, paths.bookmark({ id }), t('Your bookmark has been saved.'));
}

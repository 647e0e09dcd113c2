import { Controller, Get, Post } from '@nestjs/common';
import { BookmarkListings, canChangeBookmark } from '#archive/bookmarks';
import { Collecting, CollectionReading } from '#archive/collections';
import type { Member } from '#archive/users';
import { creatorName, WorkReading } from '#archive/works';
import { t } from '#platform/i18n';
import { text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { attempt, laidOut } from '../forms/laid-out.js';
import { Access } from '../http/access.js';
import { CurrentMember, CurrentVisit, Fields, Id, pageNumberIn } from '../http/parameters.js';
import { page, Page, redirect, Reply } from '../http/replies.js';
import type { Visit } from '../http/visit.js';
import { paths } from '../paths.js';
import { cardsView } from './collection.view.js';

const addingForm = new FormDefinition({ collections: text('collection_names', () => t('Collections')) });
type AddingForm = FormOf<typeof addingForm>;

/** The page from which a creator adds one item to collections, and a maintainer invites it. */
@Controller()
export class CollectingController {
  constructor(
    private readonly bookmarks: BookmarkListings,
    private readonly collecting: Collecting,
    private readonly collections: CollectionReading,
    private readonly works: WorkReading,
  ) {}

  @Get('works/:workId/collections')
  @Access('anyone')
  ofWork(@CurrentVisit() visit: Visit, @Id('workId') id: number): Promise<Page> {
    return this.workPage(visit, id, addingForm.with({}));
  }

  @Post('works/:workId/collections')
  @Access('member')
  addWork(@CurrentMember() member: Member, @CurrentVisit() visit: Visit, @Id('workId') id: number): Promise<Reply> {
    const form = addingForm.read(visit.fields);
    return attempt(
      form,
      async () => {
        await this.collecting.addWork(member, id, form.values.collections);
        return redirect(`${paths.work({ id })}/collections`, sent());
      },
      (refused) => this.workPage(visit, id, refused),
    );
  }

  @Get('bookmarks/:bookmarkId/collections')
  @Access('member')
  ofBookmark(@CurrentMember() member: Member, @Id('bookmarkId') id: number): Promise<Page> {
    return this.bookmarkPage(member, id, addingForm.with({}));
  }

  @Post('bookmarks/:bookmarkId/collections')
  @Access('member')
  async addBookmark(
    @CurrentMember() member: Member,
    @Fields() fields: URLSearchParams,
    @Id('bookmarkId') id: number,
  ): Promise<Reply> {
    const form = addingForm.read(fields);
    await this.bookmarks.open(member, id);
    return attempt(
      form,
      async () => {
        await this.collecting.inviteBookmark(member, id, form.values.collections);
        return redirect(paths.bookmark({ id }), sent());
      },
      (refused) => this.bookmarkPage(member, id, refused),
    );
  }

  private async workPage({ viewer, member, url, query }: Visit, id: number, form: AddingForm): Promise<Page> {
    const work = await this.works.openForSidePage(viewer, id);
    const view = {
      title: t('Collections with {title}', { title: work.title }),
      eyebrow: { label: t('Back to the work'), path: paths.work(work) },
      mainClass: 'collections-index',
      noIndex: true,
      links: member &&
        work.viewerIsCreator && [
          { label: t('See what awaits review'), path: paths.userPage(member, 'collection_items') },
        ],
      form: member && formView(form, `${paths.work(work)}/collections`, work.viewerIsCreator),
      empty: t('It is in no collection yet.'),
    };
    return page(
      'collections/list',
      { ...view, ...cardsView(viewer, await this.collections.holding(viewer, id, pageNumberIn(query)), url) },
      form.status,
    );
  }

  private async bookmarkPage(member: Member, id: number, form: AddingForm): Promise<Page> {
    const bookmark = await this.bookmarks.open(member, id);
    const view = {
      title: t('Collect this bookmark'),
      mainClass: 'collections-index',
      eyebrow: { label: t('A bookmark by {name}', { name: creatorName(bookmark) }), path: paths.bookmark(bookmark) },
      form: formView(form, paths.bookmark(bookmark, 'collections'), canChangeBookmark(member, bookmark).allowed),
    };
    return page('forms/page', view, form.status);
  }
}

function sent(): string {
  return t('Done. It shows in a collection once its creator and the collection have both approved.');
}

function formView(form: AddingForm, action: string, isOwn: boolean): object {
  const hint = isOwn
    ? t('Their names, with commas between.')
    : t('Name collections that you own or moderate. Its creator is asked.');
  return laidOut({
    form,
    action,
    controls: { collections: { suggest: 'open_collection_names', required: true, hint } },
    button: isOwn ? t('Add') : t('Invite'),
  });
}

import { Controller, Get, Post } from '@nestjs/common';
import { CommentThreads, canComment, venueOfTag } from '#archive/comments';
import { TagLookup } from '#archive/tags';
import type { Viewer } from '#archive/users';
import { CommentPages } from '../comments/comment-pages.js';
import { commentForm, commentFormView } from '../comments/comment.form.js';
import { threadsView } from '../comments/comment.view.js';
import {
  Access,
  CurrentViewer,
  CurrentVisit,
  Once,
  Page,
  PageNumber,
  Reply,
  TagNamed,
  type Visit,
  idFrom,
  page,
} from '../http/index.js';
import { paths } from '../paths.js';
import { tagPageLinks, wranglingLinks } from './wrangling.view.js';

@Controller('tags/:tag/comments')
export class TagCommentsController {
  constructor(
    private readonly pages: CommentPages,
    private readonly tags: TagLookup,
    private readonly threads: CommentThreads,
  ) {}

  @Get()
  @Access('wrangler')
  async index(
    @CurrentViewer() viewer: Viewer,
    @TagNamed() name: string,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const tag = await this.tags.byName(viewer, name);
    const [path, venue] = [paths.tagComments(tag), venueOfTag(tag.id)];
    return page('wrangling/comments', {
      title: tag.name,
      mainClass: 'comments-index',
      dashboard: wranglingLinks(),
      tabs: tagPageLinks(tag, 'comments'),
      form:
        canComment(viewer, venue).allowed &&
        commentFormView(viewer, commentForm.with({}), path, venue, await this.pages.pseudsOf(viewer)),
      ...threadsView(viewer, await this.threads.under(viewer, { tagId: tag.id }, pageNumber), path),
    });
  }

  @Post()
  @Access('wrangler')
  @Once()
  async create(@CurrentVisit() visit: Visit, @TagNamed() name: string): Promise<Reply> {
    const [tag, replyTo] = [await this.tags.byName(visit.viewer, name), visit.fields.get('reply_to')];
    return this.pages.post(visit, replyTo ? { parentId: idFrom(replyTo) } : { tagId: tag.id }, tag);
  }
}

import { Controller, Get, Post } from '@nestjs/common';
import { type FoundTag, TagLookup } from '#archive/tags';
import { MAX_TAG_COMMENT_LENGTH, TagComments } from '#archive/wrangling';
import { t } from '#platform/i18n';
import { Denied } from '#platform/rules';
import { safe } from '#platform/templates';
import { text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { isoMinute } from '../frame/dates.js';
import {
  Access,
  CurrentVisit,
  Once,
  type Page,
  PageNumber,
  type Reply,
  TagNamed,
  type Visit,
  idFrom,
  page,
  redirect,
} from '../http/index.js';
import { pagerFor } from '../listings/listing.view.js';
import { paths } from '../paths.js';
import { tagPageLinks, wranglingLinks } from './wrangling.view.js';

const commentForm = new FormDefinition({
  content: text('comment[comment_content]', () => t('Your comment')),
  replyTo: text('reply_to'),
});

@Controller('tags/:tag/comments')
export class TagCommentsController {
  constructor(
    private readonly comments: TagComments,
    private readonly tags: TagLookup,
  ) {}

  @Get()
  @Access('wrangler')
  async index(
    @CurrentVisit() { viewer, query }: Visit,
    @TagNamed() name: string,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    return this.show(
      await this.tags.byName(viewer, name),
      commentForm.with({ replyTo: query.get('reply_to') ?? '' }),
      pageNumber,
    );
  }

  @Post()
  @Access('wrangler')
  @Once()
  async create(@CurrentVisit() { member, fields }: Visit, @TagNamed() name: string): Promise<Reply> {
    if (!member) throw new Denied(t('An admin cannot do that. Log in as a member.'));
    const [tag, form] = [await this.tags.byName(member, name), commentForm.read(fields)];
    try {
      await this.comments.post(member, tag, form.values, form.values.replyTo ? idFrom(form.values.replyTo) : null);
      return redirect(paths.tagComments(tag), t('Your comment is posted.'));
    } catch (error) {
      return this.show(tag, form.refusedBy(error), 1);
    }
  }

  private async show(tag: FoundTag, form: FormOf<typeof commentForm>, pageNumber: number): Promise<Page> {
    const found = await this.comments.on(tag, pageNumber);
    const action = paths.tagComments(tag);
    const view = {
      title: tag.name,
      mainClass: 'comments-index',
      dashboard: wranglingLinks(),
      tabs: tagPageLinks(tag, 'comments'),
      action,
      maxLength: MAX_TAG_COMMENT_LENGTH,
      replyingTo: found.comments.find(({ id }) => String(id) === form.values.replyTo)?.author,
      comments: found.comments.map(({ id, threadId, author, content, createdAt }) => ({
        id,
        author,
        isReply: threadId !== null,
        content: safe(content),
        time: isoMinute(createdAt),
        replyPath: `${action}?page=${found.page}&reply_to=${id}`,
      })),
      pager: pagerFor(found, action),
    };
    return page('wrangling/comments', { ...view, ...form.view }, form.status);
  }
}

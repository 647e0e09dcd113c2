import { Controller, Get, Post } from '@nestjs/common';
import { canComment, CommentThreads, venueOfNews } from '#archive/comments';
import { NewsReading } from '#archive/news';
import { SiteSettings } from '#archive/settings';
import { Flags } from '#platform/flags';
import { currentLanguage, languageCode, languageName, t } from '#platform/i18n';
import { safe } from '#platform/templates';
import { singleLine } from '#text';
import { CommentPages } from '../comments/comment-pages.js';
import { commentForm, commentFormView } from '../comments/comment.form.js';
import { threadsView } from '../comments/comment.view.js';
import { text } from '../forms/fields.js';
import { FormDefinition } from '../forms/form.js';
import {
  Access,
  CurrentVisit,
  Feature,
  Id,
  Once,
  Page,
  page,
  PageNumber,
  type Reply,
  type Visit,
} from '../http/index.js';
import { pagerFor } from '../listings/listing.view.js';
import { paths, withoutParameters } from '../paths.js';
import { newsEntryView, newsTools } from './news.view.js';

const newsFilter = new FormDefinition({
  tag: text('tag', () => t('Tag')),
  language: text('language_id', () => t('Language')),
});

@Controller('news')
export class NewsController {
  constructor(
    private readonly flags: Flags,
    private readonly news: NewsReading,
    private readonly pages: CommentPages,
    private readonly settings: SiteSettings,
    private readonly threads: CommentThreads,
  ) {}

  @Get()
  @Access('anyone')
  async index(@CurrentVisit() { query, url }: Visit, @PageNumber() pageNumber: number): Promise<Page> {
    const filter = newsFilter.read(query);
    const [tag, language] = [singleLine(filter.values.tag), languageCode(filter.values.language)];
    const [found, choices] = [
      await this.news.page({ tag, language, preferred: languageCode(currentLanguage()) }, pageNumber),
      await this.news.choices(),
    ];
    const any = { value: '', label: t('Any') };
    return page('news/index', {
      ...filter.view,
      title: t('News'),
      mainClass: 'admin_posts-index',
      feedPath: withoutParameters(
        `/news/feed.atom?${query.toString()}`,
        ...[...query.keys()].filter((name) => !['tag', 'language_id'].includes(name)),
      ),
      posts: found.items.map(newsEntryView),
      pager: pagerFor(found, url),
      hasFilters: choices.tags.length > 0 || choices.languages.length > 1,
      tags: [any, ...choices.tags.map((name) => ({ value: name, label: name }))],
      languages: [any, ...choices.languages.map((code) => ({ value: code, label: languageName(code) }))],
    });
  }

  @Get(':newsId')
  @Access('anyone')
  async show(
    @CurrentVisit() visit: Visit,
    @Id('newsId') newsId: number,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const { viewer } = visit;
    const post = await this.news.find(viewer, newsId);
    const venue = venueOfNews(post, (await this.settings.read()).guestCommentsOff);
    const verdict = canComment(viewer, venue);
    const choices = post.versions.map((version) => ({
      code: version.language,
      name: languageName(version.language),
      path: version.id !== newsId && paths.news(version),
    }));
    return page('news/post', {
      ...newsEntryView(post),
      title: post.title,
      mainClass: 'admin_posts-show site-page',
      content: safe(post.content),
      choices: choices.length > 1 && choices,
      tools: newsTools(viewer, post),
      comments: post.publishedAt &&
        this.flags.isOn('comments', visit) && {
          ...threadsView(viewer, await this.threads.under(viewer, { newsId }, pageNumber), paths.news(post)),
          form:
            verdict.allowed &&
            commentFormView(
              viewer,
              commentForm.with({}),
              paths.news(post, 'comments'),
              venue,
              await this.pages.pseudsOf(viewer),
            ),
          whyNot: !verdict.allowed && verdict.reason,
        },
    });
  }

  @Post(':newsId/comments')
  @Access('anyone')
  @Feature('comments')
  @Once()
  comment(@CurrentVisit() visit: Visit, @Id('newsId') newsId: number): Promise<Reply> {
    return this.pages.post(visit, { newsId });
  }
}

import { Controller, Delete, Get, Post, Put } from '@nestjs/common';
import { type Admin, demand, may } from '#archive/admins';
import { MAX_NEWS_LENGTH, type NewsPost, NewsReading, NewsWriting } from '#archive/news';
import { currentLanguage, languageCode, languageName, t, utcMinute } from '#platform/i18n';
import { asTyped } from '#text';
import { checkbox, text } from '../../forms/fields.js';
import { FormDefinition, type FormOf } from '../../forms/form.js';
import { attempt } from '../../forms/laid-out.js';
import {
  Access,
  CurrentViewer,
  CurrentVisit,
  Fields,
  Id,
  Once,
  Page,
  QueryText,
  type Reply,
  type Visit,
  idFrom,
  redirect,
} from '../../http/index.js';
import { newsTools } from '../../news/news.view.js';
import { paths } from '../../paths.js';
import { commentingOptions, optionalTagOptions } from '../../posting/tag-fields.js';
import { listPage, searchIn } from '../console-lists.js';
import { askFirst, formPage } from '../console.view.js';
import { editor } from './editor.js';

const PATH = '/admin/news';

const newsForm = new FormDefinition({
  title: text('admin_post[title]', () => t('Title')),
  content: text('admin_post[content]', () => t('Text')),
  language: text('admin_post[language_id]', () => t('Language')),
  tags: text('admin_post[tag_list]', () => t('Tags')),
  commenting: text('admin_post[comment_permissions]', () => t('Who may comment')),
  commentsModerated: checkbox('admin_post[moderated_commenting_enabled]', () =>
    t('Comments appear once an admin has approved them'),
  ),
  originalId: text('admin_post[translated_post_id]'),
  edits: text('admin_post[lock_version]'),
});
type NewsForm = FormOf<typeof newsForm>;

const fresh = (): Partial<NewsForm['values']> => ({
  language: languageCode(currentLanguage()) ?? 'en',
  commenting: 'disable_anon',
});

@Controller(PATH)
export class AdminNewsController {
  constructor(
    private readonly news: NewsReading,
    private readonly writing: NewsWriting,
  ) {}

  @Get()
  @Access({ admin: 'draft news' })
  async index(@CurrentVisit() visit: Visit): Promise<Page> {
    const [title, pageNumber] = searchIn(visit);
    const { items, page, lastPage } = await this.news.page({ title, withDrafts: true }, pageNumber, 50);
    return listPage(visit, PATH, {
      title: t('News'),
      links: [{ label: t('Write a post'), path: `${PATH}/new` }],
      search: t('Title'),
      found: { items, hasMore: page < lastPage },
      row: (post) => ({
        title: post.title,
        path: paths.news(post),
        marks: [!post.publishedAt && t('Draft')],
        hint: [
          post.publishedAt && utcMinute(post.publishedAt),
          post.versions.map(({ language }) => languageName(language)).join(', '),
        ],
        links: newsTools(visit.viewer, post),
      }),
      empty: t('There is no news yet.'),
    });
  }

  @Get('new')
  @Access({ admin: 'draft news' })
  async new(@CurrentViewer() admin: Admin, @QueryText('translation_of') originalId: string): Promise<Page> {
    const original = originalId ? await this.news.find(admin, idFrom(originalId)) : null;
    return editPage(admin, newsForm.with(original ? { ...savedValues(original), originalId, language: '' } : fresh()));
  }

  @Post()
  @Access({ admin: 'draft news' })
  @Once()
  create(@CurrentViewer() admin: Admin, @Fields() fields: URLSearchParams): Promise<Reply> {
    const form = newsForm.read(fields, fresh());
    const originalId = form.values.originalId ? idFrom(form.values.originalId) : undefined;
    return attempt(
      form,
      () => this.save(admin, form, fields, { originalId }),
      (refused) => editPage(admin, refused),
    );
  }

  @Get(':newsId')
  @Access({ admin: 'draft news' })
  async edit(@CurrentViewer() admin: Admin, @Id('newsId') id: number): Promise<Page> {
    const post = await this.editable(admin, id);
    return editPage(admin, newsForm.with(savedValues(post)), post);
  }

  @Put(':newsId')
  @Access({ admin: 'draft news' })
  @Once()
  async update(
    @CurrentViewer() admin: Admin,
    @Id('newsId') id: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const post = await this.editable(admin, id);
    const form = newsForm.read(fields, savedValues(post));
    return attempt(
      form,
      () => this.save(admin, form, fields, { id, basedOn: Number(form.values.edits) }),
      (refused, conflict) => editPage(admin, refused, post, conflict),
      async () => newsForm.with(savedValues(await this.editable(admin, id))),
    );
  }

  @Get(':newsId/confirm_delete')
  @Access({ admin: 'draft news' })
  async confirmDelete(@CurrentViewer() admin: Admin, @Id('newsId') id: number): Promise<Page> {
    const { title, originalId, versions } = await this.editable(admin, id);
    const translations = originalId ? 0 : versions.length - 1;
    return askFirst(admin, PATH, {
      title: t('Delete this post?'),
      names: [title],
      intro: [
        t(
          'Its comments go with it{translations, plural, =0 {} one {, and so does its translation} other {, and so do its # translations}}. This cannot be undone.',
          { translations },
        ),
      ],
      action: `${PATH}/${id}`,
      method: 'delete',
      button: t('Yes, delete it'),
      cancelPath: PATH,
    });
  }

  @Delete(':newsId')
  @Access({ admin: 'draft news' })
  @Once()
  async delete(@CurrentViewer() admin: Admin, @Id('newsId') id: number): Promise<Reply> {
    await this.writing.delete(admin, id);
    return redirect(PATH, t('The post has been deleted.'));
  }

  private async save(
    admin: Admin,
    form: NewsForm,
    fields: URLSearchParams,
    place: { id?: number; originalId?: number; basedOn?: number },
  ): Promise<Reply> {
    const publish = fields.has('post_button');
    const id = await this.writing.save(admin, form.values, { ...place, publish });
    return redirect(paths.news({ id }), publish ? t('The post is published.') : t('The post is saved.'));
  }

  private async editable(admin: Admin, id: number): Promise<NewsPost> {
    const post = await this.news.find(admin, id);
    if (post.publishedAt) demand(admin, 'publish news');
    return post;
  }
}

function savedValues({
  title,
  content,
  language,
  tags,
  commenting,
  commentsModerated,
  originalId,
  edits,
}: NewsPost): NewsForm['values'] {
  return {
    title,
    content: asTyped(content),
    language,
    tags: tags.join(', '),
    commenting,
    commentsModerated,
    originalId: String(originalId ?? ''),
    edits: String(edits),
  };
}

function editPage(admin: Admin, form: NewsForm, post?: NewsPost, conflict?: object): Page {
  const isOriginal = !form.values.originalId;
  return formPage(admin, PATH, {
    title: post ? t('Edit the post') : isOriginal ? t('Write a post') : t('Translate a post'),
    intro: [
      !isOriginal &&
        t(
          'A translation has the tags and comment settings of its original. A draft is published when the original is.',
        ),
    ],
    conflict,
    form,
    controls: {
      title: { required: true },
      content: editor(MAX_NEWS_LENGTH),
      language: { as: 'select-field', options: optionalTagOptions(t('Choose one')).languages },
      tags: isOriginal && { hint: t('Put commas between them.') },
      commenting: isOriginal && {
        as: 'select-field',
        options: commentingOptions(),
        hint: t('Comments close two weeks after it is published.'),
      },
      commentsModerated: isOriginal && { as: 'checkbox' },
      originalId: { as: 'hidden-field' },
      edits: { as: 'hidden-field' },
    },
    action: post ? `${PATH}/${post.id}` : PATH,
    method: post && 'put',
    button: post?.publishedAt ? t('Save') : t('Save as a draft'),
    others: !post?.publishedAt && may(admin, 'publish news') ? [{ name: 'post_button', label: t('Publish') }] : [],
    cancelPath: PATH,
  });
}

import { Controller, Get, Param } from '@nestjs/common';
import { Faq, SitePages } from '#archive/site';
import { currentLanguage, locales, t } from '#platform/i18n';
import { safe } from '#platform/templates';
import { Access, CurrentVisit, Page, type Reply, type Visit, page, redirect } from '../http/index.js';

@Controller('faq')
export class FaqController {
  constructor(
    private readonly faq: Faq,
    private readonly pages: SitePages,
  ) {}

  @Get()
  @Access('anyone')
  async index(@CurrentVisit() visit: Visit): Promise<Page> {
    const { locale, suffix, choices } = await this.languageOf(visit, '/faq');
    const [entries, pages] = [await this.faq.outline(locale), await this.pages.list()];
    return page('site/help', {
      title: t('Help'),
      mainClass: 'archive_faqs-index site-page',
      choices,
      guides: pages.filter(({ slug }) => slug.startsWith('help-')),
      others: pages.filter(({ slug }) => !slug.startsWith('help-')),
      categories: entries
        .filter(({ categoryId }) => !categoryId)
        .map((category) => ({
          ...category,
          path: `/faq/${category.slug}${suffix}`,
          questions: entries.filter(({ categoryId }) => categoryId === category.id),
        })),
    });
  }

  @Get(':slug')
  @Access('anyone')
  async category(@CurrentVisit() visit: Visit, @Param('slug') slug: string): Promise<Reply> {
    const { locale, suffix, choices } = await this.languageOf(visit, `/faq/${encodeURIComponent(slug)}`);
    const category = await this.faq.category(slug, locale);
    if (category.slug !== slug) return redirect(`/faq/${category.slug}${suffix}`);
    return page('site/faq', {
      title: category.title,
      mainClass: 'archive_faqs-show site-page',
      choices,
      locale: category.locale,
      backPath: `/faq${suffix}`,
      introduction: safe(category.content),
      questions: category.questions.map((question) => ({ ...question, content: safe(question.content) })),
    });
  }

  /** The reader's own, unless the address names another. */
  private async languageOf(
    { query }: Visit,
    path: string,
  ): Promise<{ locale: string; suffix: string; choices: object[] | null }> {
    const written = await this.faq.translatedLocales();
    const offered = locales().filter(({ code }) => written.includes(code));
    const asked = offered.find(({ code }) => code === query.get('language_id'))?.code;
    const locale = asked ?? currentLanguage();
    const choices = offered.map(({ code, name }) => ({
      code,
      name,
      path: code !== locale && `${path}?language_id=${code}`,
    }));
    return { locale, suffix: asked ? `?language_id=${asked}` : '', choices: choices.length > 1 ? choices : null };
  }
}

import { Controller, Get, Param, Post } from '@nestjs/common';
import { may } from '#archive/admins';
import { STANDARD_PAGES, SitePages } from '#archive/site';
import { type Member, Terms, asAdmin } from '#archive/users';
import { dayText, t } from '#platform/i18n';
import { safe } from '#platform/templates';
import {
  Access,
  CurrentMember,
  CurrentVisit,
  Page,
  type Reply,
  type Visit,
  WhenSuspended,
  backTo,
  page,
} from '../http/index.js';

@Controller()
export class SitePagesController {
  constructor(
    private readonly pages: SitePages,
    private readonly terms: Terms,
  ) {}

  @Get(Object.values(STANDARD_PAGES).map(({ path }) => path))
  @Access('anyone')
  standard(@CurrentVisit() visit: Visit): Promise<Page> {
    const asked = decodeURIComponent(visit.url.split('?')[0]!).replace(/\/$/, '');
    return this.show(visit, Object.entries(STANDARD_PAGES).find(([, { path }]) => path === asked)?.[0] ?? '');
  }

  @Get('pages/:slug')
  @Access('anyone')
  added(@CurrentVisit() visit: Visit, @Param('slug') slug: string): Promise<Page> {
    return this.show(visit, slug);
  }

  @Post('tos/acceptance')
  @Access('member')
  @WhenSuspended('allowed')
  async accept(@CurrentMember() member: Member, @CurrentVisit() visit: Visit): Promise<Reply> {
    await this.terms.accept(member);
    return backTo(visit, '/', t('Thank you.'));
  }

  private async show({ viewer, member }: Visit, slug: string): Promise<Page> {
    const { title, content, needs, updatedAt } = await this.pages.find(slug);
    return page('site/page', {
      title,
      mainClass: `home-${slug} site-page`,
      content: safe(content),
      updated: updatedAt && dayText(updatedAt),
      editPath: may(asAdmin(viewer), needs) && `/admin/pages/${slug}`,
      isToBeAccepted: slug === 'tos' && this.terms.areNewTo(member),
    });
  }
}

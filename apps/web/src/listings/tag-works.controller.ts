import { Controller, Get, Param } from '@nestjs/common';
import { WorkSearch } from '#archive/search';
import { Tags, displayName } from '#archive/tags';
import { t } from '#platform/i18n';
import { escapeTagName, unescapeTagName } from '#text';
import {
  Access,
  CurrentVisit,
  Feature,
  PageNumber,
  type Redirect,
  type Reply,
  type Visit,
  page,
  redirect,
} from '../http/index.js';
import { paths, withQuery } from '../paths.js';
import { Blurbs } from './blurbs.js';
import { listingHeading, pagerFor } from './listing.view.js';

@Controller('tags/:tag')
export class TagWorksController {
  constructor(
    private readonly blurbs: Blurbs,
    private readonly search: WorkSearch,
    private readonly tags: Tags,
  ) {}

  @Get()
  @Access('anyone')
  async show(@Param('tag') segment: string): Promise<Redirect> {
    return redirect(paths.tagWorks(await this.tags.findByName(unescapeTagName(segment))));
  }

  @Get('works')
  @Access('anyone')
  @Feature('tag-listings')
  async works(
    @CurrentVisit() { viewer, query }: Visit,
    @Param('tag') segment: string,
    @PageNumber() pageNumber: number,
  ): Promise<Reply> {
    const tag = await this.tags.findByName(unescapeTagName(segment));
    // One address for each tag, so that it has one place in the page cache and one rule can switch it off.
    if (segment !== escapeTagName(tag.name)) return redirect(withQuery(paths.tagWorks(tag), query));

    const listing = await this.search.tagged(viewer, tag.id, pageNumber);
    return page('listings/listing', {
      title: t('{tag} - Works', { tag: displayName(tag) }),
      mainClass: 'works-index filtered',
      heading: listingHeading(listing, t('{total, plural, one {# Work} other {# Works}} in', { total: listing.total })),
      subject: displayName(tag),
      blurbs: await this.blurbs.of(viewer, listing.works),
      pager: pagerFor(listing, paths.tagWorks(tag)),
      empty: {
        text: t('There are no works to show with this tag. A new one takes a few seconds to appear.'),
        path: '/works/search',
        action: t('Try a search'),
      },
    });
  }
}

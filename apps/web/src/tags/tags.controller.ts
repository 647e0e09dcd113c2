import { Controller, Get } from '@nestjs/common';
import { TagSearch, WorkFilters, WorkSearch } from '#archive/search';
import { type FoundTag, TagLookup, TagRelations, canonicalOr, tagLabel } from '#archive/tags';
import { canSeeWrangling } from '#archive/users';
import { t } from '#platform/i18n';
import { Access, CurrentVisit, Feature, type Page, PageNumber, TagNamed, type Visit, page } from '../http/index.js';
import { Blurbs } from '../listings/blurbs.js';
import { listingHeading, pagerFor } from '../listings/listing.view.js';
import { paths } from '../paths.js';
import { criteriaForm } from '../search/criteria.form.js';
import { TagTies } from './tag-buttons.js';
import { tagView } from './tag.view.js';

@Controller('tags/:tag')
export class TagsController {
  constructor(
    private readonly blurbs: Blurbs,
    private readonly filters: WorkFilters,
    private readonly relations: TagRelations,
    private readonly search: WorkSearch,
    private readonly tags: TagLookup,
    private readonly ties: TagTies,
    private readonly tagSearch: TagSearch,
  ) {}

  @Get()
  @Access('anyone')
  @Feature('tag-listings')
  async show(@CurrentVisit() visit: Visit, @TagNamed() name: string, @PageNumber() pageNumber: number): Promise<Page> {
    const { viewer, member } = visit;
    const tag = await this.tags.byName(viewer, name);
    return page('tags/tag', {
      title: tagLabel(tag),
      mainClass: 'tags-show',
      ...tagView(tag, await this.relations.of(tag), tag.canonical ? await this.tagSearch.childrenOf(tag) : []),
      feedPath:
        tag.type !== 'media' && (tag.canonical || tag.synonymOfId || tag.uses > 0) && paths.tagFeed(canonicalOr(tag)),
      editPath: canSeeWrangling(viewer).allowed && paths.editTag(tag),
      buttons: member && tag.canonical && (await this.ties.buttonsFor(member, tag)),
      works: !tag.canonical && (await this.worksWith(visit, tag, pageNumber)),
    });
  }

  /** A canonical has a listing of its own instead. */
  private async worksWith(visit: Visit, tag: FoundTag, pageNumber: number): Promise<object> {
    const filter = await this.filters.prepare(visit.viewer, criteriaForm.with({}).values, { tagId: tag.id });
    const listing = await this.search.find(visit.viewer, filter, pageNumber);
    return {
      heading: listingHeading(
        listing,
        t('{total, plural, one {# Work} other {# Works}} with this tag', { total: listing.total }),
      ),
      blurbs: await this.blurbs.of(visit.viewer, listing.works),
      pager: pagerFor(listing, paths.tag(tag)),
      empty: { text: t('There are no works to show with this tag. A new one takes a few seconds to appear.') },
    };
  }
}

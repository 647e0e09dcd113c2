import { Controller, Get, Param } from '@nestjs/common';
import { TagLookup, canonicalOr, tagLabel } from '#archive/tags';
import { PAGE_SIZE, WorkListings } from '#archive/works';
import { Flags } from '#platform/flags';
import { t } from '#platform/i18n';
import { escapeTagName, unescapeTagName } from '#text';
import { Access, CurrentVisit, PageNumber, type Reply, type Visit, page, redirect } from '../http/index.js';
import { Blurbs } from '../listings/blurbs.js';
import { paths, withQuery } from '../paths.js';
import { hasCriteria } from '../search/criteria.form.js';
import { TagTies } from '../tags/tag-buttons.js';
import { FilteredListings, type Shelf } from './filtered-listings.js';

@Controller()
export class WorkIndexController {
  constructor(
    private readonly blurbs: Blurbs,
    private readonly filtered: FilteredListings,
    private readonly flags: Flags,
    private readonly listings: WorkListings,
    private readonly tags: TagLookup,
    private readonly ties: TagTies,
  ) {}

  /** The latest works. A tag's filters are sent here too, as are those that people have saved from other archives. */
  @Get('works')
  @Access('anyone')
  async index(@CurrentVisit() visit: Visit, @PageNumber() pageNumber: number): Promise<Reply> {
    const { viewer, query } = visit;
    const [segment, username, pseud] = ['tag_id', 'user_id', 'pseud_id'].map((name) => query.get(name));
    if (segment) return this.tagged(visit, segment, pageNumber);
    if (username && /^\w+$/.test(username))
      return redirect(withQuery(`${pseud ? paths.pseud({ username }, pseud) : paths.user({ username })}/works`, query));
    if (hasCriteria(query)) return redirect(withQuery('/works/search', query));

    const blurbs = await this.blurbs.of(viewer, await this.listings.latest(viewer, PAGE_SIZE));
    const heading = t('Latest works');
    const empty = { text: t('Nothing has been posted yet.'), path: '/works/new', action: t('Post the first work') };
    return page('listings/listing', {
      title: heading,
      mainClass: 'works-index filtered',
      heading,
      blurbs,
      empty,
      waysIn: true,
    });
  }

  @Get('tags/:tag/works')
  @Access('anyone')
  async tagged(
    @CurrentVisit() visit: Visit,
    @Param('tag') segment: string,
    @PageNumber() pageNumber: number,
  ): Promise<Reply> {
    this.flags.require('tag-listings', visit);
    const tag = await this.tags.byName(visit.viewer, unescapeTagName(segment));
    if (tag.type === 'media') return redirect(paths.medium(canonicalOr(tag)));
    if (!tag.canonical && !tag.synonymOfId) return redirect(paths.tag(tag));
    // One spelling for each tag, so that it has one place in the page cache and one rule can switch it off.
    if (tag.synonymOfId || segment !== escapeTagName(tag.name)) {
      const rest = new URLSearchParams([...visit.query].filter(([name]) => name !== 'tag_id'));
      return redirect(withQuery(paths.tagWorks(canonicalOr(tag)), rest));
    }

    const shelf: Shelf = {
      path: paths.tagWorks(tag),
      tag,
      form: { action: '/works', name: 'tag_id', value: segment },
      counted: (total) => t('{total, plural, one {# Work} other {# Works}} in', { total }),
      view: {
        title: t('{tag} - Works', { tag: tagLabel(tag) }),
        mainClass: 'works-index filtered',
        subject: tagLabel(tag),
        tagPath: paths.tag(tag),
        feedPath: paths.tagFeed(tag),
        bookmarksPath: paths.tagBookmarks(tag),
        buttons: visit.member && (await this.ties.buttonsFor(visit.member, tag)),
        empty: {
          text: t('There are no works to show with this tag. A new one takes a few seconds to appear.'),
          path: '/works/search',
          action: t('Try a search'),
        },
      },
    };
    return this.filtered.fromSearch(visit, shelf, { tagId: tag.id }, pageNumber);
  }
}

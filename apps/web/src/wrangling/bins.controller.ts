import { Controller, Get } from '@nestjs/common';
import { TagCompletion } from '#archive/search';
import { OPEN_TYPES, PARENT_TYPES, TagLookup, tagTypeFrom } from '#archive/tags';
import { type Bin, Bins, MAX_BIN_COUNTED } from '#archive/wrangling';
import { Flags } from '#platform/flags';
import { t } from '#platform/i18n';
import { GROUP_LABELS } from '../filters/facets.view.js';
import { sectionLinks } from '../frame/section-links.js';
import { Access, CurrentVisit, type Page, PageNumber, TagNamed, type Visit, page } from '../http/index.js';
import { pagerFor } from '../listings/listing.view.js';
import { paths, withQuery } from '../paths.js';
import { Desk } from './desk.js';
import { listForm } from './list.form.js';
import { listView } from './list.view.js';
import { QUEUE_PATH, tagPageLinks, wranglingLinks } from './wrangling.view.js';

const QUEUE_VIEWS = { mine: () => t('Mine'), all: () => t('All fandoms'), snoozed: () => t('Snoozed') };
const STATES = {
  unwrangled: () => t('Unwrangled'),
  canonical: () => t('Canonical'),
  synonymous: () => t('Synonyms'),
  unfilterable: () => t('Unfilterable'),
  unwrangleable: () => t('Unwrangleable'),
};

@Controller()
export class BinsController {
  constructor(
    private readonly bins: Bins,
    private readonly completion: TagCompletion,
    private readonly desk: Desk,
    private readonly flags: Flags,
    private readonly tags: TagLookup,
  ) {}

  @Get('tag_wranglings/queue')
  @Access('wrangler')
  async queue(@CurrentVisit() visit: Visit, @PageNumber() pageNumber: number): Promise<Page> {
    const view = keyIn(QUEUE_VIEWS, visit.query.get('view')) ?? 'mine';
    const bin = await this.bins.queueOf(visit.viewer!, view, pageNumber);
    const links = Object.entries(QUEUE_VIEWS).map(([name, label]) => ({
      page: name,
      label: label(),
      path: `${QUEUE_PATH}?view=${name}`,
    }));
    const explanations = {
      mine: bin.isNarrowed
        ? t('Tags used in your fandoms, oldest first.')
        : t('Oldest first, from all fandoms until you are assigned some.'),
      all: t('Tags that wait for a decision, oldest first.'),
      snoozed: t('These come back to your queue when their time is up.'),
    };
    return this.show(visit, bin, {
      title: t('Your queue'),
      dashboard: wranglingLinks('queue'),
      tabs: visit.member && [sectionLinks(t('Which tags'), links, view)],
      explanation: explanations[view],
      canSnooze: Boolean(visit.member),
      isSnoozed: view === 'snoozed',
      elsewhere: { path: '/tag_wranglings', label: t('Look in the bins') },
    });
  }

  @Get('tag_wranglings')
  @Access('wrangler')
  async mass(@CurrentVisit() visit: Visit, @PageNumber() pageNumber: number): Promise<Page> {
    const types = [...OPEN_TYPES, 'unsorted' as const];
    const type = types.find((one) => one === tagTypeFrom(visit.query.get('show') ?? '')) ?? 'fandom';
    const links = types.map((one) => ({
      page: one,
      label: one === 'unsorted' ? t('Unsorted') : GROUP_LABELS[one](),
      path: `/tag_wranglings?show=${one}`,
    }));
    return this.show(visit, await this.bins.mass(type, pageNumber), {
      title: t('Bins'),
      dashboard: wranglingLinks('bins'),
      tabs: [sectionLinks(t('Type'), links, type)],
      explanation:
        type === 'unsorted'
          ? t('Tags that have no type yet, oldest first.')
          : t('Tags that belong to nothing yet, oldest first.'),
    });
  }

  @Get('tags/:tag/wrangle')
  @Access('wrangler')
  async ofTag(@CurrentVisit() visit: Visit, @TagNamed() name: string, @PageNumber() pageNumber: number): Promise<Page> {
    const tag = await this.tags.byName(visit.viewer, name);
    const types = OPEN_TYPES.filter((one) => PARENT_TYPES[one]?.includes(tag.type));
    const type = types.find((one) => one === tagTypeFrom(visit.query.get('show') ?? ''));
    const state = keyIn(STATES, visit.query.get('status')) ?? (tag.type === 'fandom' ? 'unwrangled' : 'canonical');
    const pathTo = (show: string, status: string): string => `${paths.tagBins(tag)}?show=${show}&status=${status}`;
    const typeLinks = [
      { page: 'all', label: t('All types') },
      ...types.map((one) => ({ page: one, label: GROUP_LABELS[one]() })),
    ];
    const stateLinks = Object.entries(STATES).filter(([one]) => one !== 'unwrangled' || tag.type === 'fandom');
    return this.show(visit, await this.bins.ofFandom(tag, type, state, pageNumber), {
      title: tag.name,
      dashboard: wranglingLinks(),
      tabs: [
        tagPageLinks(tag, 'bins'),
        sectionLinks(
          t('State'),
          stateLinks.map(([one, label]) => ({ page: one, label: label(), path: pathTo(type ?? 'all', one) })),
          state,
        ),
        sectionLinks(
          t('Type'),
          typeLinks.map((link) => ({ ...link, path: pathTo(link.page, state) })),
          type ?? 'all',
        ),
      ],
      explanation:
        state === 'unwrangled'
          ? t('Tags that have no fandom and are used with this one, oldest first.')
          : t('Tags that belong to this one, by name.'),
    });
  }

  private async show(visit: Visit, bin: Bin, view: { title: string; [value: string]: unknown }): Promise<Page> {
    const lookalikes = this.flags.isOn('autocomplete', visit) ? await this.completion.lookalikes(bin.rows) : null;
    const back = withQuery(
      visit.url.split('?')[0]!,
      new URLSearchParams([...visit.query].filter(([name]) => name !== 'snoozed')),
    );
    const { total } = bin;
    return page('wrangling/list', {
      mainClass: 'tag_wranglings-index',
      elsewhere: { path: QUEUE_PATH, label: t('Go to your queue') },
      ...view,
      ...(await this.desk.of(visit, back)),
      ...listView(visit.viewer, bin.rows, listForm.with({ back }), lookalikes),
      count:
        total < MAX_BIN_COUNTED
          ? t('{total, plural, one {# tag.} other {# tags.}}', { total })
          : t('{total, number} tags or more.', { total }),
      pager: pagerFor(bin, back),
      justSnoozed: visit.query.get('snoozed')?.match(/\d+/g),
    });
  }
}

function keyIn<Key extends string>(table: Record<Key, unknown>, typed: string | null): Key | undefined {
  return (Object.keys(table) as Key[]).find((key) => key === typed?.toLowerCase());
}

import { Controller, Get } from '@nestjs/common';
import { type CountedTag, TagBrowsing, TagLookup } from '#archive/tags';
import type { Viewer } from '#archive/users';
import { t } from '#platform/i18n';
import { NotFound } from '#platform/rules';
import { folded } from '#text';
import { sectionLinks } from '../frame/section-links.js';
import { Access, CurrentViewer, type Page, PageNumber, QueryText, TagNamed, page } from '../http/index.js';
import { pagerFor } from '../listings/listing.view.js';
import { paths } from '../paths.js';
import { type TagLink, tagLink } from '../works/work-parts.view.js';

const CLOUD_SIZES = 5;

type CountedLink = TagLink & { works: number };

@Controller()
export class BrowsingController {
  constructor(
    private readonly browsing: TagBrowsing,
    private readonly tags: TagLookup,
  ) {}

  @Get('media')
  @Access('anyone')
  async media(@CurrentViewer() viewer: Viewer): Promise<Page> {
    const media = (await this.browsing.media(viewer)).map((medium) => ({
      name: medium.name,
      path: paths.medium(medium),
      fandoms: medium.fandoms.map(countedLink),
    }));
    return page('tags/media', { title: t('Fandoms'), mainClass: 'media-index', media });
  }

  @Get('media/:tag/fandoms')
  @Access('anyone')
  async fandoms(
    @CurrentViewer() viewer: Viewer,
    @TagNamed() name: string,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const medium = await this.tags.byName(viewer, name);
    if (medium.type !== 'media') throw new NotFound();
    const found = await this.browsing.fandomsIn(viewer, { id: medium.synonymOfId ?? medium.id }, pageNumber);
    const view = { letters: byLetter(found.fandoms), pager: pagerFor(found, paths.medium(medium)) };
    return page('tags/fandoms', { title: medium.name, mainClass: 'fandoms-index', ...view });
  }

  @Get('tags')
  @Access('anyone')
  async cloud(@CurrentViewer() viewer: Viewer, @QueryText('show') show: string): Promise<Page> {
    const choice = show.toLowerCase() === 'random' ? 'random' : 'popular';
    const tags = await this.browsing.cloud(viewer, choice);
    const weights = tags.map(({ works }) => Math.log(works));
    const [least, range] = [Math.min(...weights), Math.max(...weights) - Math.min(...weights) || 1];
    const cloud = tags.map((tag, place) => ({
      ...tagLink(tag),
      size: 1 + Math.round(((weights[place]! - least) / range) * (CLOUD_SIZES - 1)),
    }));
    const links = [
      { page: 'popular', label: t('Most used'), path: '/tags' },
      { page: 'random', label: t('Random'), path: '/tags?show=random' },
      { page: 'search', label: t('Search tags'), path: '/tags/search' },
    ];
    return page('tags/cloud', {
      title: t('Tags'),
      mainClass: 'tags-index',
      dashboard: sectionLinks(t('Ways to browse tags'), links, choice),
      cloud: cloud.sort((a, b) => a.name.localeCompare(b.name, 'en')),
    });
  }
}

function countedLink(tag: CountedTag): CountedLink {
  return { ...tagLink(tag), works: tag.works };
}

/** Names that begin with a digit or a sign share one group. */
function byLetter(fandoms: CountedTag[]): { letter: string; fandoms: CountedLink[] }[] {
  const groups = new Map<string, CountedLink[]>();
  for (const fandom of fandoms) {
    const letter = /^\p{L}/u.exec(folded(fandom.sortName))?.[0].toUpperCase() ?? '#';
    if (!groups.has(letter)) groups.set(letter, []);
    groups.get(letter)!.push(countedLink(fandom));
  }
  return [...groups].map(([letter, links]) => ({ letter, fandoms: links }));
}

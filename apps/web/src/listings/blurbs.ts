import { Injectable } from '@nestjs/common';
import type { TagType } from '#archive/tags';
import type { Viewer } from '#archive/users';
import { type ListedWork, WorkReading } from '#archive/works';
import { FragmentCache } from '#platform/cache';
import { SafeHtml } from '#platform/templates';
import { templates } from '../frame/templates.js';
import { seriesPartView } from '../works/work-links.js';
import { collectionLinks, concealedTypesFor, type StatsView, statsView } from '../works/work-parts.view.js';
import { blurbView, ownView } from './blurb.view.js';

/** One with no fragment stands for an unrevealed work. */
export interface Blurb {
  id: number;
  unrevealedIn?: object[];
  classes?: string;
  /** The cached part: all that comes before its series and its figures. */
  fragment?: SafeHtml;
  series?: object[];
  stats?: StatsView;
  own?: object | null;
}

/** The cards that stand for works in a list. A blurb is the same for all who may see it, but for tags that they keep folded away. */
@Injectable()
export class Blurbs {
  constructor(
    private readonly cache: FragmentCache,
    private readonly works: WorkReading,
  ) {}

  /** One round trip to memcached, and one query for all that it did not have. */
  async of(viewer: Viewer, works: ListedWork[]): Promise<Blurb[]> {
    const cached = await this.cache.getMany(works.map((work) => keyOf(work, concealedTypesFor(viewer, work))));
    const rendered = await this.render(
      viewer,
      works.filter((work, index) => cached[index] === undefined && !work.isMystery),
    );
    return works.flatMap((work, index): Blurb[] => {
      if (work.isMystery) return [{ id: work.id, unrevealedIn: collectionLinks(work.unrevealedIn) }];
      const html = cached[index] ?? rendered.get(work.id);
      if (!html) return [];
      const [classes, fragment] = html.split(/\n(.*)/s);
      return [
        {
          id: work.id,
          classes,
          fragment: new SafeHtml(fragment!),
          series: work.series.map(seriesPartView),
          stats: statsView(viewer, work),
          own: ownView(viewer, work),
        },
      ];
    });
  }

  private async render(viewer: Viewer, missing: ListedWork[]): Promise<Map<number, string>> {
    if (missing.length === 0) return new Map();
    const listed = new Map(missing.map((work) => [work.id, work]));
    const facts = await this.works.forBlurbs(viewer, [...listed.keys()]);
    // The key comes from the same read as the content, which may be newer than the list.
    const fragments = facts.map((work) => {
      const concealed = concealedTypesFor(viewer, listed.get(work.id)!);
      const view = blurbView(work, concealed);
      return {
        work,
        key: keyOf(work, concealed),
        html: `${view.classes}\n${templates.render('listings/blurb', view).toHTML()}`,
      };
    });
    this.cache.putMany(fragments);

    // A work that has been concealed since the list was read may no longer belong in it.
    const unconcealed = fragments.filter(({ work }) => listed.get(work.id)!.concealments === work.concealments);
    return new Map(unconcealed.map(({ work, html }) => [work.id, html]));
  }
}

function keyOf(
  { id, version, creatorsVersion }: Pick<ListedWork, 'id' | 'version' | 'creatorsVersion'>,
  concealed: TagType[],
): string {
  return `blurb ${concealed.join() || 'anyone'} ${id} ${version} ${creatorsVersion}`;
}

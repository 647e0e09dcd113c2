import { Injectable } from '@nestjs/common';
import type { Viewer } from '#archive/users';
import { type ListedWork, WorkReading } from '#archive/works';
import { FragmentCache } from '#platform/cache';
import { SafeHtml } from '#platform/templates';
import { templates } from '../frame/templates.js';
import { type StatsView, statsView } from '../works/work-parts.view.js';
import { blurbView } from './blurb.view.js';

export interface Blurb {
  /** The cached part: the opening of the list item, up to its figures. */
  fragment: SafeHtml;
  stats: StatsView;
}

/** The cards that stand for works in a list. A blurb is the same for everyone who may see it. */
@Injectable()
export class Blurbs {
  constructor(
    private readonly cache: FragmentCache,
    private readonly works: WorkReading,
  ) {}

  /** One round trip to memcached, and one query for all that it did not have. */
  async of(viewer: Viewer, works: ListedWork[]): Promise<Blurb[]> {
    const cached = await this.cache.getMany(works.map(keyOf));
    const rendered = await this.render(
      viewer,
      works.filter((_, index) => cached[index] === undefined),
    );
    return works.flatMap((work, index) => {
      const html = cached[index] ?? rendered.get(work.id);
      return html ? [{ fragment: new SafeHtml(html), stats: statsView(work) }] : [];
    });
  }

  private async render(viewer: Viewer, missing: ListedWork[]): Promise<Map<number, string>> {
    if (missing.length === 0) return new Map();
    const facts = await this.works.factsFor(
      viewer,
      missing.map(({ id }) => id),
    );
    // The key comes from the same read as the content, which may be newer than the list.
    const fragments = facts.map((work) => ({
      work,
      key: keyOf(work),
      html: templates.render('listings/blurb', blurbView(work)).toHTML(),
    }));
    this.cache.putMany(fragments);

    // A work that has been concealed since the list was read may no longer belong in it.
    const unconcealed = fragments.filter(({ work }) =>
      missing.some(({ id, concealments }) => id === work.id && concealments === work.concealments),
    );
    return new Map(unconcealed.map(({ work, html }) => [work.id, html]));
  }
}

function keyOf({ id, version, creatorsVersion }: ListedWork): string {
  return `blurb anyone ${id} ${version} ${creatorsVersion}`;
}

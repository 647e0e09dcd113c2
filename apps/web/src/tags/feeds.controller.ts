import { Controller, Get } from '@nestjs/common';
import { WorkSearch } from '#archive/search';
import { TagLookup, canonicalOr, displayName } from '#archive/tags';
import { WorkReading } from '#archive/works';
import { Site } from '#platform/config';
import { t } from '#platform/i18n';
import { NotFound } from '#platform/rules';
import { Access, Content, Feature, Id } from '../http/index.js';
import { paths } from '../paths.js';
import { atomFeed } from './feed.view.js';

@Controller('tags/:tagId/feed.atom')
export class FeedsController {
  constructor(
    private readonly search: WorkSearch,
    private readonly site: Site,
    private readonly tags: TagLookup,
    private readonly works: WorkReading,
  ) {}

  @Get()
  @Access('anyone')
  @Feature('feeds')
  async show(@Id('tagId') tagId: number): Promise<Content> {
    const [found] = await this.tags.several({ ids: [tagId] });
    if (!found) throw new NotFound();
    const tag = canonicalOr(found);
    const listed = (await this.search.newestPublic(tag.id)).works;
    const facts = await this.works.factsFor(
      null,
      listed.map(({ id }) => id),
    );
    const works = listed.flatMap(({ id, concealments }) =>
      facts.filter((work) => work.id === id && work.concealments === concealments),
    );

    const title = t('Works tagged {tag} | {site}', { tag: displayName(tag), site: this.site.name });
    const about = { title, path: paths.tagWorks(tag), feedPath: paths.tagFeed(tag), since: found.createdAt };
    return new Content('application/atom+xml', atomFeed(this.site.url, about, works));
  }
}

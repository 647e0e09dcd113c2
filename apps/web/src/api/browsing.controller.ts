import { Controller, Param } from '@nestjs/common';
import { CollectedWorks, CollectionReading } from '#archive/collections';
import { TagLookup, type TagRef, TagRelations } from '#archive/tags';
import { MAX_PSEUDS, type Member, Profiles, type Viewer } from '#archive/users';
import { accessFor, listedUnderCreatorFor, WorkListings, writtenBy } from '#archive/works';
import { Site } from '#platform/config';
import { sql, Sql } from '#platform/database';
import { isoDate } from '#platform/i18n';
import { CurrentMember, CurrentViewer, CurrentVisit, TagNamed } from '../http/parameters.js';
import type { Visit } from '../http/visit.js';
import { paths } from '../paths.js';
import { Subjects } from '../users/subjects.js';
import { ApiViews } from './api-views.js';
import { Endpoint, Input } from './endpoint.js';
import type { Shape } from './named-shapes.js';
import { cut, type List, type Paging } from './paging.js';
import { collectionDetailsShape, ownShape, tagDetailsShape, tagNameShape, userShape, workShape } from './shapes.js';

@Controller()
export class ApiBrowsingController {
  constructor(
    private readonly collected: CollectedWorks,
    private readonly collections: CollectionReading,
    private readonly listings: WorkListings,
    private readonly profiles: Profiles,
    private readonly relations: TagRelations,
    private readonly site: Site,
    private readonly subjects: Subjects,
    private readonly tags: TagLookup,
    private readonly views: ApiViews,
  ) {}

  @Endpoint('GET tags/:tag', {
    id: 'getTag',
    summary: 'A tag, and those that are linked to it',
    returns: tagDetailsShape,
  })
  async tag(@CurrentViewer() viewer: Viewer, @TagNamed() name: string): Promise<Shape<typeof tagDetailsShape>> {
    const tag = await this.tags.byName(viewer, name);
    const { parents, synonyms, metatags, subtags } = await this.relations.of(tag);
    const named = (tags: TagRef[]): Shape<typeof tagNameShape>[] => tags.map((one) => this.views.tagName(one));
    return {
      ...this.views.tag(tag),
      parents: named(parents),
      synonyms: named(synonyms),
      metatags: named(metatags),
      subtags: named(subtags),
    };
  }

  @Endpoint('GET users/:username', { id: 'getUser', summary: 'A member’s profile', returns: userShape })
  async user(@CurrentViewer() viewer: Viewer, @Param('username') username: string): Promise<Shape<typeof userShape>> {
    const { user, counts } = await this.subjects.find(viewer, username);
    const pseuds = (await this.profiles.pseudsOf(user, MAX_PSEUDS)).map((pseud) => ({
      id: pseud.id,
      name: pseud.name,
      description: pseud.description,
      url: this.site.url + paths.pseud(user, pseud.name),
      iconUrl: pseud.iconKey && this.site.url + paths.icon(pseud),
    }));
    const { title, bio } = await this.profiles.detailsOf(user);
    return {
      ...this.views.addresses(paths.user(user)),
      id: user.id,
      username: user.username,
      joinedOn: isoDate(user.createdAt),
      title,
      bio,
      pseuds,
      counts,
    };
  }

  @Endpoint('GET users/:username/works', {
    id: 'listUserWorks',
    summary: 'A member’s works, the last begun first',
    lists: workShape,
  })
  async userWorks(
    @CurrentViewer() viewer: Viewer,
    @Param('username') username: string,
    @Input() paging: Paging<number>,
  ): Promise<List<typeof workShape>> {
    const user = await this.profiles.findUser(username);
    return this.worksWhere(viewer, sql`${writtenBy({ userId: user.id })} AND ${listedUnderCreatorFor(viewer)}`, paging);
  }

  @Endpoint('GET collections/:name', { id: 'getCollection', summary: 'A collection', returns: collectionDetailsShape })
  async collection(
    @CurrentViewer() viewer: Viewer,
    @Param('name') name: string,
  ): Promise<Shape<typeof collectionDetailsShape>> {
    const collection = await this.collections.open(viewer, name);
    return { ...this.views.collection(viewer, collection), ...(await this.collections.profileOf(collection)) };
  }

  @Endpoint('GET collections/:name/works', {
    id: 'listCollectionWorks',
    summary: 'A collection’s revealed works, the last begun first',
    lists: workShape,
  })
  async collectionWorks(
    @CurrentViewer() viewer: Viewer,
    @Param('name') name: string,
    @Input() paging: Paging<number>,
  ): Promise<List<typeof workShape>> {
    const collection = await this.collections.open(viewer, name);
    const rows = await this.collected.before(viewer, collection, { ...paging, limit: paging.limit + 1 });
    return this.views.workList(
      viewer,
      cut(rows, paging, ({ id }) => id),
    );
  }

  @Endpoint('GET me', {
    id: 'getMe',
    summary: 'Whose token this is, and its scopes',
    description: 'Any token will do.',
    needsToken: true,
    returns: ownShape,
  })
  async me(@CurrentVisit() { viewer, member, scopes }: Visit): Promise<Shape<typeof ownShape>> {
    return { ...(await this.user(viewer, member!.username)), scopes };
  }

  @Endpoint('GET me/works', {
    id: 'listMyWorks',
    summary: 'All of my works: drafts, anonymous and unrevealed ones too',
    scope: 'works:read',
    lists: workShape,
  })
  ownWorks(@CurrentMember() member: Member, @Input() paging: Paging<number>): Promise<List<typeof workShape>> {
    return this.worksWhere(member, sql`${writtenBy({ userId: member.id })} AND ${accessFor(member)} = 'open'`, paging);
  }

  private async worksWhere(viewer: Viewer, condition: Sql, paging: Paging<number>): Promise<List<typeof workShape>> {
    const rows = await this.listings.before(viewer, condition, { ...paging, limit: paging.limit + 1 });
    return this.views.workList(
      viewer,
      cut(rows, paging, ({ id }) => id),
    );
  }
}

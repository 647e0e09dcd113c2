import { Controller, Get, Param } from '@nestjs/common';
import { CollectionSearch, PeopleSearch, TagCompletion } from '#archive/search';
import { OPEN_TYPES, type TagType, tagTypeFrom, WORK_TAG_TYPES } from '#archive/tags';
import { NotFound } from '#platform/rules';
import { Access, CurrentVisit, Feature, type Visit } from '../http/index.js';

const TYPES_BY_KIND = new Map<string, readonly TagType[]>([
  ['tag', WORK_TAG_TYPES],
  ['parent', ['media', 'fandom', 'character']],
  ...[...OPEN_TYPES, 'media' as const].map((type): [string, TagType[]] => [type, [type]]),
  ['character_in_fandom', ['character']],
  ['relationship_in_fandom', ['relationship']],
]);

@Controller('autocomplete')
export class AutocompleteController {
  constructor(
    private readonly collections: CollectionSearch,
    private readonly people: PeopleSearch,
    private readonly tags: TagCompletion,
  ) {}

  @Get(':kind')
  @Access('anyone')
  @Feature('autocomplete')
  async suggest(
    @Param('kind') kind: string,
    @CurrentVisit() { query }: Visit,
  ): Promise<{ id: string; name: string }[]> {
    return (await this.namesFor(kind, query)).map((name) => ({ id: name, name }));
  }

  private namesFor(kind: string, query: URLSearchParams): Promise<string[]> {
    const term = query.get('term') ?? '';
    if (kind === 'pseud') return this.people.bylines(term);
    if (kind === 'open_collection_names') return this.collections.names(term);
    if (kind === 'noncanonical_tag') {
      const type = tagTypeFrom(query.get('type') ?? '');
      return this.tags.unfilterable(term, type ? [type] : OPEN_TYPES);
    }
    const types = TYPES_BY_KIND.get(kind);
    if (!types) throw new NotFound();
    const fandoms = kind.endsWith('_in_fandom') ? [...query.getAll('fandom'), ...query.getAll('fandom[]')] : [];
    return this.tags.canonicals(term, types, fandoms.join(','));
  }
}

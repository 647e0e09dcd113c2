export { FavouriteTags } from './favourite-tags.js';
export { type CountedTag, TagBrowsing } from './tag-browsing.js';
export { named, oneOf } from './tag-choices.js';
export { type Filters, TagGraph, withAllBelow } from './tag-graph.js';
export {
  type FoundTag,
  IS_KNOWN,
  IS_KNOWN_TO_WRANGLERS,
  IS_PRIVATE,
  TagLookup,
  type TagsWanted,
  canonicalOr,
} from './tag-lookup.js';
export { MAX_TAG_LENGTH, keyOf, namesIn, sortNameOf, tagList, tagName } from './tag-names.js';
export { MAX_RELATED_SHOWN, type Relation, type Relations, TagRelations } from './tag-relations.js';
export * from './tag-types.js';
export { Tag, type TagName, type TagRef, type TagState, stateOf } from './tag.entity.js';
export { manyTagsChanged, tagsChanged, tagsRefiled } from './tag.events.js';
export { Tags } from './tags.js';
export { TagsModule } from './tags.module.js';
export * from './vocabulary.js';
export { groupedTags } from './tag-groups.js';

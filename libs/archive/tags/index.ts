export { Tag, type TagName, type TagRef, type TagType } from './tag.entity.js';
export { tagList } from './tag-names.js';
export { Tags } from './tags.js';
export { TagsModule } from './tags.module.js';
export {
  CATEGORIES,
  NO_FANDOM,
  NOT_RATED,
  RATINGS,
  WARNINGS,
  WARNINGS_WITHHELD,
  displayName,
  isAdultRating,
} from './vocabulary.js';

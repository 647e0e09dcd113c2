export {
  type ChapterDetails,
  type ChapterInput,
  PostingFields,
  type WorkDetails,
  type WorkInput,
} from './posting-fields.js';
export { ChapterOrder } from './chapter-order.js';
export { ChapterPosting, canDeleteChapter } from './chapter-posting.js';
export * as limits from './limits.js';
export { PostingModule } from './posting.module.js';
export { WorkPosting } from './work-posting.js';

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
export { WorkPosting, columnsFrom, type WorkEdit } from './work-posting.js';
export { type BulkEdit, BulkEditing } from './bulk-editing.js';
export { appendChapter, postChapters } from './chapter-writes.js';
export { type Revision, type RevisionEntry, Revisions } from './revisions.js';
export { Scheduling } from './scheduling.js';

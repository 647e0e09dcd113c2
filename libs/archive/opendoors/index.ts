export { OpenDoorsModule } from './open-doors.module.js';
export { rescueOptions, WorkRescue } from './work-rescue.js';
export { MAX_ITEMS_IN_A_BATCH, type RescueOutcome } from './batch.js';
export { BookmarkRescue } from './bookmark-rescue.js';
export { ImportKeys } from './import-keys.js';
export {
  claimLinkMail,
  worksHandedOverMail,
  AuthorChoices,
  type Fate,
  FATES,
  type WaitingWork,
  describeWaiting,
} from './author-choices.js';
export { OriginalAuthors, type ListedAuthor } from './original-authors.js';

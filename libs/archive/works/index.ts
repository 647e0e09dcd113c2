export { ANONYMOUS, type Byline, type Creator, bylineOf, bylineText, creatorName } from './byline.js';
export { Chapter, ChapterText } from './chapter.entity.js';
export { type ChapterEntry, type ReadableChapter, ChapterReading, fitsOnOnePage } from './chapter-reading.js';
export { LISTED_FOR_MEMBERS, Unrevealed, canSeeDraftsOf, listedFor, listedUnderCreatorFor } from './visibility.js';
export { type Commenting, Work, isComplete } from './work.entity.js';
export { workChanged, workConcealed, workDeleted, worksRefreshed } from './work.events.js';
export { canEditWork, givesHit, needsAdultConsent } from './work.policy.js';
export { WorkDeletion } from './work-deletion.js';
export {
  type Author,
  type FilterCount,
  type ListedWork,
  type Listing,
  PAGE_SIZE,
  WorkListings,
} from './work-listings.js';
export { type OpenWork, type WorkFacts, WorkReading } from './work-reading.js';
export { Works } from './works.js';
export { WorksModule } from './works.module.js';

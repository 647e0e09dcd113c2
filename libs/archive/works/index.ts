export {
  ANONYMOUS,
  type Byline,
  type Creator,
  type Credits,
  bylineOf,
  bylineText,
  chapterBylineOf,
  creatorName,
} from './byline.js';
export { Chapter, ChapterText } from './chapter.entity.js';
export { type ChapterEntry, type ReadableChapter, ChapterReading, fitsOnOnePage } from './chapter-reading.js';
export * from './credits.js';
export { RenamedCreators } from './renamed-creators.js';
export type { SeriesPart } from './series-parts.js';
export {
  type Access,
  LISTED_FOR_MEMBERS,
  Unrevealed,
  accessFor,
  canSeeDraftsOf,
  enforceAccess,
  isCreator,
  listedFor,
  listedOrMysteryFor,
  listedUnderCreatorFor,
  seesAsCreator,
} from './visibility.js';
export { type Commenting, Work, isComplete } from './work.entity.js';
export * from './work.events.js';
export { canDownloadOrShare, canEditWork, givesHit, needsAdultConsent } from './work.policy.js';
export { WorkDeletion } from './work-deletion.js';
export {
  type Author,
  type FilterCount,
  type ListedWork,
  type Listing,
  PAGE_SIZE,
  WorkListings,
  type WorkTitle,
} from './work-listings.js';
export { CREDITS, type OpenWork, type WorkFacts, WorkReading, aCreatorPrefers, creditsFrom } from './work-reading.js';
export { Works, mailKeyAbout } from './works.js';
export { WorksModule } from './works.module.js';
export { rearranged } from './rearranged.js';

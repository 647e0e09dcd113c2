export {
  ANONYMOUS,
  type Byline,
  type Creator,
  type Credits,
  bylineOf,
  bylineText,
  chapterBylineOf,
  creatorName,
  creditText,
} from './byline.js';
export { Chapter, ChapterText } from './chapter.entity.js';
export { type ChapterEntry, type ReadableChapter, ChapterReading } from './chapter-reading.js';
export {
  COLLECTIONS,
  type CollectionRef,
  IS_COLLECTED,
  collectionIdsWhere,
  collectionItemsChanged,
  collectionsWhere,
} from './collected.js';
export * from './credits.js';
export { FEEDBACK_FIGURES, FIGURES, type FeedbackFigure, eachFigure, figuresFrom } from './figures.js';
export { type OwnReading, READING_STATUSES, type ReadingStatus, historyKeeper } from './own-reading.js';
export { dropReleases, noteReleases } from './releases.js';
export { RenamedCreators } from './renamed-creators.js';
export type { SeriesPart } from './series-parts.js';
export { blockedTagsOf, blocksATagOf, blocksLanguage, sifts, wantedBy } from './sifting.js';
export {
  type Access,
  IS_GONE,
  LISTED_FOR_MEMBERS,
  Unrevealed,
  accessFor,
  canSeeDraftsOf,
  enforceAccess,
  isBlockedByACreator,
  isCreator,
  listedFor,
  listedOrMysteryFor,
  listedUnderCreatorFor,
  seesAsCreator,
  sidePagesOpenTo,
} from './visibility.js';
export { type Commenting, Work, isComplete } from './work.entity.js';
export * from './work.events.js';
export { canDownloadOrShare, canEditWork, givesHit, isOutOfSight, needsAdultConsent } from './work.policy.js';
export { WorkDeletion } from './work-deletion.js';
export {
  type Author,
  type FilterCount,
  type Listing,
  PAGE_SIZE,
  WorkListings,
  type WorkTitle,
  writtenBy,
} from './work-listings.js';
export {
  CREDITS,
  type OpenWork,
  type SearchableWork,
  TAGS,
  type WorkFacts,
  WorkReading,
  aCreatorPrefers,
  creditsFrom,
  type BlurbFacts,
} from './work-reading.js';
export { Works, mailKeyAbout } from './works.js';
export { WorksModule } from './works.module.js';
export { rearranged } from './rearranged.js';
export { type ListedRow, type ListedWork, listedColumns, listedFrom } from './listed-work.js';

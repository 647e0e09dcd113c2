export { NOMINATION_STATUSES, type Nomination, type NominationStatus } from './nomination.js';
export * from './tag-set.js';
export { TagSetsModule } from './tag-sets.module.js';
export { TagSetReading } from './tag-set-reading.js';
export { NominationReview } from './nomination-review.js';
export { Nominations, nominationFields } from './nominations.js';
export { soleTagSetsOf, TagSets, MAX_NOMINATIONS } from './tag-sets.js';
export { SetTags } from './set-tags.js';
export { associationLines } from './association-lines.js';

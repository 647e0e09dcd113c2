export { CollectedWorks, isCollectedBy } from './collected-works.js';
export { Collecting, collectionList } from './collecting.js';
export * from './collection.js';
export * from './collection.policy.js';
export { COLLECTION_LIMITS, type CollectionInput } from './collection-fields.js';
export {
  COLLECTION_TAGS,
  type CollectionCard,
  type CollectionProfile,
  CollectionReading,
  collectionCountOf,
} from './collection-reading.js';
export { CollectionUpkeep } from './collection-upkeep.js';
export { Collections } from './collections.js';
export { CollectionsModule } from './collections.module.js';
export {
  CONCEALMENTS,
  type CollectionItem,
  type Concealment,
  chosenCollectionsWhere,
  itemAdded,
  itemNoticed,
} from './item.js';
export { ItemListings, type ItemPile, type ListedItem, invitedItemCountOf } from './item-listings.js';
export { CREATOR_VERDICTS, ItemReview, MAINTAINER_VERDICTS, type MaintainerVerdict, isItemOf } from './item-review.js';
export { type Participant, Participants, soleCollectionsOf } from './participants.js';
export { Reveals } from './reveals.js';

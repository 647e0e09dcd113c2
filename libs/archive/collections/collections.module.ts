import { Module } from '@nestjs/common';
import { TagsModule } from '#archive/tags';
import { UsersModule } from '#archive/users';
import { WorksModule } from '#archive/works';
import { CollectedWorks } from './collected-works.js';
import { Collecting } from './collecting.js';
import { CollectionFields } from './collection-fields.js';
import { CollectionReading } from './collection-reading.js';
import { CollectionUpkeep } from './collection-upkeep.js';
import { Collections } from './collections.js';
import { ItemChanges } from './item-changes.js';
import { ItemListings } from './item-listings.js';
import { ItemReview } from './item-review.js';
import { Participants } from './participants.js';
import { Reveals } from './reveals.js';

const offered = [
  CollectedWorks,
  Collecting,
  CollectionReading,
  Collections,
  CollectionUpkeep,
  ItemListings,
  ItemReview,
  Participants,
  Reveals,
];

@Module({
  imports: [UsersModule, TagsModule, WorksModule],
  providers: [...offered, CollectionFields, ItemChanges],
  exports: offered,
})
export class CollectionsModule {}

import { Module } from '@nestjs/common';
import { CollectionsModule } from '#archive/collections';
import { NewsModule } from '#archive/news';
import { SearchModule } from '#archive/search';
import { SeriesModule } from '#archive/series';
import { SubscriptionsModule } from '#archive/subscriptions';
import { TagsModule } from '#archive/tags';
import { UsersModule } from '#archive/users';
import { WorksModule } from '#archive/works';
import { FeedEntries } from './feed-entries.js';
import { Feeds } from './feeds.js';
import { HubChanges } from './hub-changes.js';
import { HubDeliveries } from './hub-deliveries.js';
import { HubVerification } from './hub-verification.js';
import { Hub } from './hub.js';
import { Topics } from './topics.js';

const offered = [Feeds, Hub, HubChanges, HubDeliveries, HubVerification];

@Module({
  imports: [
    UsersModule,
    TagsModule,
    NewsModule,
    WorksModule,
    SeriesModule,
    SubscriptionsModule,
    CollectionsModule,
    SearchModule,
  ],
  providers: [...offered, FeedEntries, Topics],
  exports: offered,
})
export class FeedsModule {}

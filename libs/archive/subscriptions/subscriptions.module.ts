import { Module } from '@nestjs/common';
import { SeriesModule } from '#archive/series';
import { WorksModule } from '#archive/works';
import { SavedSearches } from './saved-searches.js';
import { SubscriptionNews } from './subscription-news.js';
import { Subscriptions } from './subscriptions.js';
import { Updates } from './updates.js';

const offered = [SavedSearches, SubscriptionNews, Subscriptions, Updates];

@Module({ imports: [WorksModule, SeriesModule], providers: offered, exports: offered })
export class SubscriptionsModule {}

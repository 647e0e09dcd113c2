export { type SavedSearch, SavedSearches, followOf, savedSearchMail } from './saved-searches.js';
export { type News, type Subscriber, SubscriptionNews } from './subscription-news.js';
export { FOLLOWED_TYPES, type Followed, type Subscription, Subscriptions, subscriptionTo } from './subscriptions.js';
export { SubscriptionsModule } from './subscriptions.module.js';
export { type Update, Updates, type UpdatePlace } from './updates.js';

export { FeedsModule } from './feeds.module.js';
export { Feeds, HUB_PATH, type WrittenFeed, ATOM_TYPE } from './feeds.js';
export { Hub } from './hub.js';
export { type Topic } from './topics.js';
export { HubVerification } from './hub-verification.js';
export { HubChanges } from './hub-changes.js';
export { HubDeliveries } from './hub-deliveries.js';

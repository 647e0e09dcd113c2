export { type Fetched, FetchFailed, Outbound, unlessFetchFailed, type Answer, failureWith } from './outbound.js';
export { isPublicAddress } from './public-addresses.js';
export { hostOf, retryAfterOf, subscriberAt } from './manners.js';
export { type ErrandRow, DueErrands } from './due-errands.js';
export { Errands } from './errands.js';

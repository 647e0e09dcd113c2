export { type Fetched, FetchFailed, Outbound } from './outbound.js';
export { isPublicAddress } from './public-addresses.js';

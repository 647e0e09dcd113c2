export { type Fragment, FragmentCache } from './fragment-cache.js';

export { type Fragment, FragmentCache } from './fragment-cache.js';
export { PageCache } from './page-cache.js';

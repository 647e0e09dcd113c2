export { installMissing } from './install/debian-packages.js';
export { ensureOpenSearch } from './install/opensearch.js';
export type { FrontEndFiles } from './servers/front-end.js';
export { type Report, Stack } from './stack.js';
export { type ProcessStatus, runningSite, statusOf } from './status.js';
export { withDatabase } from './with-database.js';

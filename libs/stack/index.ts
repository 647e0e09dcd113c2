export { checkTraffic } from './check-traffic.js';
export type { FrontEndFiles, StaticError } from './front-end/plan.js';
export { ensureTypst } from './install/converters.js';
export { installMissing } from './install/debian-packages.js';
export { ensureOpenSearch } from './install/opensearch.js';
export { type Readings, takeReadings } from './monitor/readings.js';
export * from './running.js';
export { type Report, Stack } from './stack.js';
export { withDatabase } from './with-database.js';

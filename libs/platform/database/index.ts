export { Database, type Reader, type Transaction, isDatabaseAway, isDuplicate } from './database.js';
export { migrate } from './migrate.js';
export { type Paged, TOTAL, pageOfRows } from './paging.js';
export { Sql, sql } from './sql.js';
export { deleteInBatches, inBatches } from './batches.js';
export { jsonList, listFrom } from './json.js';

export { Database, type Reader, type Transaction } from './database.js';
export { isDatabaseAway, isDatabaseFull, isDuplicate } from './failures.js';
export { type OnlineChange, migrate, schemaState, withShortWaits } from './migrate.js';
export { type Paged, type Stretch, TOTAL, pageOfRows, stretchOfRows } from './paging.js';
export { Sql, assigning, counting, ifGiven, literally, sql, fromNow } from './sql.js';
export { deleteInBatches, inBatches } from './batches.js';
export { jsonList, listFrom } from './json.js';
export { allColumns, inTwoSteps, type Seldom, seldom, type SeldomColumns } from './seldom.js';

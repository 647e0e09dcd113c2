export {
  type ExportedReading,
  HISTORY_SHELVES,
  HistoryReading,
  type HistoryShelf,
  onShelf,
} from './history-reading.js';
export { History, canKeepHistory, isRecordedFor } from './history.js';
export { HistoryModule } from './history.module.js';
export { PendingVisits } from './pending-visits.js';
export { withNote } from './notes.js';

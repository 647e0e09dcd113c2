export {
  type EventType,
  JOB_QUEUES,
  type JobQueue,
  LOW_PRIORITY_QUEUES,
  WORKER_HEARTBEAT_KEY,
  type Listener,
  type Schedule,
  type BackgroundWork,
  defineEvent,
  isKnownEvent,
  listen,
} from './definitions.js';
export { EventBacklog } from './backlog.js';
export { Events, type FinishedJob, type PendingEvent, pendingIds } from './events.js';
export { JobCounts } from './job-counts.js';
export { type Round, Rounds } from './rounds.js';

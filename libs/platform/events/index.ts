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
  listen,
} from './definitions.js';
export { Events, type PendingEvent } from './events.js';

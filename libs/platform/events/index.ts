export {
  type EventType,
  type Listener,
  type Schedule,
  type BackgroundWork,
  defineEvent,
  listen,
} from './definitions.js';
export { Events, type PendingEvent } from './events.js';

/** A kind of event. Its payload holds ids, never content: a listener reloads what it needs. */
export interface EventType<Payload> {
  name: string;
  /** Only carries the type. */
  payload?: Payload;
}

const definedNames = new Set<string>();

/** False for an event that a newer release has recorded, during a rolling deploy. */
export function isKnownEvent(name: string): boolean {
  return definedNames.has(name);
}

/** `defineEvent<{ workId: number }>('work.changed')`. The name is stored, so it must never change. */
export function defineEvent<Payload>(name: string): EventType<Payload> {
  definedNames.add(name);
  return { name };
}

/** Each has a flag that pauses it. The names are stored with unfinished events. */
export const JOB_QUEUES = [
  'search',
  'search-bulk',
  'tags',
  'wrangling',
  'mail',
  'mail-bulk',
  'purge',
  'spam',
  'page-cache',
  'collections',
  'matching',
  'feeds',
  'search-feeds',
] as const;
export type JobQueue = (typeof JOB_QUEUES)[number];

/** These hold large batches, and run one at a time so that the others' small jobs do not wait behind them. */
export const LOW_PRIORITY_QUEUES: JobQueue[] = ['search-bulk', 'wrangling', 'mail-bulk', 'collections', 'matching'];

/** With a colon and its host's name, this is in the Redis of jobs for as long as a worker is running. */
export const WORKER_HEARTBEAT_KEY = 'worker-heartbeat';

export interface Listener {
  event: string;
  /** Each queue runs by itself, so that mail goes out while search is down. */
  queue: JobQueue;
  handle(payload: unknown, eventId: number): Promise<void>;
}

/** `handle` must be safe to run twice, and is tried again later if it throws. */
export function listen<Payload>(
  type: EventType<Payload>,
  queue: JobQueue,
  handle: (payload: Payload, eventId: number) => Promise<void>,
): Listener {
  return { event: type.name, queue, handle: (payload, eventId) => handle(payload as Payload, eventId) };
}

/** Work that is repeated. It must be safe to run in two workers at once, as it may when one takes over from another. */
export interface Schedule {
  name: string;
  everyMilliseconds: number;
  /** Left out, one worker runs it for the whole site. Work on a host's own files is done on every host. */
  runsOn?: 'every worker' | 'every host';
  run(): Promise<void>;
}

/** What a class offers to the worker. */
export interface BackgroundWork {
  listeners?: Listener[];
  schedules?: Schedule[];
}

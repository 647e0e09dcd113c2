/** A kind of event. Its payload holds ids, never content: a listener reloads what it needs. */
export interface EventType<Payload> {
  name: string;
  /** Only carries the type. */
  payload?: Payload;
}

/** `defineEvent<{ workId: number }>('work.changed')`. The name is stored, so it must never change. */
export function defineEvent<Payload>(name: string): EventType<Payload> {
  return { name };
}

export interface Listener {
  event: string;
  /** Each queue runs by itself, so that mail goes out while search is down. */
  queue: string;
  handle(payload: unknown, eventId: number): Promise<void>;
}

/** `handle` must be safe to run twice, and is tried again later if it throws. */
export function listen<Payload>(
  type: EventType<Payload>,
  queue: string,
  handle: (payload: Payload, eventId: number) => Promise<void>,
): Listener {
  return { event: type.name, queue, handle: (payload, eventId) => handle(payload as Payload, eventId) };
}

/** Work that is repeated. It must be safe to run in two workers at once. */
export interface Schedule {
  name: string;
  everyMilliseconds: number;
  run(): Promise<void>;
}

/** What a class offers to the worker. */
export interface BackgroundWork {
  listeners?: Listener[];
  schedules?: Schedule[];
}

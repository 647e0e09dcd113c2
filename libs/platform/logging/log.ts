import { destination, pino } from 'pino';

/**
 * The log holds no address, cookie or browsed URL. Libraries hang all of these on their errors (the SQL and its values,
 * the request, the recipient) and quote them in messages, so only an error's kind, code and stack frames are kept.
 */
export const log = pino(
  { base: null, timestamp: pino.stdTimeFunctions.isoTime, serializers: { err: describe } },
  // A full disk must not end the process.
  destination({ dest: 2, sync: true, maxLength: 100_000 }).on('error', () => {}),
);

const OUTAGE_LOG_INTERVAL = 10_000;
const lastLogged = new Map<string, number>();

/** For a failure that every request meets at once. A line for each would fill the disk. */
export function logOutage(err: unknown, message: string): void {
  if (Date.now() < (lastLogged.get(message) ?? 0) + OUTAGE_LOG_INTERVAL) return;
  lastLogged.set(message, Date.now());
  log.warn({ err }, message);
}

function describe(error: unknown): object {
  if (!(error instanceof Error)) return { type: typeof error };
  const isProgrammingError =
    error instanceof TypeError || error instanceof ReferenceError || error instanceof RangeError;
  return {
    type: error.constructor.name,
    code: 'code' in error ? error.code : 'statusCode' in error ? error.statusCode : undefined,
    message: isProgrammingError ? error.message : undefined,
    frames: error.stack
      ?.split('\n')
      .filter((line) => line.startsWith('    at '))
      .map((line) => line.trim()),
    cause: error.cause ? describe(error.cause) : undefined,
  };
}

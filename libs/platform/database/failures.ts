import { setTimeout } from 'node:timers/promises';
import { DatabaseAway } from './watch.js';

const ERRNO = {
  nodeNotReady: 1047,
  shuttingDown: 1053,
  tableFull: 1114,
  diskFull: 1021,
  noSuchTable: 1146,
  commitFailed: 1180,
  lockWait: 1205,
  deadlock: 1213,
  interrupted: 1317,
  tableChanged: 1412,
  noParentRow: 1452,
  connectionKilled: 1927,
  statementTimeout: 1969,
};
const MAX_PAUSE = 250;
/** A missing parent row is nearly always really missing, so it gets only as long as swapping a table takes. */
const SWAP_TIME = 1000;

/** Another Galera node has become the writer since the transaction began. */
export class WriterChanged extends Error {}

/** A unique key refused the row. */
export function isDuplicate(error: unknown): boolean {
  return codeOf(error) === 'ER_DUP_ENTRY';
}

/** The server could not be reached, or a statement ran past its deadline. */
export function isDatabaseAway(error: unknown): boolean {
  return (
    error instanceof DatabaseAway ||
    error instanceof WriterChanged ||
    isNodeLost(error) ||
    hasErrno(error, ERRNO.statementTimeout, ERRNO.lockWait) ||
    codeOf(error) === 'ER_CON_COUNT_ERROR'
  );
}

export function isDatabaseFull(error: unknown): boolean {
  return hasErrno(error, ERRNO.tableFull, ERRNO.diskFull);
}

/** The connection is no use any more, and what became of a commit on it is not known. */
export function isNodeLost(error: unknown): boolean {
  return (
    /^(?:ECONN|ETIMEDOUT|EPIPE|PROTOCOL_CONNECTION_LOST)/.test(codeOf(error)) ||
    // The driver gives no code to a statement that is sent down a connection that it has closed.
    (error instanceof Error && 'fatal' in error && error.fatal === true) ||
    hasErrno(
      error,
      ERRNO.nodeNotReady,
      ERRNO.shuttingDown,
      ERRNO.commitFailed,
      ERRNO.interrupted,
      ERRNO.connectionKilled,
    )
  );
}

/**
 * Runs `work` again for as long as it fails in a way that passes: a deadlock, a table that a migration is swapping, or
 * in Galera a node that is lost, or cannot yet tell that it is up to date.
 */
export async function patiently<Result>(
  { patience, isGalera }: { patience: number; isGalera: boolean },
  work: () => Promise<Result>,
): Promise<Result> {
  const began = Date.now();
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      const passes =
        hasErrno(error, ERRNO.deadlock, ERRNO.noSuchTable, ERRNO.tableChanged) ||
        (hasErrno(error, ERRNO.noParentRow) && Date.now() - began < SWAP_TIME) ||
        (isGalera && (error instanceof WriterChanged || isNodeLost(error) || hasErrno(error, ERRNO.lockWait)));
      if (!passes || Date.now() - began > patience) throw error;
      await setTimeout(Math.random() * Math.min(20 * attempt, MAX_PAUSE));
    }
  }
}

export function hasErrno(error: unknown, ...numbers: number[]): boolean {
  return error instanceof Error && 'errno' in error && numbers.includes(error.errno as number);
}

function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

import { closeSync, openSync, readSync } from 'node:fs';

/** An event begins with its time in seconds (4 bytes), its kind (1), its server (4) and its length (4). */
const HEADER_BYTES = 13;
const FIRST_EVENT = 4;
const BEGINS_A_TRANSACTION = 162;

/**
 * Cuts the binary log before the first transaction that was committed at or after `moment`. mariadb-binlog's own
 * --stop-datetime also heeds the time at which a file was begun, and so would leave out all that a Galera node caught up with.
 */
export function logsBefore(moment: number, logs: string[], position: number): { logs: string[]; end?: number } {
  for (const [index, log] of moment === Infinity ? [] : logs.entries()) {
    const end = firstFrom(moment, log, index === 0 ? position : FIRST_EVENT);
    if (end !== undefined) return { logs: logs.slice(0, index + 1), end };
  }
  return { logs };
}

function firstFrom(moment: number, log: string, start: number): number | undefined {
  const [file, header] = [openSync(log, 'r'), Buffer.alloc(HEADER_BYTES)];
  try {
    for (
      let place = start;
      readSync(file, header, 0, HEADER_BYTES, place) === HEADER_BYTES;
      place += Math.max(HEADER_BYTES, header.readUInt32LE(9))
    ) {
      if (header[4] === BEGINS_A_TRANSACTION && header.readUInt32LE(0) * 1000 >= moment) return place;
    }
    return undefined;
  } finally {
    closeSync(file);
  }
}

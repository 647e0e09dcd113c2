import { closeSync, openSync, readFileSync, readdirSync, writeSync } from 'node:fs';
import { join } from 'node:path';

/** A file of nginx's cache begins with its version and then the time at which it runs out, each in 8 bytes. */
const EXPIRY_OFFSET = 8;

/** Makes every kept page as old as if its time had passed. The pages stay, as they would. */
export function expireGuestPages(folder, atSeconds = 1) {
  const longAgo = Buffer.alloc(8);
  longAgo.writeBigInt64LE(BigInt(atSeconds));
  for (const path of cacheFiles(folder)) {
    const file = openSync(path, 'r+');
    writeSync(file, longAgo, 0, longAgo.length, EXPIRY_OFFSET);
    closeSync(file);
  }
}

/** The key and the stored reply of each kept page. */
export function keptPages(folder) {
  return cacheFiles(folder).map((path) => {
    const stored = readFileSync(path, 'latin1');
    return { key: /\nKEY: (.*)\n/.exec(stored)![1], stored };
  });
}

function cacheFiles(folder) {
  return readdirSync(folder.path('nginx/cache'), { recursive: true, encoding: 'utf8' })
    .filter((name) => /[0-9a-f]{32}$/.test(name))
    .map((name) => join(folder.path('nginx/cache'), name));
}

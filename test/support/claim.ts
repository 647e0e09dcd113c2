import { once } from 'node:events';
import { createServer } from 'node:net';
import { vi } from 'vitest';

/**
 * One of the data folders, which no other process gets while this one lives.
 * VITEST_POOL_ID would not do: two workers can be given the same.
 */
export async function claimOneOf(folders) {
  process.env.CLAIMED_DATA_FOLDER ??= await vi.waitUntil(() => claimFirstFree(folders), { timeout: 60_000 });
  return process.env.CLAIMED_DATA_FOLDER;
}

/** The lock is an abstract socket's name, of at most 107 bytes, which Linux frees when its holder ends. */
async function claimFirstFree(folders) {
  for (const folder of folders) {
    try {
      await once(
        createServer()
          .listen(`\0${folder.slice(-100)}`)
          .unref(),
        'listening',
      );
      return folder;
    } catch (error) {
      if (error.code !== 'EADDRINUSE') throw error;
    }
  }
}

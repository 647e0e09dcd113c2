import { chmodSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, rmdirSync, statSync } from 'node:fs';
import { DataFolder, SetupProblem } from '#platform/config';
import type { Report } from '../stack.js';
import { claimFolder } from '../supervision/claims.js';
import { replay } from './replaying.js';
import { keepRecipient } from './sealing.js';
import { type Wanted, unpack } from './unpacking.js';

const UNDER_WAY = 'restoring';

/** Fills an empty data folder from a backup, and returns the moment that it has been restored to. A failure leaves it empty. */
export async function restore(wanted: Wanted, folder: DataFolder, say: Report, keyName?: string): Promise<number> {
  const wasThere = existsSync(folder.root);
  mkdirSync(folder.root, { recursive: true });
  const claim = await claimFolder(folder);
  const found = readdirSync(folder.root).filter((name) => ![UNDER_WAY, 'lost+found', keyName].includes(name));
  if (!claim || found.length > 0)
    throw new SetupProblem(
      `${folder.root} is not empty, and a restore overwrites nothing. Name a new or empty folder with --data.`,
    );

  const scratch = new DataFolder(folder.path(UNDER_WAY));
  try {
    rmSync(scratch.root, { recursive: true, force: true });
    mkdirSync(scratch.root);
    // The server may run as another user.
    chmodSync(folder.root, 0o711 | statSync(folder.root).mode);
    const unpacked = await unpack(wanted, scratch, say);
    say('Playing the log…');
    await replay(scratch, unpacked, () => Promise.resolve());

    renameSync(scratch.path('mariadb'), folder.path('mariadb'));
    for (const name of readdirSync(scratch.path('files'))) renameSync(scratch.path('files', name), folder.path(name));
    keepRecipient(folder, wanted.key.recipient);
    return Math.min(wanted.moment ?? Infinity, unpacked.reaches);
  } finally {
    rmSync(scratch.root, { recursive: true, force: true });
    if (!wasThere && readdirSync(folder.root).length === 0) rmdirSync(folder.root);
    claim.close();
  }
}

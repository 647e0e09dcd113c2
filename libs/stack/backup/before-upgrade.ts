import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { SetupProblem, type Site } from '#platform/config';
import { installMissing } from '../install/debian-packages.js';
import type { Report } from '../stack.js';
import { BACKUP_PROGRAMS, Backups } from './backups.js';
import { keyFileOf, recipientOf } from './sealing.js';
import { readBackupState } from './state.js';
import { timeText } from './times.js';

const FOLDER = 'before-upgrade';
/** A migration that fails is tried again at every start, and each try must not leave another copy. */
const RECENT = 3_600_000;

/** Makes sure that the database can be restored to this moment, or refuses. */
export async function backUpBeforeUpgrade(site: Site, say: Report): Promise<void> {
  say('This release changes the database. Backing it up first…');
  try {
    const place = (await bringUpToDate(site)) ?? (await copyBeside(site, say));
    say(
      `To go back, run the earlier release’s: keepsake restore --data NEW_FOLDER --key "${keyFileOf(site.folder)}" ${place}`,
    );
  } catch (error) {
    throw new SetupProblem(
      `Could not back up the database, so it has not been changed: ${(error as Error).message}\nMend that. Or back it up yourself, and then run: keepsake migrate`,
    );
  }
}

/** They hold what people have since deleted, so they are kept no longer than other backups. */
export function removeOldUpgradeCopies(site: Site): void {
  for (const { path, age } of copiesIn(site)) if (age > site.settings.backup.keepFor) rmSync(path, { recursive: true });
}

/** A backup that is being kept up needs only the last of the log. Returns the options that restore it. */
async function bringUpToDate(site: Site): Promise<string | null> {
  const place = readBackupState(site.folder)?.to;
  if (!place) return null;
  // A restore stops before a whole second, so one must begin between the last write and the first change.
  await setTimeout(1000);
  const { baseAt, shippedAt } = await (await Backups.open(site, place)).ship();
  return baseAt ? `--from "${place}" --to "${timeText(shippedAt)}"` : null;
}

async function copyBeside(site: Site, say: Report): Promise<string> {
  const place = site.folder.path(FOLDER);
  if (!copiesIn(site).some(({ age, isWhole }) => isWhole && age < RECENT)) {
    const backups = await Backups.open(site, place, { once: true });
    await installMissing(BACKUP_PROGRAMS, say);
    await recipientOf(site.folder);
    mkdirSync(place, { recursive: true, mode: 0o700 });
    await backups.takeBase();
  }
  return `--from "${place}"`;
}

function copiesIn({ folder }: Site): { path: string; age: number; isWhole: boolean }[] {
  const names = existsSync(folder.path(FOLDER)) ? readdirSync(folder.path(FOLDER)) : [];
  return names
    .filter((name) => name.startsWith('keepsake-'))
    .map((name) => join(folder.path(FOLDER), name))
    .map((path) => ({
      path,
      age: Date.now() - statSync(path).mtimeMs,
      isWhole: readdirSync(path).some((part) => part.endsWith('.done')),
    }));
}

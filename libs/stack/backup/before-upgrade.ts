import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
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
/** A migration that fails is tried again at every start. The backup to go back to is the one from before its first try. */
const UNFINISHED = 'unfinished-upgrade.txt';

/** Makes sure that the database can be restored to this moment, or refuses. */
export async function backUpBeforeUpgrade(site: Site, say: Report): Promise<void> {
  const marker = site.folder.path(UNFINISHED);
  if (existsSync(marker)) return say(`An earlier try did not finish. ${readFileSync(marker, 'utf8')}`);
  say('This release changes the database. Backing it up first…');
  try {
    const keptUp = await bringUpToDate(site).catch((error: Error) => say(`The usual backup failed: ${error.message}`));
    const place = keptUp ?? (await copyBeside(site, say));
    const advice = `To go back to ${timeText(Date.now())}, run the earlier release’s: keepsake restore --data NEW_FOLDER --key "${keyFileOf(site.folder)}" ${place}`;
    writeFileSync(marker, advice);
    say(advice);
  } catch (error) {
    throw new SetupProblem(
      `Could not back up the database, so it has not been changed: ${(error as Error).message}\nMend that. Or back it up yourself, and then run: keepsake migrate`,
    );
  }
}

/** Once the site can take writes, the next upgrade needs a backup of its own. */
export function endUpgrade(site: Site): void {
  rmSync(site.folder.path(UNFINISHED), { force: true });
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
  const backups = await Backups.open(site, place, { once: true });
  await installMissing(BACKUP_PROGRAMS, say);
  await recipientOf(site.folder);
  mkdirSync(place, { recursive: true, mode: 0o700 });
  await backups.takeBase();
  return `--from "${place}"`;
}

function copiesIn({ folder }: Site): { path: string; age: number }[] {
  const names = existsSync(folder.path(FOLDER)) ? readdirSync(folder.path(FOLDER)) : [];
  return names
    .filter((name) => name.startsWith('keepsake-'))
    .map((name) => join(folder.path(FOLDER), name))
    .map((path) => ({ path, age: Date.now() - statSync(path).mtimeMs }));
}

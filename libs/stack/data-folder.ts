import { constants, accessSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { type DataFolder, SetupProblem, projectPath } from '#platform/config';

/** Makes the folder if it is new, with a keepsake.yml that shows the common settings. */
export function prepareDataFolder(folder: DataFolder): void {
  try {
    mkdirSync(folder.root, { recursive: true });
    accessSync(folder.root, constants.W_OK);
    const settings = folder.path('keepsake.yml');
    if (!existsSync(settings))
      writeFileSync(settings, readFileSync(projectPath('config/keepsake.yml')), { mode: 0o600 });
  } catch (error) {
    throw new SetupProblem(`Cannot use ${folder.root} as the data folder: ${(error as Error).message}`);
  }
}

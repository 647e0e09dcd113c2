import { existsSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { DataFolder, projectPath } from '#platform/config';
import { runningSite } from '#stack';

const DEFAULT_FOLDER = 'data';

/** Progress goes to standard error, which leaves standard output to the result. */
export function say(message: string): void {
  console.error(message);
}

/** Every subcommand works on one data folder. */
export function siteCommand(parent: Command, name: string, description: string): Command {
  const data = new Option('--data <dir>', 'the site’s data folder').env('KEEPSAKE_DATA').default(DEFAULT_FOLDER);
  return parent.command(name).description(description).addOption(data);
}

export interface SiteOptions {
  data: string;
}

export function folderOf({ data }: SiteOptions): DataFolder {
  return new DataFolder(data);
}

/** Someone who has only ever run `npm start`, and still has it running, means that site. */
export function existingFolderOf(options: SiteOptions): DataFolder {
  const demo = new DataFolder(projectPath('.demo'));
  if (options.data !== DEFAULT_FOLDER || existsSync(options.data) || !runningSite(demo)) return folderOf(options);
  say(`Using the running demo, in ${demo.root}. Name another site with --data.`);
  return demo;
}

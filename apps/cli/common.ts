import { type Command, Option } from 'commander';
import { DataFolder } from '#platform/config';

/** Progress goes to standard error, which leaves standard output to the result. */
export function say(message: string): void {
  console.error(message);
}

/** Every subcommand works on one data folder. */
export function siteCommand(parent: Command, name: string, description: string): Command {
  const data = new Option('--data <dir>', 'the site’s data folder').env('KEEPSAKE_DATA').default('data');
  return parent.command(name).description(description).addOption(data);
}

export interface SiteOptions {
  data: string;
}

export function folderOf({ data }: SiteOptions): DataFolder {
  return new DataFolder(data);
}

import { existsSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { type Command, type CommandOptions, InvalidArgumentError, Option } from 'commander';
import { DataFolder, SetupProblem, projectPath } from '#platform/config';
import { runningSite } from '#stack/running';
import { wholeNumberFrom } from '#text';

const DEFAULT_FOLDER = 'data';

/** Progress goes to standard error, which leaves standard output to the result. */
export function say(message: string): void {
  console.error(message);
}

/** Every subcommand works on one data folder. */
export function siteCommand(parent: Command, name: string, description: string, options?: CommandOptions): Command {
  const data = new Option('--data <dir>', 'the site’s data folder').env('KEEPSAKE_DATA').default(DEFAULT_FOLDER);
  return parent.command(name, options).description(description).addOption(data);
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

export function requireExisting(folder: DataFolder): DataFolder {
  if (existsSync(folder.path('keepsake.yml')) || existsSync(folder.path('traffic.yml'))) return folder;
  throw new SetupProblem(`There is no site in ${folder.root}. Name its data folder with --data.`);
}

export function wholeNumberUpTo(max: number): (typed: string) => number {
  return (typed) => {
    const number = wholeNumberFrom(typed);
    if (number && number <= max) return number;
    throw new InvalidArgumentError(`Give a number from 1 to ${max}.`);
  };
}

/** One of `choices`, in any letter case and with any separator. */
export function oneOf<Choice extends string>(choices: readonly Choice[]): (typed: string) => Choice {
  const plain = (text: string): string => text.toLowerCase().replace(/[\s._:-]/g, '');
  return (typed) => {
    const choice = choices.find((candidate) => plain(candidate) === plain(typed));
    if (!choice) throw new InvalidArgumentError(`Choose from: ${choices.join(', ')}.`);
    return choice;
  };
}

export function printTable(rows: (string | number)[][]): void {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => String(row[column]).length));
  for (const row of rows)
    console.log(
      row
        .map((cell, column) => String(cell).padEnd(widthOf(column)))
        .join('  ')
        .trimEnd(),
    );
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}

export async function readPassword(): Promise<string> {
  if (process.stdin.isTTY) say('Type the password, then Enter and Ctrl-D.');
  return (await text(process.stdin)).split(/\r?\n/)[0]!;
}

import type { Command } from 'commander';
import { installEverything } from '#stack';
import { say } from './common.js';

export function addInstall(program: Command): void {
  program
    .command('install')
    .description('install all the programs that a site uses, and start nothing; start does this by itself as needed')
    .action(async () => {
      await installEverything(say);
      console.log('All is installed.');
    });
}

import type { Command } from 'commander';
import { statusOf } from '#stack/running';
import { type SiteOptions, existingFolderOf, printJson, printTable, siteCommand } from './common.js';

export function addStatus(program: Command): void {
  siteCommand(program, 'status', 'list the site’s processes')
    .option('--json', 'print [{name, pid, port, state}]')
    .action((options: SiteOptions & { json?: boolean }) => {
      const folder = existingFolderOf(options);
      const processes = statusOf(folder);
      if (options.json) return printJson(processes);
      if (processes.length === 0) return console.log(`No site has been started from ${folder.root}.`);

      printTable([
        ['NAME', 'PID', 'PORT', 'STATE'],
        ...processes.map(({ name, pid, port, state }) => [name, pid ?? '-', port ?? '-', state]),
      ]);
    });
}

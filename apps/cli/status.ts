import type { Command } from 'commander';
import { statusOf } from '#stack';
import { type SiteOptions, existingFolderOf, siteCommand } from './common.js';

export function addStatus(program: Command): void {
  siteCommand(program, 'status', 'list the site’s processes')
    .option('--json', 'print [{name, pid, port, state}]')
    .action((options: SiteOptions & { json?: boolean }) => {
      const folder = existingFolderOf(options);
      const processes = statusOf(folder);
      if (options.json) return console.log(JSON.stringify(processes, null, 2));
      if (processes.length === 0) return console.log(`No site has been started from ${folder.root}.`);

      for (const { name, pid, port, state } of [
        { name: 'NAME', pid: 'PID', port: 'PORT', state: 'STATE' },
        ...processes,
      ]) {
        console.log(`${name.padEnd(18)} ${String(pid ?? '-').padEnd(8)} ${String(port ?? '-').padEnd(6)} ${state}`);
      }
    });
}

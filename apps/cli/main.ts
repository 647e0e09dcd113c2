import { Command } from 'commander';
import { SetupProblem } from '#platform/config';
import { addImport } from './import.js';
import { addMigrate } from './migrate.js';
import { addStart } from './start.js';
import { addStatus } from './status.js';
import { addUsers } from './users.js';

const program = new Command('keepsake')
  .description('Runs and looks after an archive for fanworks.')
  .showHelpAfterError('Add --help to see how it is used.');
for (const add of [addStart, addStatus, addMigrate, addUsers, addImport]) add(program);

try {
  await program.parseAsync();
} catch (error) {
  // A system call's own message names the file and the cause. Anything else is a bug, and its trace is wanted.
  const isExplained = error instanceof SetupProblem || (error instanceof Error && 'syscall' in error);
  console.error(isExplained ? error.message : error);
  process.exitCode = 1;
}
// A start that was interrupted may have left work pending. Wait only for the output to be written.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));

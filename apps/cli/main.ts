import { SetupProblem } from '#platform/config';
import { log } from '#platform/logging';
import { keepsakeCommand } from './program.js';

// A command says in its own words what is wrong.
log.level = 'silent';

const program = await keepsakeCommand(process.argv[2]);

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

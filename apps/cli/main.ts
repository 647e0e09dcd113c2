import { Command } from 'commander';
import { SetupProblem } from '#platform/config';
import { log } from '#platform/logging';

const SUBCOMMANDS: Record<string, () => Promise<(program: Command) => void>> = {
  start: async () => (await import('./start.js')).addStart,
  status: async () => (await import('./status.js')).addStatus,
  doctor: async () => (await import('./doctor/doctor.js')).addDoctor,
  traffic: async () => (await import('./traffic/traffic.js')).addTraffic,
  flags: async () => (await import('./flags.js')).addFlags,
  maintenance: async () => (await import('./maintenance.js')).addMaintenance,
  counts: async () => (await import('./counts.js')).addCounts,
  mail: async () => (await import('./mail.js')).addMail,
  migrate: async () => (await import('./migrate.js')).addMigrate,
  alerts: async () => (await import('./alerts.js')).addAlerts,
  cluster: async () => (await import('./cluster.js')).addCluster,
  backup: async () => (await import('./backup.js')).addBackup,
  restore: async () => (await import('./restore.js')).addRestore,
  users: async () => (await import('./users.js')).addUsers,
  admins: async () => (await import('./admins.js')).addAdmins,
  reindex: async () => (await import('./reindex.js')).addReindex,
  seed: async () => (await import('./seed/seed.js')).addSeed,
  import: async () => (await import('./import.js')).addImport,
};

// A command says in its own words what is wrong.
log.level = 'silent';

const program = new Command('keepsake')
  .description('Runs and looks after an archive for fanworks.')
  .showHelpAfterError('Add --help to see how it is used.');
// Loading only the subcommand that was asked for halves the time that a small one takes.
const asked = Object.entries(SUBCOMMANDS).filter(([name]) => name === process.argv[2]);
for (const [, load] of asked.length > 0 ? asked : Object.entries(SUBCOMMANDS)) (await load())(program);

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

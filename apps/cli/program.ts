import { Command } from 'commander';

const SUBCOMMANDS: Record<string, () => Promise<(program: Command) => void>> = {
  start: async () => (await import('./start.js')).addStart,
  setup: async () => (await import('./setup/setup.js')).addSetup,
  install: async () => (await import('./install.js')).addInstall,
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
  locales: async () => (await import('./locales/locales.js')).addLocales,
  import: async () => (await import('./import.js')).addImport,
};

/** Loading only the subcommand that was `asked` for halves the time that a small one takes. */
export async function keepsakeCommand(asked = ''): Promise<Command> {
  const program = new Command('keepsake')
    .description('Runs and looks after an archive for fanworks.')
    .showHelpAfterError('Add --help to see how it is used.');
  const wanted = Object.hasOwn(SUBCOMMANDS, asked) ? [SUBCOMMANDS[asked]!] : Object.values(SUBCOMMANDS);
  for (const load of wanted) (await load())(program);
  return program;
}

import type { Command } from 'commander';
import { ADMIN_ROLES, AdminAccounts, type AdminRole, AdminsModule } from '#archive/admins';
import { SetupProblem } from '#platform/config';
import {
  type SiteOptions,
  existingFolderOf,
  oneOf,
  printTable,
  readPassword,
  requireExisting,
  say,
  siteCommand,
} from './common.js';
import { withArchive } from './with-archive.js';

export function addAdmins(program: Command): void {
  const admins = program.command('admins').description('manage admins’ accounts');
  const roleHelp = `may be repeated (${ADMIN_ROLES.join(', ')})`;
  siteCommand(admins, 'create', 'create an admin, who logs in at /admin/login')
    .argument('<name>', 'the admin’s name')
    .requiredOption('--email <address>', 'the email address')
    .option('--password-stdin', 'read the password from standard input; left out, they are mailed a link to choose one')
    .option('--role <role>', `give a role; ${roleHelp}`, collectRole)
    .action(create);
  siteCommand(admins, 'list', 'show every admin, with their roles').action((options: SiteOptions) =>
    withAccounts(options, async (accounts) => {
      const rows = (await accounts.list()).map(({ name, email, roles, locked }) => [
        name,
        email,
        locked ? 'locked' : 'active',
        roles,
      ]);
      printTable([['NAME', 'EMAIL', 'STATE', 'ROLES'], ...rows]);
    }),
  );
  siteCommand(admins, 'roles', 'replace an admin’s roles')
    .argument('<name>', 'the admin’s name')
    .option('--role <role>', `a role to hold; ${roleHelp}`, collectRole)
    .option('--none', 'take every role away')
    .action(async (name: string, options: SiteOptions & { role?: AdminRole[]; none?: boolean }) => {
      if (Boolean(options.role) === Boolean(options.none))
        throw new SetupProblem('Give either --role or --none. To see the roles, run: keepsake admins list');
      await withAccounts(options, (accounts) => accounts.setRoles(name, options.role ?? []));
      console.log(`${name} has these roles: ${options.role?.join(', ') ?? 'none'}.`);
    });

  siteCommand(admins, 'reset-totp', 'turn off two-step login for an admin who has lost their app and backup codes')
    .argument('<name>', 'the admin’s name')
    .action(async (name: string, options: SiteOptions) => {
      await withAccounts(options, (accounts) => accounts.resetTwoSteps(name));
      console.log(`${name} now logs in with their password alone.`);
    });

  for (const [verb, does] of Object.entries({
    lock: 'end an admin’s logins, and refuse new ones',
    unlock: 'let an admin log in again',
  })) {
    siteCommand(admins, verb, does)
      .argument('<name>', 'the admin’s name')
      .action(async (name: string, options: SiteOptions) => {
        await withAccounts(options, (accounts) => accounts.setLocked(name, verb === 'lock'));
        console.log(`${name} is ${verb}ed.`);
      });
  }
}

async function create(
  name: string,
  options: SiteOptions & { email: string; passwordStdin?: boolean; role?: AdminRole[] },
): Promise<void> {
  const password = options.passwordStdin ? await readPassword() : undefined;
  await withArchive(existingFolderOf(options), [AdminsModule], (app) =>
    app.get(AdminAccounts).create({ name, email: options.email, password }, options.role ?? []),
  );
  console.log(`Created ${name}.`);
  if (password === undefined) say('A link for choosing a password is mailed to them while the site runs.');
  if (!options.role)
    say(`They have no role yet. To let them do everything: keepsake admins roles ${name} --role superadmin`);
}

function withAccounts(options: SiteOptions, work: (accounts: AdminAccounts) => Promise<void>): Promise<void> {
  return withArchive(requireExisting(existingFolderOf(options)), [AdminsModule], (app) => work(app.get(AdminAccounts)));
}

function collectRole(typed: string, earlier: AdminRole[] = []): AdminRole[] {
  return [...earlier, ...typed.split(',').map(oneOf(ADMIN_ROLES))];
}

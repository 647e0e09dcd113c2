import { type Command, InvalidArgumentError } from 'commander';
import { ROLES, Registration, type Role, UsersModule } from '#archive/users';
import { type SiteOptions, existingFolderOf, readPassword, siteCommand } from './common.js';
import { withArchive } from './with-archive.js';

export function addUsers(program: Command): void {
  const users = program.command('users').description('manage members’ accounts');
  siteCommand(users, 'create', 'create a member who can log in at once')
    .argument('<name>', 'the username')
    .requiredOption('--email <address>', 'the email address')
    .requiredOption('--password-stdin', 'read the password from the first line of standard input')
    .option('--role <role>', `give a role; may be repeated (${ROLES.join(', ')})`, collectRole)
    .action(create);
}

async function create(username: string, options: SiteOptions & { email: string; role?: Role[] }): Promise<void> {
  const password = await readPassword();
  const member = await withArchive(existingFolderOf(options), [UsersModule], (app) =>
    app.get(Registration).createActivated({ username, email: options.email, password }, options.role),
  );
  console.log(`Created ${member.username}.`);
}

function collectRole(typed: string, earlier: Role[] = []): Role[] {
  const role = ROLES.find((name) => name === typed.toLowerCase().replace(/[ -]/g, '_'));
  if (!role) throw new InvalidArgumentError(`Choose from: ${ROLES.join(', ')}.`);
  return [...earlier, role];
}

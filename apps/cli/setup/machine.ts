import { existsSync, readdirSync } from 'node:fs';
import { type DataFolder, SetupProblem } from '#platform/config';
import { isRoot } from '#stack';
import { refuseAnotherService } from './service.js';

export function checkMachine(folder: DataFolder): void {
  if (!isRoot()) throw new SetupProblem('This installs a service, so run it with sudo.');
  if (!existsSync('/run/systemd/system')) throw new SetupProblem('This needs systemd, which is not running here.');
  checkPlace(folder.root);
  checkContents(folder);
  refuseAnotherService();
}

/** The whole folder is given to the service's user, and systemd hides or protects these places. */
export function checkPlace(path: string): void {
  if (/^\/(?:boot|etc|home|root|tmp|usr|var\/tmp)(?:\/|$)|^\/[^/]*$|[^\w./-]/.test(path))
    throw new SetupProblem(
      `The service cannot use ${path}. Choose a folder of its own with a plain name, outside the home and system folders, such as /var/lib/keepsake.`,
    );
}

export function checkContents(folder: DataFolder): void {
  if (holdsSomething(folder.root) && !['keepsake.yml', 'secrets.json'].some((name) => existsSync(folder.path(name))))
    throw new SetupProblem(`${folder.root} holds something that is not a site. Choose a new or empty folder.`);
}

export function holdsSomething(folder: string): boolean {
  return existsSync(folder) && readdirSync(folder).some((name) => name !== 'lost+found');
}

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Handlebars from 'handlebars';
import { type DataFolder, SetupProblem, projectPath } from '#platform/config';
import { runProgram } from '#stack';

export const USER = 'keepsake';
/** Before the place of npm's own link on root's PATH. */
export const COMMAND = '/usr/local/sbin/keepsake';

const UNITS = '/etc/systemd/system';
const MARK = 'Written by keepsake setup';

export function refuseAnotherService(): void {
  const unit = join(UNITS, 'keepsake.service');
  if (existsSync(unit) && !readFileSync(unit, 'utf8').includes(MARK))
    throw new SetupProblem(
      `${unit} was not made by this command, so it is left alone. Was this machine set up by Ansible?`,
    );
}

/** Returns once the site is up. */
export async function installService(folder: DataFolder, release: string): Promise<void> {
  const setup = [process.execPath, projectPath('bin/keepsake')].map((word) => `'${word.replaceAll("'", `'\\''`)}'`);
  const values = { mark: MARK, user: USER, command: COMMAND, data: folder.root, release, setup: setup.join(' ') };
  const write = (template: string, path: string, mode: number): void => {
    const source = readFileSync(projectPath('config/service', `${template}.hbs`), 'utf8');
    writeFileSync(path, Handlebars.compile(source, { noEscape: true, strict: true })(values), { mode });
  };
  write('keepsake', COMMAND, 0o755);
  for (const unit of ['keepsake.service', 'keepsake-verify.service', 'keepsake-verify.timer'])
    write(unit, join(UNITS, unit), 0o644);

  await runProgram(['systemctl', 'daemon-reload']);
  await runProgram(['systemctl', 'enable', 'keepsake.service']);
  await runProgram(['systemctl', 'enable', '--now', 'keepsake-verify.timer']);
  await runProgram(['systemctl', 'restart', 'keepsake.service']).catch(async () => {
    const output = await runProgram(['journalctl', '--unit=keepsake', '--lines=15', '--output=cat']);
    throw new SetupProblem(`The site did not start, and is being tried again:\n${output}`);
  });
}

/** The site prints one as it starts, for as long as it has no admin. */
export async function firstAdminLink(): Promise<string | undefined> {
  const run = await runProgram(['systemctl', 'show', '--value', '--property=InvocationID', 'keepsake']);
  const output = await runProgram(['journalctl', '--output=cat', `_SYSTEMD_INVOCATION_ID=${run.trim()}`]);
  return /https:\S+\/admin\/first\?\S+/.exec(output)?.[0];
}

import { existsSync, mkdirSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { DataFolder, SetupProblem, readSettings } from '#platform/config';
import { installEverything, runProgram } from '#stack';
import { keyFileOf, readBackupState } from '#stack/backups';
import { say } from '../common.js';
import { type Answers, askAbout, answersIn } from './answers.js';
import { obtainCertificate, prepareCertificate } from './certificate.js';
import { checkMachine, holdsSomething } from './machine.js';
import { installRelease } from './release.js';
import { COMMAND, USER, firstAdminLink, installService } from './service.js';
import { saveSettings } from './site-settings.js';

interface Options {
  data: string;
  yes?: boolean;
  acmeServer?: string;
}

export function addSetup(program: Command): void {
  program
    .command('setup')
    .description('make this machine a public site: a service, HTTPS, mail and backups; run it again to upgrade')
    .addOption(new Option('--data <dir>', 'the site’s data folder').env('KEEPSAKE_DATA').default('/var/lib/keepsake'))
    .option('--yes', 'ask nothing: take the answers from keepsake.yml and the environment')
    .option('--acme-server <url>', 'where certificates come from (default: Let’s Encrypt)')
    .action(setUp);
}

async function setUp({ data, yes, acmeServer }: Options): Promise<void> {
  const folder = new DataFolder(data);
  checkMachine(folder);
  const settings = readSettings(folder);
  if (!yes && !process.stdin.isTTY)
    throw new SetupProblem('There is no terminal to ask questions on. Give the answers as settings, and add --yes.');
  const answers = yes ? answersIn(settings) : await askAbout(settings);

  await installEverything(say, ['certbot', 'openssl']);
  await runProgram(['id', USER]).catch(() =>
    runProgram(['useradd', '--system', '--home-dir', folder.root, '--shell', '/usr/sbin/nologin', USER]),
  );
  await prepareCertificate(answers.domain);
  saveSettings(folder, answers);
  await runProgram(['chown', '--recursive', '--no-dereference', `${USER}:${USER}`, folder.root]);
  say('Copying this release, and starting it as a service…');
  await installService(folder, await installRelease());

  const failures = await tryEach({
    'get a certificate': () => obtainCertificate(answers, acmeServer),
    'begin the backups': () => beginBackups(folder, answers),
    'send a test mail': () => runProgram([COMMAND, 'alerts', 'test']),
  });
  const link = await firstAdminLink();
  console.log(`The site runs at https://${answers.domain}, and starts with the machine.`);
  if (link) console.log(`To make the first admin, open this within a day:\n  ${link}`);
  if (existsSync(keyFileOf(folder)))
    console.log(`Keep a copy of ${keyFileOf(folder)} away from this machine. No backup can be restored without it.`);
  if (failures.length > 0) throw new SetupProblem(`${failures.join('\n')}\nMend that, and run setup again.`);
  console.log(`A test mail is on its way to ${answers.email}.`);
}

/** One that fails does not hold up the others. Returns what went wrong. */
async function tryEach(steps: Record<string, () => Promise<unknown>>): Promise<string[]> {
  const failures: string[] = [];
  for (const [name, step] of Object.entries(steps)) {
    say(`Going to ${name}…`);
    await step().catch((error: Error) => failures.push(`Could not ${name}: ${error.message}`));
  }
  return failures;
}

/** From then on the running site ships its log, and takes a base each day. */
async function beginBackups(folder: DataFolder, { backupTo }: Answers): Promise<void> {
  // One that was in use and has gone is on a disk that is not mounted.
  if (backupTo.startsWith('/') && readBackupState(folder)?.to !== backupTo) {
    mkdirSync(backupTo, { recursive: true });
    // A folder that holds something else is not ours to give away.
    if (!holdsSomething(backupTo)) await runProgram(['chown', `${USER}:${USER}`, backupTo]);
  }
  await runProgram([COMMAND, 'backup']);
}

import { existsSync } from 'node:fs';
import which from 'which';
import { SetupProblem, projectPath } from '#platform/config';
import { type Command, isRoot, runProgram } from '../run-program.js';

/** MariaDB's `-core` packages hold the programs without the system-wide service. */
const PACKAGE_OF = {
  age: 'age',
  'ansible-lint': 'ansible-lint',
  certbot: 'certbot',
  'chromium-headless-shell': 'chromium-headless-shell',
  debootstrap: 'debootstrap',
  epubcheck: 'epubcheck',
  feedparser: 'python3-feedparser',
  haproxy: 'haproxy',
  ip: 'iproute2',
  mariadb: 'mariadb-client-core',
  'mariadb-backup': 'mariadb-backup',
  'mariadb-binlog': 'mariadb-client',
  'mariadb-install-db': 'mariadb-server-core',
  mariadbd: 'mariadb-server-core',
  memcached: 'memcached',
  my_print_defaults: 'mariadb-client-core',
  nginx: 'nginx',
  'Noto CJK fonts': 'fonts-noto-cjk',
  'Noto emoji': 'fonts-noto-color-emoji',
  'Noto fonts': 'fonts-noto-core',
  openssl: 'openssl',
  pdftotext: 'poppler-utils',
  'pt-online-schema-change': 'percona-toolkit',
  'redis-server': 'redis-server',
  ssh: 'openssh-client',
  'systemd-nspawn': 'systemd-container',
  wrk: 'wrk',
  // This package brings Galera itself too.
  wsrep_sst_mariabackup: 'mariadb-server',
  xz: 'xz-utils',
  zstd: 'zstd',
};
/** What is not a program is known by one of its files. */
const FILE_OF: Partial<Record<Program, string>> = {
  feedparser: '/usr/lib/python3/dist-packages/feedparser/__init__.py',
  'Noto CJK fonts': '/usr/share/fonts/opentype/noto/NotoSerifCJK-Regular.ttc',
  'Noto emoji': '/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf',
  'Noto fonts': '/usr/share/fonts/truetype/noto/NotoSerif-Regular.ttf',
};
const SERVICE_OF: Record<string, string> = {
  haproxy: 'haproxy',
  'mariadb-server': 'mariadb',
  memcached: 'memcached',
  nginx: 'nginx',
  'redis-server': 'redis-server',
};

export type Program = keyof typeof PACKAGE_OF;

export function findProgram(name: string): string | null {
  // Debian keeps servers in /usr/sbin, which is not on an ordinary user's PATH.
  return which.sync(name, { path: `${process.env.PATH}:/usr/sbin`, nothrow: true });
}

export async function installMissing(
  programs: Program[],
  say: (message: string) => void,
  signal?: AbortSignal,
): Promise<void> {
  const missing = programs.filter((program) => !existsSync(FILE_OF[program] ?? findProgram(program) ?? ''));
  const packages = [...new Set(missing.map((program) => PACKAGE_OF[program]))];
  if (packages.length === 0) return;

  const failure = (cause: string): SetupProblem =>
    new SetupProblem(
      `Could not install ${packages.join(', ')}: ${cause}\nRun this, then try again:\n  ${lineToRun(packages)}`,
    );
  if (!findProgram('apt-get')) throw failure('this machine has no apt-get.');
  if (!isRoot() && !findProgram('sudo')) throw failure('this needs root, and the machine has no sudo.');

  say(`Missing: ${packages.join(', ')}. Installing with apt…`);
  const install: Command = [projectPath('bin/install-packages'), ...packages];
  // sudo asks for a password on the terminal, if there is one.
  const sudo: Command = process.stdin.isTTY ? ['sudo'] : ['sudo', '--non-interactive'];
  await runProgram(isRoot() ? install : [...sudo, ...install], { signal }).catch((error: Error) => {
    throw error instanceof SetupProblem ? failure(error.message) : error;
  });
}

function lineToRun(packages: string[]): string {
  const services = packages.flatMap((name) => SERVICE_OF[name] ?? []);
  const steps = ['apt-get update', `apt-get install --no-install-recommends ${packages.join(' ')}`];
  if (services.length > 0) steps.push(`systemctl disable --now ${services.join(' ')}`);
  return steps.map((step) => (isRoot() ? step : `sudo ${step}`)).join(' && ');
}

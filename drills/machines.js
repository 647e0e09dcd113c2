// Debian machines under systemd-nspawn, on a network of their own that leads nowhere else.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, readFileSync, readdirSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { projectPath } from '#platform/config';
import { installMissing } from '#stack';
import { runProgram } from '../dist/libs/stack/run-program.js';
import { debianImage } from './debian.js';
import { until } from './timing.js';

const run = (...command) => runProgram(command);
const BASE = 'systemd systemd-sysv dbus python3 python3-apt openssh-server iproute2 procps'.split(' ');
const NETWORK = `keepsake-${process.pid}`;

/** `work` is given the machines, and a way to run a command on their network. They can install `packages`, and nothing else. */
export async function withMachines(count, scratch, work, packages = packagesOfRoles()) {
  await installMissing(['ip', 'systemd-nspawn', 'ansible-lint', 'ssh', 'age'], console.error);
  const image = await debianImage('drill-debian', BASE);
  await run('chroot', image, 'apt-get', 'update');
  await run('chroot', image, 'apt-get', 'install', '--download-only', '--yes', '--no-install-recommends', ...packages);
  const key = join(scratch, 'ssh-key');
  await run('ssh-keygen', '-q', '-t', 'ed25519', '-N', '', '-f', key);
  const onNetwork = (...command) => run('ip', 'netns', 'exec', NETWORK, ...command);
  const ssh = [
    '-i',
    key,
    '-o',
    'StrictHostKeyChecking=no',
    '-o',
    'UserKnownHostsFile=/dev/null',
    '-o',
    'LogLevel=ERROR',
  ];

  const undo = [];
  try {
    await addNamespace(NETWORK, undo);
    await ip(NETWORK, 'link add switch type bridge', 'address add 10.77.0.1/24 dev switch', 'link set switch up');
    const machines = [];
    for (let number = 1; number <= count; number++) {
      const machine = await boot(number, image, scratch, `${key}.pub`, undo);
      machine.run = (line) => onNetwork('ssh', ...ssh, `root@${machine.address}`, line);
      await until(() =>
        machine.run('true').then(
          () => true,
          () => false,
        ),
      );
      machines.push(machine);
    }
    return await work({ machines, onNetwork, ssh });
  } finally {
    for (const step of undo.toReversed()) await step();
  }
}

async function boot(number, image, scratch, publicKey, undo) {
  const [name, address, namespace] = [`host${number}`, `10.77.0.${10 + number}`, `${NETWORK}-${number}`];
  const root = join(scratch, name);
  await run('cp', '--archive', image, root);
  mkdirSync(join(root, 'root/.ssh'), { recursive: true });
  copyFileSync(publicKey, join(root, 'root/.ssh/authorized_keys'));
  // Or Ansible would try to fetch the lists of packages again.
  await run('touch', join(root, 'var/lib/apt/lists'));

  await addNamespace(namespace, undo);
  await ip(
    NETWORK,
    `link add ${name} type veth peer name eth0 netns ${namespace}`,
    `link set ${name} master switch up`,
  );
  await ip(namespace, `address add ${address}/24 dev eth0`, 'link set eth0 up');

  // systemd inside takes over the control group that it finds itself in, so it gets a new one.
  const groups = ownControlGroups().map((parent) => join(parent, namespace));
  for (const group of groups) mkdirSync(group);
  undo.push(() => groups.forEach(removeControlGroup));
  const enter = groups.map((group) => `echo $$ >${group}/cgroup.procs`).join(' && ');
  const options = [
    '--boot',
    '--register=no',
    '--keep-unit',
    '--capability=CAP_NET_ADMIN',
    '--link-journal=no',
    '--resolv-conf=off',
    '--console=read-only',
    `--machine=${name}`,
  ];
  const nspawn = [
    'systemd-nspawn',
    '--directory',
    root,
    ...options,
    `--network-namespace-path=/run/netns/${namespace}`,
  ];
  const child = spawn('setpriv', ['--pdeathsig', 'TERM', 'sh', '-c', `${enter} && exec "$@"`, 'sh', ...nspawn], {
    stdio: 'ignore',
  });
  const ended = once(child, 'exit');
  undo.push(() => (child.kill('SIGTERM'), ended));
  return { name, address, root };
}

async function addNamespace(name, undo) {
  await run('ip', 'netns', 'add', name);
  undo.push(() => run('ip', 'netns', 'delete', name));
  await ip(name, 'link set lo up');
}

async function ip(namespace, ...commands) {
  for (const command of commands) await run('ip', '-n', namespace, ...command.split(' '));
}

function ownControlGroups() {
  const lines = readFileSync('/proc/self/cgroup', 'utf8');
  const [unified, named] = [/^0::(.*)$/m.exec(lines)?.[1], /:name=systemd:(.*)$/m.exec(lines)?.[1]];
  return named ? [`/sys/fs/cgroup/systemd${named}`, `/sys/fs/cgroup/unified${unified}`] : [`/sys/fs/cgroup${unified}`];
}

function removeControlGroup(group) {
  for (const entry of readdirSync(group, { withFileTypes: true }))
    if (entry.isDirectory()) removeControlGroup(join(group, entry.name));
  rmdirSync(group);
}

function packagesOfRoles() {
  const files = readdirSync(projectPath('ansible/roles')).map((role) =>
    projectPath('ansible/roles', role, 'vars/main.yml'),
  );
  const variables = files
    .filter((file) => existsSync(file))
    .flatMap((file) => Object.entries(parse(readFileSync(file, 'utf8'))));
  return variables.flatMap(([name, value]) => (name.endsWith('_packages') ? value : []));
}

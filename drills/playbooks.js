// Runs the playbooks on machines that have no way out, with archives made from this machine's own programs.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse, stringify } from 'yaml';
import { projectPath } from '#platform/config';
import { ensureOpenSearch, ensureTypst } from '#stack';
import { runProgram } from '../dist/libs/stack/run-program.js';

export const DOMAIN = 'archive.example';

const run = (...command) => runProgram(command);

/** The example inventory for one host, or with `groups` another, with new secrets in an encrypted vault. */
export async function playbooksFor({ machines, onNetwork, ssh }, scratch, groups) {
  const inventory = parse(readFileSync(projectPath('ansible/inventories/one-host/hosts.yml'), 'utf8'));
  if (groups) {
    const hostsOf = (names) => ({ hosts: Object.fromEntries(names.map((name) => [name, null])) });
    const children = Object.fromEntries(Object.entries(groups).map(([group, names]) => [group, hostsOf(names)]));
    inventory.all.hosts = Object.fromEntries(
      machines.map(({ name, address }) => [name, { ansible_host: address, private_address: address }]),
    );
    inventory.all.children = { ...children, application: { children: { front_ends: null, web: null, workers: null } } };
  } else inventory.all.hosts.archive.ansible_host = machines[0].address;

  const variables = join(scratch, 'inventory/group_vars/all');
  mkdirSync(variables, { recursive: true });
  writeFileSync(join(scratch, 'inventory/hosts.yml'), stringify(inventory));
  writeFileSync(join(scratch, 'vault-password'), 'for a drill');
  const encrypt = '"$0" | LC_ALL=C.UTF-8 ansible-vault encrypt --vault-password-file "$1" --output "$2" 2>&1 | cat';
  await run(
    'sh',
    '-c',
    encrypt,
    projectPath('bin/new-vault'),
    join(scratch, 'vault-password'),
    join(variables, 'vault.yml'),
  );

  const settings = {
    ansible_user: 'root',
    ansible_ssh_common_args: ssh.join(' '),
    site_domain: DOMAIN,
    backup_to: '/var/backups/keepsake',
    database_memory: '128M',
    database_catch_up_size: '128M',
    search_memory: '512m',
    keepsake_traffic: { pools: { people: { processes: 1 } } },
    ...(await archives(scratch)),
  };
  return {
    settings,
    /** Returns what it printed, with the sums of its last lines. */
    async play(playbook, ...options) {
      writeFileSync(join(variables, 'settings.yml'), stringify(settings));
      const command = [
        'ansible-playbook',
        '-i',
        join(scratch, 'inventory/hosts.yml'),
        '--vault-password-file',
        join(scratch, 'vault-password'),
        playbook,
        ...options,
      ];
      const start = performance.now();
      const output = await onNetwork(
        'sh',
        '-c',
        'cd "$0" && LC_ALL=C.UTF-8 "$@" </dev/null 2>&1 | cat',
        projectPath('ansible'),
        ...command,
      );
      const sum = (name) =>
        [...output.matchAll(new RegExp(` ${name}=(\\d+) `, 'g'))].reduce(
          (total, [, count]) => total + Number(count),
          0,
        );
      const isGood = sum('ok') > 0 && sum('failed') + sum('unreachable') === 0 && !/^ERROR!/m.test(output);
      return { output, isGood, changed: sum('changed'), took: performance.now() - start };
    },
  };
}

/** Each in the shape that its makers give it. */
async function archives(scratch) {
  const signal = new AbortController().signal;
  const [search, typst] = [await ensureOpenSearch(console.error, signal), await ensureTypst(console.error, signal)];
  const folder = join(scratch, 'archives');
  const pack = async (name, fill) => {
    mkdirSync(join(folder, name), { recursive: true });
    await fill(join(folder, name));
    await run(
      'tar',
      '--create',
      '--mode=u+rw,go=rX',
      '--directory',
      folder,
      '--file',
      join(folder, `${name}.tar`),
      name,
    );
    return join(folder, `${name}.tar`);
  };
  const copy = (from, to) => (mkdirSync(dirname(to), { recursive: true }), copyFileSync(from, to));
  return {
    node_archive: await pack('node', (into) => copy(process.execPath, join(into, 'bin/node'))),
    typst_archive: await pack('typst', (into) => copy(typst, join(into, 'typst'))),
    search_archive: await pack('opensearch', async (into) => {
      await run('cp', '--recursive', '--dereference', `${search.home}/.`, into);
      await run('cp', '--recursive', '--dereference', '--no-target-directory', search.javaHome, join(into, 'jdk'));
    }),
  };
}

// Debian's bare files, for drills that need a machine with nothing on it.
import { cpSync, existsSync, readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { installMissing, runProgram } from '#stack';
import { findProgram } from '../dist/libs/stack/install/debian-packages.js';
import { programsFolder } from '../dist/libs/stack/install/programs.js';

const run = (...command) => runProgram(command);

/** Kept between runs, under its `name`. It finds the network as this machine does. */
export async function debianImage(name, packages) {
  await installMissing(['debootstrap'], console.error);
  const image = join(programsFolder(), name);
  if (!existsSync(image)) {
    const format = ['--format', '$(REPO_URI) $(RELEASE)', 'Label: Debian', 'Identifier: Packages'];
    const [mirror, release] = (await run('apt-get', 'indextargets', ...format)).split('\n')[0].split(' ');
    rmSync(`${image}.new`, { recursive: true, force: true });
    await run('debootstrap', '--variant=minbase', `--include=${packages.join()}`, release, `${image}.new`, mirror);
    renameSync(`${image}.new`, image);
  }
  for (const file of ['etc/resolv.conf', 'etc/hosts']) writeFileSync(join(image, file), readFileSync(`/${file}`));
  return image;
}

/** This machine's own Node.js and npm, and with them the authorities that it trusts. */
export async function addNode(root) {
  const npm = dirname(dirname(realpathSync(findProgram('npm'))));
  cpSync(process.execPath, join(root, 'usr/local/bin/node'));
  await run('mkdir', '-p', join(root, 'usr/local/lib/node_modules'), join(root, 'usr/local/share/ca-certificates'));
  await run('cp', '--recursive', npm, join(root, 'usr/local/lib/node_modules/npm'));
  for (const name of ['npm', 'npx'])
    await run('ln', '-s', `../lib/node_modules/npm/bin/${name}-cli.js`, join(root, 'usr/local/bin', name));
  for (const file of ['etc/ssl/certs/ca-certificates.crt', 'usr/local/share/ca-certificates/host.crt'])
    cpSync('/etc/ssl/certs/ca-certificates.crt', join(root, file));
}

export function addMicromamba(root) {
  const micromamba = findProgram('micromamba');
  if (micromamba) cpSync(micromamba, join(root, 'usr/local/bin/micromamba'), { dereference: true });
}

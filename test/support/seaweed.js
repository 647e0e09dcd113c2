import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../../dist/libs/stack/install/debian-packages.js';
import { programsFolder } from '../../dist/libs/stack/install/programs.js';
import { runProgram } from '../../dist/libs/stack/run-program.js';

const VERSION = '4.18';
const FOLDER = join(programsFolder(), `seaweedfs-${VERSION}`);
export const WEED = join(FOLDER, 'bin/weed');

export async function installSeaweed() {
  if (existsSync(WEED)) return;
  if (findProgram('micromamba')) {
    await runProgram([
      'micromamba',
      'create',
      '-y',
      '-q',
      '-p',
      FOLDER,
      '--override-channels',
      '-c',
      'conda-forge',
      `seaweedfs=${VERSION}`,
    ]);
    return;
  }
  const archive = `https://github.com/seaweedfs/seaweedfs/releases/download/${VERSION}/linux_${process.arch.replace('x64', 'amd64')}.tar.gz`;
  mkdirSync(join(FOLDER, 'bin'), { recursive: true });
  await runProgram(['sh', '-c', 'curl -fL "$0" | tar -xz -C "$1"', archive, join(FOLDER, 'bin')]);
}

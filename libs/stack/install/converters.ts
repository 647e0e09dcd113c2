import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { machine } from 'node:os';
import { join } from 'node:path';
import { type Site, SetupProblem } from '#platform/config';
import { runProgram } from '../run-program.js';
import { type Program, findProgram, installMissing } from './debian-packages.js';
import { download, findInstalled, installFailure, programsFolder, quoted } from './programs.js';

const VERSION = '0.15.1';
const RELEASES = 'https://github.com/typst/typst/releases/download';

export const FONTS: Program[] = ['Noto fonts', 'Noto CJK fonts', 'Noto emoji'];

type Say = (message: string) => void;

/** Finds the programs that make downloads, and notes them in the settings. The site runs without a format whose program is missing. */
export async function findConverters({ settings: { downloads } }: Site, say: Say, signal: AbortSignal): Promise<void> {
  downloads.calibre ??= findProgram('ebook-convert') ?? '';
  if (downloads.typst === 'none') downloads.typst = '';
  if (downloads.calibre === 'none') downloads.calibre = '';
  if (downloads.typst === '') return;
  try {
    await installMissing(FONTS, say, signal);
    downloads.typst ??= await ensureTypst(say, signal);
  } catch (error) {
    if (!(error instanceof SetupProblem)) throw error;
    downloads.typst = '';
    say(`${error.message}\nUntil then there are no PDF downloads.`);
  }
}

export async function ensureTypst(say: Say, signal: AbortSignal): Promise<string> {
  const found = findInstalled(typstIn);
  if (found) return found;

  const folder = programsFolder();
  const micromamba = findProgram('micromamba');
  if (!micromamba) await installMissing(['xz'], say, signal);
  say(
    `Missing: typst ${VERSION}. Installing from ${micromamba ? 'conda-forge' : 'its release archive'} into ${folder}…`,
  );
  try {
    await mkdir(folder, { recursive: true });
    if (micromamba)
      await runProgram(
        ['flock', folder, 'sh', '-c', `[ -x ${quoted(inConda(folder))} ] || { ${condaLine(folder)}; }`],
        { signal },
      );
    else await installFromArchive(folder, signal);
  } catch (error) {
    signal.throwIfAborted();
    throw installFailure('typst', error, micromamba ? condaLine(folder) : archiveLine(folder));
  }
  const installed = typstIn(folder);
  if (!installed) throw new SetupProblem(`typst was installed into ${folder}, but its program is not there.`);
  return installed;
}

function typstIn(folder: string): string | undefined {
  return [inConda(folder), join(folder, `typst-${VERSION}/typst`)].find((path) => existsSync(path));
}

function inConda(folder: string): string {
  return join(folder, `conda-typst-${VERSION}/bin/typst`);
}

function condaLine(folder: string): string {
  const environment = quoted(join(folder, `conda-typst-${VERSION}`));
  return `rm -rf ${environment} && micromamba create -y -q -p ${environment} --override-channels -c conda-forge typst=${VERSION}`;
}

function archiveUrl(): string {
  return `${process.env.KEEPSAKE_TYPST_RELEASES ?? RELEASES}/v${VERSION}/typst-${machine()}-unknown-linux-musl.tar.xz`;
}

function archiveLine(folder: string): string {
  const target = quoted(join(folder, `typst-${VERSION}`));
  return `mkdir -p ${target} && curl -fL ${archiveUrl()} | tar -xJ --strip-components=1 -C ${target}`;
}

/** Its makers publish no checksum file, so this rests on HTTPS, and on xz's own check for damage. */
async function installFromArchive(folder: string, signal: AbortSignal): Promise<void> {
  const scratch = await mkdtemp(join(folder, 'download-'));
  try {
    const [archive, unpacked] = [join(scratch, 'typst.tar.xz'), join(scratch, 'typst')];
    await writeFile(archive, Buffer.from(await (await download(archiveUrl(), signal)).arrayBuffer()));
    await mkdir(unpacked);
    await runProgram(
      ['tar', '--extract', '--no-same-owner', '--strip-components=1', '--file', archive, '--directory', unpacked],
      { signal },
    );
    if (!typstIn(folder)) await rename(unpacked, join(folder, `typst-${VERSION}`));
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { SetupProblem } from '#platform/config';
import { runProgram } from '../run-program.js';
import { findProgram } from './debian-packages.js';
import { download, findInstalled, installFailure, programsFolder, quoted } from './programs.js';

const VERSION = '3.5.0';
const RELEASES = 'https://artifacts.opensearch.org/releases/core/opensearch';

export interface OpenSearchInstall {
  home: string;
  javaHome: string;
}

/** Finds OpenSearch, installing it first if need be. One copy serves every site of this user. */
export async function ensureOpenSearch(
  say: (message: string) => void,
  signal: AbortSignal,
): Promise<OpenSearchInstall> {
  const folder = programsFolder();
  const found = findInstalled(installIn);
  if (found) return found;

  const micromamba = findProgram('micromamba');
  say(
    `Missing: OpenSearch ${VERSION}. Installing from ${micromamba ? 'conda-forge' : 'its release archive'} into ${folder}…`,
  );
  try {
    await mkdir(folder, { recursive: true });
    if (micromamba) await installFromConda(folder, signal);
    else await installFromArchive(folder, process.env.KEEPSAKE_OPENSEARCH_RELEASES ?? RELEASES, signal);
  } catch (error) {
    signal.throwIfAborted();
    throw installFailure('OpenSearch', error, micromamba ? condaLine(folder) : archiveLine(folder));
  }
  const installed = installIn(folder);
  if (!installed) throw new SetupProblem(`OpenSearch was installed into ${folder}, but its program is not there.`);
  return installed;
}

function installIn(folder: string): OpenSearchInstall | undefined {
  const unpacked = join(folder, `opensearch-${VERSION}`);
  if (existsSync(join(unpacked, 'bin/opensearch'))) return { home: unpacked, javaHome: join(unpacked, 'jdk') };
  const environment = condaEnvironment(folder);
  const home = join(environment, 'libexec/opensearch');
  // The package lacks this folder, which OpenSearch needs. It is made last, so it also marks a finished install.
  return existsSync(join(home, 'plugins')) ? { home, javaHome: join(environment, 'lib/jvm') } : undefined;
}

function condaEnvironment(folder: string): string {
  return join(folder, `conda-opensearch-${VERSION}`);
}

/** A line of shell, so that what we run and what we ask a person to run are the same. */
function condaLine(folder: string): string {
  const environment = quoted(condaEnvironment(folder));
  const create = `micromamba create -y -q -p ${environment} --override-channels -c conda-forge opensearch=${VERSION}`;
  return `rm -rf ${environment} && ${create} && mkdir -p ${environment}/libexec/opensearch/plugins`;
}

/** Under a lock, so that two sites starting at once do not install over each other. */
async function installFromConda(folder: string, signal: AbortSignal): Promise<void> {
  const finished = quoted(join(condaEnvironment(folder), 'libexec/opensearch/plugins'));
  await runProgram(['flock', folder, 'sh', '-c', `[ -d ${finished} ] || { ${condaLine(folder)}; }`], { signal });
}

function archiveUrl(releases: string): string {
  return `${releases}/${VERSION}/opensearch-min-${VERSION}-linux-${process.arch}.tar.gz`;
}

function archiveLine(folder: string): string {
  const url = archiveUrl(RELEASES);
  const name = basename(url);
  return `cd ${quoted(folder)} && curl -fLO ${url} && curl -fL ${url}.sha512 | sha512sum --check && tar -xzf ${name}`;
}

/** Downloads the makers' archive, checks it against the SHA-512 that they publish beside it, and unpacks it. */
async function installFromArchive(folder: string, releases: string, signal?: AbortSignal): Promise<void> {
  const url = archiveUrl(releases);
  const scratch = await mkdtemp(join(folder, 'download-'));
  try {
    const [expected] = (await (await download(`${url}.sha512`, signal)).text()).trim().toLowerCase().split(/\s/);
    const archive = join(scratch, 'opensearch.tar.gz');
    await pipeline((await download(url, signal)).body ?? [], createWriteStream(archive));

    const hash = createHash('sha512');
    await pipeline(createReadStream(archive), hash);
    if (hash.digest('hex') !== expected) throw new SetupProblem(`${url} does not match its published checksum.`);

    await runProgram(['tar', '--extract', '--no-same-owner', '--file', archive, '--directory', scratch], { signal });
    const name = `opensearch-${VERSION}`;
    if (!installIn(folder)) await rename(join(scratch, name), join(folder, name));
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

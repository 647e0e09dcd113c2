import { createHash } from 'node:crypto';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { buildId, projectPath } from '#platform/config';
import { runProgram } from '#stack';

const RELEASES = '/opt/keepsake/releases';
/** The one that runs, and the one to go back to. */
const KEPT = 2;

/**
 * Copies the code and Node.js to where the service can read them, and returns that folder. A later `git pull` or
 * `npm install` then changes nothing under the running site.
 */
export async function installRelease(): Promise<string> {
  const release = join(RELEASES, `${releaseId()}-node-${process.versions.node}`);
  if (!existsSync(release)) await copyTo(release);
  utimesSync(release, new Date(), new Date());
  const all = readdirSync(RELEASES).map((name) => join(RELEASES, name));
  for (const old of all.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs).slice(KEPT))
    rmSync(old, { recursive: true });
  return release;
}

/** The build's own id leaves out what is not compiled. */
function releaseId(): string {
  const hash = createHash('sha256').update(buildId);
  const files = ['bin', 'config', 'haproxy', 'nginx'].flatMap((folder) =>
    readdirSync(projectPath(folder), { recursive: true, encoding: 'utf8' }).map((name) => projectPath(folder, name)),
  );
  for (const file of files.sort()) if (statSync(file).isFile()) hash.update(readFileSync(file));
  return hash.digest('hex').slice(0, 12);
}

async function copyTo(release: string): Promise<void> {
  const [root, unfinished] = [resolve(projectPath()), `${release}.new`];
  const { files } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')) as { files: string[] };
  // Installed inside another project, the packages lie beside this one.
  const beside =
    basename(dirname(root)) === 'node_modules' && existsSync(join(root, '../sharp')) ? [dirname(root)] : [];
  const own = ['package.json', 'node_modules', ...files].map((name) => join(root, name)).filter(existsSync);
  rmSync(unfinished, { recursive: true, force: true });
  mkdirSync(unfinished, { recursive: true });
  for (const sources of [beside, own].filter(({ length }) => length > 0))
    await runProgram(['cp', '--recursive', ...sources, unfinished]);
  copyFileSync(process.execPath, join(unfinished, 'node'));
  await runProgram(['chmod', '--recursive', 'go=rX', unfinished]);
  await runProgram(['chmod', 'go=rX', dirname(RELEASES), RELEASES]);
  renameSync(unfinished, release);
}

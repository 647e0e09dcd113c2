// Installs the npm packages and compiles the source, each only when it is out of date.
// It runs before either exists, so it is plain JavaScript with no dependencies.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const script = fileURLToPath(import.meta.url);
const root = join(script, '../..');

const steps = [
  {
    stamp: 'node_modules/.keepsake-installed',
    inputs: ['package-lock.json'],
    perform() {
      console.error('Installing the npm packages…');
      run('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']);
    },
  },
  {
    stamp: 'dist/build-id',
    inputs: ['package-lock.json', 'tsconfig.json', 'bin/bundle.js', 'apps', 'libs', 'locales', 'migrations'],
    perform() {
      console.error('Building…');
      rmSync(join(root, 'dist'), { recursive: true, force: true });
      run(join(root, 'node_modules/.bin/tsc'), []);
      run(process.execPath, ['bin/bundle.js']);
      const bundling = ['--bundle', '--minify', '--format=esm', '--log-level=warning', '--outfile=dist/editor.js'];
      run(join(root, 'node_modules/.bin/esbuild'), ['apps/web/editor/editor.ts', ...bundling]);
    },
  },
];

// npm leaves the lock file out of a package, which comes built.
const isCheckout = existsSync(join(root, 'package-lock.json'));
// Its `prepare` script runs when npm has just installed the packages itself.
const isJustInstalled =
  process.env.npm_lifecycle_event === 'prepare' &&
  ['ci', 'install'].includes(process.env.npm_command) &&
  existsSync(join(root, 'node_modules/.bin/tsc'));

if (process.argv[2] === '--locked') {
  for (const step of steps.filter(isOutOfDate)) {
    if (!(step === steps[0] && isJustInstalled)) step.perform();
    writeFileSync(join(root, step.stamp), fingerprint(step.inputs));
  }
} else if (isCheckout && steps.some(isOutOfDate)) {
  // Under a lock, because two commands may be started at once in a fresh checkout.
  run('flock', [root, process.execPath, script, '--locked']);
}

function isOutOfDate({ stamp, inputs }) {
  const path = join(root, stamp);
  return !existsSync(path) || readFileSync(path, 'utf8') !== fingerprint(inputs);
}

function fingerprint(inputs) {
  const hash = createHash('sha256');
  for (const file of inputs.flatMap(filesIn)) hash.update(file).update(readFileSync(join(root, file)));
  return hash.digest('hex').slice(0, 12);
}

function filesIn(path) {
  if (!statSync(join(root, path)).isDirectory()) return [path];
  const names = readdirSync(join(root, path)).sort();
  return names.flatMap((name) => filesIn(join(path, name)));
}

function run(program, args) {
  // Standard output is left to the command itself, which may be printing JSON.
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2] });
  if (error) console.error(`Could not run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

// Joins each program's compiled modules and its packages into a few files in dist/run/. Node takes about 3 s to find and
// load them one by one, and 1.2 s this way. A comment above each part says which file it came from.
import { readFile, readdir, writeFile } from 'node:fs/promises';
import { relative } from 'node:path';
import { build } from 'esbuild';
import { wordingOfPo } from '../dist/libs/platform/i18n/gettext.js';

const FOLDER = 'dist/run';

const WITH_FILES_OF_THEIR_OWN = ['@node-rs/argon2', 'css-tree', 'msgpackr', 'sharp'];
const SELDOM_LOADED = ['@aws-sdk/*'];
/** Nest asks for these only if they are used. */
const NOT_INSTALLED = [
  '@fastify/multipart',
  '@fastify/static',
  '@fastify/view',
  '@nestjs/microservices',
  '@nestjs/platform-express',
  '@nestjs/websockets',
  'class-transformer',
  'class-validator',
];

/** So that a module still finds the files that lie beside it. */
const keepingAddresses = {
  name: 'keep addresses',
  setup(bundler) {
    bundler.onLoad({ filter: /\/dist\/(apps|libs)\// }, async ({ path }) => {
      const address = `new URL(${JSON.stringify(relative(FOLDER, path))}, import.meta.url).href`;
      return { contents: (await readFile(path, 'utf8')).replaceAll('import.meta.url', address) };
    });
  },
};

await build({
  entryPoints: ['web', 'worker', 'cli'].map((name) => ({ in: `dist/apps/${name}/main.js`, out: name })),
  outdir: FOLDER,
  bundle: true,
  splitting: true,
  platform: 'node',
  format: 'esm',
  // No keepNames: it redefines the name of every closure each time that one is made, which costs a page a tenth more.
  external: ['reflect-metadata', ...WITH_FILES_OF_THEIR_OWN, ...SELDOM_LOADED, ...NOT_INSTALLED],
  // Decorators need the first before any class is defined, and older packages the second. Node keeps quiet about
  // their deprecated calls only while they are in node_modules.
  banner: {
    js: "import 'reflect-metadata'; import { createRequire as requireAt } from 'node:module'; const require = requireAt(import.meta.url); process.noDeprecation = true;",
  },
  plugins: [keepingAddresses],
  logLevel: 'error',
});

for (const name of (await readdir('locales')).filter((file) => file.endsWith('.po')))
  await writeFile(`${FOLDER}/${name}.json`, JSON.stringify(wordingOfPo(await readFile(`locales/${name}`))));

// Checks that imports run one way, as docs/architecture.md describes. The linter checks for cycles.
import { readFileSync, readdirSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';

/** An area imports only from those before it. */
const AREAS = [
  'settings',
  'admins',
  'users',
  'invitations',
  'site',
  'tags',
  'news',
  'works',
  'skins',
  'series',
  'gifts',
  'citations',
  'counts',
  'blocklists',
  'comments',
  'kudos',
  'history',
  'bookmarks',
  'outside',
  'subscriptions',
  'cocreators',
  'collections',
  'tagsets',
  'challenges',
  'posting',
  'importing',
  'downloads',
  'wrangling',
  'leaving',
  'opendoors',
  'moderation',
  'cases',
  'retention',
  // These listen to the others.
  'search',
  'feeds',
  'notifications',
];

const MAY_IMPORT = {
  text: [],
  platform: ['text', 'platform'],
  stack: ['platform'],
  archive: ['text', 'platform', 'archive'],
  apps: ['text', 'platform', 'archive', 'stack', 'apps'],
  migrations: [],
};

const root = resolve(process.argv[2] ?? '.');
const sources = ['apps', 'libs', 'migrations'].flatMap((folder) =>
  readdirSync(join(root, folder), { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => join(folder, file)),
);
const problems = sources.flatMap((file) => problemsIn(file).map((problem) => `${file}: ${problem}`));
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;

function problemsIn(file) {
  const source = readFileSync(join(root, file), 'utf8');
  const from = placeOf(file);
  const found = [...source.matchAll(/\b(?:from|import)\s*\(?'([#.][^']*)'/g)].map(([, target]) =>
    problemWith(file, from, target),
  );
  if (/\bforwardRef\b/.test(source)) found.push('uses forwardRef: move the code that needs both areas above them');
  if (from.layer === 'archive' && !AREAS.includes(from.area))
    found.push('its area is not listed in bin/check-imports.js');
  return found.filter(Boolean);
}

function problemWith(file, from, target) {
  const isRelative = target.startsWith('.');
  const to = placeOf(isRelative ? relative(root, resolve(root, dirname(file), target)) : `libs/${target.slice(1)}`);
  if (to.layer === from.layer && to.area === from.area) return null;

  if (isRelative && to.layer !== 'apps')
    return `reaches into ${target}: import its index, by a name that starts with #`;
  if (!MAY_IMPORT[from.layer].includes(to.layer)) return `${from.layer} may not import ${target}`;
  if (from.layer !== 'archive' || to.layer !== 'archive') return null;
  const earlier = AREAS.slice(0, AREAS.indexOf(from.area));
  return earlier.includes(to.area) ? null : `${from.area} may not import ${to.area}, which does not come before it`;
}

function placeOf(path) {
  const [top, library, area] = path.split('/');
  if (top !== 'libs') return { layer: top };
  return { layer: library, area: ['archive', 'platform'].includes(library) && !area?.includes('.') ? area : undefined };
}

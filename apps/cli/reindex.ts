import { setTimeout } from 'node:timers/promises';
import type { INestApplicationContext } from '@nestjs/common';
import type { Command } from 'commander';
import { INDEX_KINDS, type IndexKind, Indexer, SearchModule } from '#archive/search';
import { type Site, SetupProblem } from '#platform/config';
import { runningSite } from '#stack';
import { type SiteOptions, existingFolderOf, oneOf, requireExisting, say, siteCommand } from './common.js';
import { withArchive } from './with-archive.js';

const REPORT_INTERVAL = 5000;
const PATIENCE = 180_000;

export function addReindex(program: Command): void {
  siteCommand(program, 'reindex', 'build the search indexes again beside the live ones, and swap them in')
    .argument('[index]', `${INDEX_KINDS.join(', ')}; left out, all`, oneOf(INDEX_KINDS))
    .action((kind: IndexKind | undefined, options: SiteOptions) =>
      withArchive(requireExisting(existingFolderOf(options)), [SearchModule], (app, site) =>
        reindex(app, site, kind ? [kind] : [...INDEX_KINDS]),
      ),
    );
}

/** The worker does the building, so it goes on if this command is stopped. */
export async function reindex(app: INestApplicationContext, site: Site, kinds: IndexKind[]): Promise<void> {
  const indexer = app.get(Indexer);
  const liveNames = (): Promise<(string | undefined)[]> =>
    Promise.all(kinds.map((kind) => indexer.indexes[kind].liveName())).catch(() => {
      throw new SetupProblem('Search does not answer. Run: keepsake doctor');
    });
  const isRunning = runningSite(site.folder) !== null;
  const before = isRunning ? await liveNames() : [];
  for (const kind of kinds) await indexer.requestBuild(kind);
  if (!isRunning) return console.log('The site is not running. Search is indexed when it starts.');

  await follow(indexer, kinds);
  const after = await liveNames();
  const lost = kinds.filter((_, place) => after[place] === before[place]);
  if (lost.length > 0)
    throw new SetupProblem(
      `The new index of ${lost.join(', ')} was lost on the way, and the old one is still in use. Try again.`,
    );
  console.log(`Indexed: ${kinds.join(', ')}.`);
}

async function follow(indexer: Indexer, kinds: IndexKind[]): Promise<void> {
  for (let last = { progress: '', movedAt: Date.now(), saidAt: Date.now() }; ; await setTimeout(200)) {
    const builds = (await indexer.buildsUnderWay()).filter(({ kind }) => kinds.includes(kind));
    if (builds.length === 0) return;
    const progress = builds
      .map(({ kind, done }) => `${done.toLocaleString('en')} ${kind}`)
      .sort()
      .join(', ');
    if (progress !== last.progress) last = { ...last, progress, movedAt: Date.now() };
    if (Date.now() - last.movedAt > PATIENCE)
      throw new SetupProblem(
        'Indexing has stood still for three minutes. It goes on when it can. Run: keepsake doctor',
      );
    if (Date.now() - last.saidAt < REPORT_INTERVAL) continue;
    say(`Indexed so far: ${progress}…`);
    last.saidAt = Date.now();
  }
}

import type { INestApplicationContext } from '@nestjs/common';
import type { Command } from 'commander';
import { INDEX_KINDS, SearchModule } from '#archive/search';
import { TagTallies, WranglingModule } from '#archive/wrangling';
import { Passwords, newToken } from '#platform/credentials';
import { Database, type Transaction, sql } from '#platform/database';
import { type SiteOptions, existingFolderOf, say, siteCommand, wholeNumberUpTo } from '../common.js';
import { reindex } from '../reindex.js';
import { withArchive } from '../with-archive.js';
import { type SeedOptions, plannedWork } from './planned-work.js';
import { Prose } from './prose.js';
import { storeAccountWithManyPseuds, storeAuthors } from './store-authors.js';
import { storeWorks } from './store-works.js';

const MAX_WORKS = 20_000_000;
const WORKS_PER_BATCH = 500;
const REPORT_INTERVAL = 5000;

type Options = SiteOptions & SeedOptions & { works: number };

export function addSeed(program: Command): void {
  siteCommand(program, 'seed', 'fill a site with made-up works, for measuring; nothing removes them again')
    .requiredOption(
      '--works <number>',
      'how many it should have, counting those that were seeded before',
      wholeNumberUpTo(MAX_WORKS),
    )
    .option('--short-texts', 'give each chapter one paragraph, to save time and disk')
    .option('--no-outliers', 'leave out the account with 100,000 pseuds and the work with 2,500 chapters')
    .action((options: Options) =>
      withArchive(existingFolderOf(options), [WranglingModule, SearchModule], async (app, site) => {
        console.log(`The site has ${(await seed(app, options)).toLocaleString('en')} seeded works.`);
        await reindex(app, site, [...INDEX_KINDS]);
      }),
    );
}

/** The tags of one batch are counted while the next is stored. A run that is stopped goes on from where it was. */
async function seed(app: INestApplicationContext, options: Options): Promise<number> {
  const [db, prose] = [app.get(Database), new Prose()];
  // Nobody can log in to these accounts.
  const passwordHash = await app.get(Passwords).hash(newToken());
  const countTags = async (workIds: number[]): Promise<void> => {
    if (workIds.length > 0) await db.transaction((tx) => app.get(TagTallies).updateUnindexed(tx, workIds));
  };

  let uncounted = await sql`SELECT id FROM works ORDER BY id DESC LIMIT ${WORKS_PER_BATCH * 2}`.ids(db.read);
  for (let saidAt = Date.now(); ;) {
    const [{ workIds, done }] = await Promise.all([
      db.transaction((tx) => storeBatch(tx, prose, passwordHash, options)),
      countTags(uncounted),
    ]);
    if (workIds.length === 0) return done;
    uncounted = workIds;
    if (Date.now() - saidAt < REPORT_INTERVAL) continue;
    say(`Written so far: ${done.toLocaleString('en')} works…`);
    saidAt = Date.now();
  }
}

async function storeBatch(
  tx: Transaction,
  prose: Prose,
  passwordHash: string,
  options: Options,
): Promise<{ workIds: number[]; done: number }> {
  const [before = 0] = await sql`
    INSERT INTO seed_progress (id, works) VALUES (1, 0) ON DUPLICATE KEY UPDATE id = id RETURNING works AS id`.ids(tx);
  const count = Math.min(WORKS_PER_BATCH, options.works - before);
  if (count <= 0) return { workIds: [], done: before };

  const works = Array.from({ length: count }, (_, place) => plannedWork(before + place, prose, options));
  if (before === 0 && options.outliers) await storeAccountWithManyPseuds(tx, passwordHash);
  const authors = await storeAuthors(
    tx,
    works.map(({ author }) => author),
    passwordHash,
  );
  await sql`UPDATE seed_progress SET works = works + ${count}`.run(tx);
  return { workIds: await storeWorks(tx, works, authors), done: before + count };
}

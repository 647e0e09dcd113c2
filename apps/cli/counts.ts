import type { Command } from 'commander';
import { type SiteOptions, existingFolderOf, requireExisting, say, siteCommand } from './common.js';
import { FlagBoard } from './flag-board.js';

const WORKS_BETWEEN_REPORTS = 20_000;

export function addCounts(program: Command): void {
  const counts = program.command('counts').description('look after hits, downloads and the site’s totals');
  siteCommand(counts, 'pause', 'stop taking counts into the database; nginx goes on logging them').action(
    (options: SiteOptions) =>
      switchIntake(options, 0, 'Counts are paused. They are kept until: keepsake counts resume'),
  );
  siteCommand(counts, 'resume', 'take counts in again, with all that were logged meanwhile').action(
    (options: SiteOptions) => switchIntake(options, 100, 'Counts are being taken in.'),
  );
  siteCommand(
    counts,
    'recount',
    'make each work’s totals again from its daily figures and its feedback, and count the site’s totals',
  ).action(recount);
}

async function switchIntake(options: SiteOptions, percent: number, message: string): Promise<void> {
  await FlagBoard.use(existingFolderOf(options), (board) => board.set('counts', { percent, members: [] }));
  console.log(message);
}

async function recount(options: SiteOptions): Promise<void> {
  // Loaded only here, so that pausing is quick.
  const { CountsModule, SiteTotals, WorkCounts } = await import('#archive/counts');
  const { withArchive } = await import('./with-archive.js');
  const { works, corrected } = await withArchive(
    requireExisting(existingFolderOf(options)),
    [CountsModule],
    async (app) => {
      await app.get(SiteTotals).count();
      return app.get(WorkCounts).recount((done) => done % WORKS_BETWEEN_REPORTS === 0 && say(`${done} works so far…`));
    },
  );
  console.log(`Works recounted: ${works}. Corrected: ${corrected}.`);
}

import type { Command } from 'commander';
import { migrateLive, withDatabase } from '#stack';
import { type SiteOptions, existingFolderOf, say, siteCommand } from './common.js';

export function addMigrate(program: Command): void {
  siteCommand(program, 'migrate', 'bring the database’s schema up to date, while the site runs or not').action(
    async (options: SiteOptions) => {
      const applied = await withDatabase(existingFolderOf(options), say, (site) => migrateLive(site, say));
      for (const name of applied) console.log(`Migrated: ${name}`);
      console.log('The database is up to date.');
    },
  );
}

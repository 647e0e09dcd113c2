import type { Command } from 'commander';
import { migrate } from '#platform/database';
import { withDatabase } from '#stack';
import { type SiteOptions, existingFolderOf, say, siteCommand } from './common.js';

export function addMigrate(program: Command): void {
  siteCommand(program, 'migrate', 'bring the database’s schema up to date, as start also does').action(
    async (options: SiteOptions) => {
      const applied = await withDatabase(existingFolderOf(options), say, migrate);
      for (const name of applied) console.log(`Migrated: ${name}`);
      console.log('The database is up to date.');
    },
  );
}

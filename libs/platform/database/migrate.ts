import { type Site, SetupProblem, projectPath } from '#platform/config';
import { readdirSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { dataSourceFor } from './connection.js';

/** Runs the migrations that the database has not had, and returns their names. */
export async function migrate(site: Site): Promise<string[]> {
  const source = dataSourceFor(site.databaseUrl, { migrations: await loadMigrations() });
  await source.initialize().catch((error: Error) => {
    throw new SetupProblem(`Could not open the database at ${new URL(site.databaseUrl).host}: ${error.message}`);
  });
  try {
    // MariaDB commits each change of schema by itself, so a transaction would promise nothing.
    const applied = await source.runMigrations({ transaction: 'none' });
    return applied.map((migration) => migration.name);
  } finally {
    await source.destroy();
  }
}

async function loadMigrations(): Promise<(new () => object)[]> {
  const files = readdirSync(projectPath('dist/migrations')).filter((file) => file.endsWith('.js'));
  const modules = files.map((file) => import(pathToFileURL(projectPath('dist/migrations', file)).href));
  return (await Promise.all(modules)).flatMap((exports: Record<string, new () => object>) => Object.values(exports));
}

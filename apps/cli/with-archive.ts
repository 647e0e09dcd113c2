import type { INestApplicationContext, Type } from '@nestjs/common';
import { openApplication } from '#platform';
import { type DataFolder, SetupProblem, type Site } from '#platform/config';
import { Invalid } from '#platform/rules';
import { ensureSchema, withDatabase } from '#stack';
import { say } from './common.js';

type Work<Result> = (app: INestApplicationContext, site: Site) => Promise<Result>;

/** Gives a command the archive's own verbs, whether or not the site is up. */
export function withArchive<Result>(folder: DataFolder, modules: Type[], work: Work<Result>): Promise<Result> {
  return withDatabase(folder, say, async (site) => {
    await ensureSchema(site, say);
    return withApplication(site, modules, work);
  });
}

export async function withApplication<Result>(site: Site, modules: Type[], work: Work<Result>): Promise<Result> {
  const app = await openApplication(site, modules);
  try {
    return await work(app, site);
  } catch (error) {
    throw error instanceof Invalid ? new SetupProblem(describeProblems(error)) : error;
  } finally {
    await app.close();
  }
}

export function describeProblems({ problems }: Invalid): string {
  return Object.entries(problems)
    .map(([field, problem]) => (field === 'file' ? problem : `${field}: ${problem}`))
    .join(' ');
}

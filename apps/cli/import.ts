import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Command } from 'commander';
import { type ImportOptions, type ImportedWork, Importer, ImportingModule, MAX_FILE_BYTES } from '#archive/importing';
import { type Member, Profiles, UsersModule } from '#archive/users';
import { SetupProblem } from '#platform/config';
import { Invalid, NotFound } from '#platform/rules';
import { paths } from '../web/src/paths.js';
import { type SiteOptions, existingFolderOf, say, siteCommand } from './common.js';
import { describeProblems, withArchive } from './with-archive.js';

type Options = SiteOptions & ImportOptions & { user: string; json?: boolean };
type Result = { file: string } & ((ImportedWork & { url: string }) | { error: string });

export function addImport(program: Command): void {
  siteCommand(program, 'import', 'make a work of each HTML file, with a chapter for each chapter heading')
    .argument('<files...>')
    .requiredOption('--user <name>', 'the member to credit')
    .option('--fandom <names>', 'fandoms, with commas between (default: No Fandom)')
    .option('--rating <rating>', 'General Audiences, Teen And Up Audiences, Mature or Explicit (default: Not Rated)')
    .option('--post', 'post the works, and do not leave them as drafts', false)
    .option(
      '--json',
      'print [{file, id, url, title, chapters, words, notices}], or {file, error} for a file that failed',
    )
    .action(importFiles);
}

async function importFiles(files: string[], options: Options): Promise<void> {
  const results = await withArchive(existingFolderOf(options), [ImportingModule, UsersModule], async (app, site) => {
    const member = await app
      .get(Profiles)
      .findUser(options.user)
      .catch((error: unknown) => {
        throw error instanceof NotFound
          ? new SetupProblem(`There is no member named ${options.user}. Make one with: keepsake users create`)
          : error;
      });
    const results: Result[] = [];
    for (const file of files) {
      say(`Importing ${file}…`);
      const work = await importOne(app.get(Importer), member, file, options);
      const result = 'error' in work ? { file, ...work } : { file, ...work, url: site.url + paths.work(work) };
      if (!options.json || 'error' in result) report(result, options);
      results.push(result);
    }
    return results;
  });
  if (options.json) console.log(JSON.stringify(results, null, 2));
  if (results.some((result) => 'error' in result)) process.exitCode = 1;
}

/** One bad file does not stop the others. */
async function importOne(
  importer: Importer,
  member: Member,
  file: string,
  options: Options,
): Promise<ImportedWork | { error: string }> {
  const facts = await stat(file).catch(() => null);
  if (!facts?.isFile()) return { error: facts ? 'This is not a file.' : 'There is no such file.' };
  if (facts.size > MAX_FILE_BYTES) return { error: `The file is over the limit of ${MAX_FILE_BYTES / 1e6} MB.` };
  const bytes = await readFile(file).catch((error: Error) => error);
  if (bytes instanceof Error) return { error: bytes.message };

  try {
    return await importer.importFile(member, { name: basename(file), bytes }, options);
  } catch (error) {
    if (error instanceof Invalid) return { error: describeProblems(error) };
    throw error;
  }
}

function report(result: Result, { post }: Options): void {
  if ('error' in result) return say(`${result.file}: ${result.error}`);
  const size = `${result.chapters} ${result.chapters === 1 ? 'chapter' : 'chapters'}, ${result.words.toLocaleString('en')} words`;
  console.log(`${post ? 'Posted' : 'Saved as a draft'}: ${result.title} (${size}) ${result.url}`);
  for (const notice of result.notices) say(notice);
}

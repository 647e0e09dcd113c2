import { readFile, stat } from 'node:fs/promises';
import type { Command } from 'commander';
import { type ImportOptions, type ImportedWork, Importer, ImportingModule, MAX_FILE_BYTES } from '#archive/importing';
import { type Member, Profiles, type PublicUser, UsersModule } from '#archive/users';
import { SetupProblem } from '#platform/config';
import { Invalid, NotFound } from '#platform/rules';
import { paths } from '../web/src/paths.js';
import { type SiteOptions, existingFolderOf, say, siteCommand } from './common.js';
import { describeProblems, withArchive } from './with-archive.js';

type Options = SiteOptions & ImportOptions & { user: string; pseud?: string; json?: boolean };
type Result = { file: string } & ((ImportedWork & { url: string }) | { error: string });

export function addImport(program: Command): void {
  siteCommand(program, 'import', 'make works of DOCX, EPUB, HTML, Markdown and text files, or of a ZIP of them')
    .argument('<files...>')
    .requiredOption('--user <name>', 'the member to credit')
    .option('--pseud <name>', 'which of their pseuds (default: their default)')
    .option('--fandom <names>', 'fandoms, with commas between (default: the file’s own, or No Fandom)')
    .option(
      '--rating <rating>',
      'General Audiences, Teen And Up Audiences, Mature or Explicit (default: the file’s own, or Not Rated)',
    )
    .option('--restricted', 'show the works to members only', false)
    .option('--notify', 'tell those who would hear of a new work', false)
    .option('--post', 'post the works, and do not leave them as drafts', false)
    .option(
      '--json',
      'print [{file, id, url, title, chapters, words, notices}], or {file, error} for a file that failed',
    )
    .action(importFiles);
}

async function importFiles(files: string[], options: Options): Promise<void> {
  const results = await withArchive(existingFolderOf(options), [ImportingModule, UsersModule], async (app, site) => {
    const member = await findMember(app.get(Profiles), options);
    const results: Result[] = [];
    for (const file of files) {
      say(`Importing ${file}…`);
      for await (const work of worksIn(app.get(Importer), member, file, { ...options, pseudIds: [member.pseud.id] })) {
        const result = 'error' in work ? work : { ...work, url: site.url + paths.work(work) };
        if (!options.json || 'error' in result) report(result, options);
        results.push(result);
      }
    }
    return results;
  });
  if (options.json) console.log(JSON.stringify(results, null, 2));
  if (results.some((result) => 'error' in result)) process.exitCode = 1;
}

async function findMember(profiles: Profiles, { user, pseud }: Options): Promise<PublicUser> {
  const explain = (message: string) => (error: unknown) =>
    Promise.reject(error instanceof NotFound ? new SetupProblem(message) : (error as Error));
  const member = await profiles
    .findUser(user)
    .catch(explain(`There is no member named ${user}. Make one with: keepsake users create`));
  return pseud ? profiles.findUser(user, pseud).catch(explain(`${user} has no pseud named ${pseud}.`)) : member;
}

/** One bad file does not stop the others. */
async function* worksIn(
  importer: Importer,
  member: Member,
  file: string,
  options: Options,
): ReturnType<Importer['importAll']> {
  const facts = await stat(file).catch(() => null);
  if (!facts?.isFile()) return yield { file, error: facts ? 'This is not a file.' : 'There is no such file.' };
  if (facts.size > MAX_FILE_BYTES)
    return yield { file, error: `The file is over the limit of ${MAX_FILE_BYTES / 1e6} MB.` };
  const bytes = await readFile(file).catch((error: Error) => error);
  if (bytes instanceof Error) return yield { file, error: bytes.message };

  try {
    yield* importer.importAll(member, { name: file, bytes }, options);
  } catch (error) {
    if (!(error instanceof Invalid)) throw error;
    yield { file, error: describeProblems(error) };
  }
}

function report(result: Result, { post }: Options): void {
  if ('error' in result) return say(`${result.file}: ${result.error}`);
  const size = `${result.chapters} ${result.chapters === 1 ? 'chapter' : 'chapters'}, ${result.words.toLocaleString('en')} words`;
  console.log(`${post ? 'Posted' : 'Saved as a draft'}: ${result.title} (${size}) ${result.url}`);
  for (const notice of result.notices) say(notice);
}

import { Injectable } from '@nestjs/common';
import type { Member } from '#archive/users';
import { Site } from '#platform/config';
import { Database } from '#platform/database';
import { currentLanguage, t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import { Workshop, WorkshopOverrun } from '#platform/workshop';
import { type Confirmation, ImportConfirmation } from './import-confirmation.js';
import { ImportSources } from './import-sources.js';
import { joined } from './joined-works.js';
import { MAX_FILE_BYTES, MAX_FILES } from './limits.js';
import type { PreparedWork } from './reading/prepared-work.js';
import type readSource from './reading/read-source.task.js';
import { causeOf, fileProblem, inOrderOfName, type Pending, type Source, tooLarge, unpacked } from './source.js';
import { type StagedWork, StagedWorks } from './staged-works.js';
import { WebSources } from './web-sources.js';

const RESCUED_PAGE_MILLISECONDS = 15_000;

export interface ImportOptions {
  fandom?: string;
  rating?: string;
  post: boolean;
  pseudIds?: number[];
  restricted?: boolean;
  notify?: boolean;
}

export interface ImportedWork {
  id: number;
  title: string;
  chapters: number;
  words: number;
  /** What the author should look at afterwards. */
  notices: string[];
}

export interface Refused {
  file: string;
  error: string;
}

interface Upload {
  files: Source[];
  urls?: string;
  /** Make one work of them all. */
  asChapters?: boolean;
}

/** Reads files and addresses into staged works. One that cannot be read does not stop the others. */
@Injectable()
export class Importer {
  constructor(
    private readonly confirmation: ImportConfirmation,
    private readonly db: Database,
    private readonly site: Site,
    private readonly sources: ImportSources,
    private readonly staged: StagedWorks,
    private readonly web: WebSources,
    private readonly workshop: Workshop,
  ) {}

  /** For a page, where all of it shares one time limit. */
  async stage(member: Member, { files, urls = '', asChapters = false }: Upload): Promise<Refused[]> {
    const deadline = Date.now() + this.site.settings.workshop.timeout;
    const given = [...inOrderOfName(files).map(pendingOf), ...(await this.web.from(member, urls, asChapters))];
    if (given.length === 0) throw new Invalid({ files: t('Choose a file, or give an address.') });
    if (files.length > MAX_FILES)
      throw new Invalid({ files: t('At most {max} files can be imported at once.', { max: MAX_FILES }) });

    const refused: Refused[] = [];
    const parts: PreparedWork[] = [];

    for await (const read of this.readEach(given, () => deadline - Date.now())) {
      if ('error' in read) refused.push(read);
      else if (asChapters) addPart(parts, read.work);
      else
        await this.add(member, read.work).catch((error: unknown) =>
          refused.push({ file: read.file, error: causeOf(error) }),
        );
    }
    if (parts.length > 0 && refused.length === 0) await this.add(member, joined(parts));
    return refused;
  }

  /** With no preview. A ZIP, or a series' download, gives several works. */
  async *importAll(
    member: Member,
    file: Source,
    options: ImportOptions,
  ): AsyncGenerator<(ImportedWork & { file: string }) | Refused> {
    const choices = { ...options, tags: { fandoms: options.fandom, rating: options.rating }, override: true };
    // Options that no work could take are refused before anything is read.
    this.confirmation.detailsOf({ input: { title: file.name.slice(0, 50) } }, choices);
    for await (const read of this.readEach([pendingOf(file)], () => this.site.settings.workshop.timeout)) {
      yield 'error' in read
        ? read
        : await this.importOne(member, read, choices).catch((error: unknown) => ({
            file: read.file,
            error: causeOf(error),
          }));
    }
  }

  /** With no preview, makes one work of the pages at these addresses. If one cannot be read, nothing is imported. */
  async importAddresses(
    member: Member,
    urls: string[],
    choices: Confirmation,
    { deadline, encoding }: { deadline: number; encoding?: string },
  ): Promise<ImportedWork> {
    this.confirmation.detailsOf({ input: { title: t('Untitled') } }, choices);
    const timeLeft = (): number => deadline - Date.now();
    const parts: PreparedWork[] = [];
    const pages = this.web.at(member, urls, timeLeft(), { ofEach: RESCUED_PAGE_MILLISECONDS, encoding });
    for await (const read of this.readEach(pages, timeLeft)) {
      if ('error' in read) throw fileProblem(`${read.file}: ${read.error}`);
      addPart(parts, read.work);
    }
    return this.importOne(member, { file: urls[0]!, work: parts.length > 1 ? joined(parts) : parts[0]! }, choices);
  }

  private async importOne(
    member: Member,
    { file, work }: { file: string; work: PreparedWork },
    choices: Parameters<ImportConfirmation['confirm']>[2],
  ): Promise<ImportedWork & { file: string }> {
    const staged = await this.add(member, work);
    const { id, input, chapters, notices } = staged;
    const later = await this.confirmation
      .confirm(member, staged, choices)
      .finally(() => this.staged.discard(member, [id]));
    const words = chapters.reduce((sum, chapter) => sum + chapter.words, 0);
    return { file, id, title: input.title, chapters: chapters.length, words, notices: [...notices, ...later] };
  }

  private async add(member: Member, work: PreparedWork): Promise<StagedWork> {
    const isRepeat = Boolean(
      work.source && (await this.sources.isRepeat(this.db.read, member, work.source.url, work.source)),
    );
    if (isRepeat) work.notices.push(t('You have imported this work before.'));
    return this.staged.add(member, work, isRepeat);
  }

  private async *readEach(
    given: Pending[],
    timeLeft: () => number,
  ): AsyncGenerator<{ file: string; work: PreparedWork } | Refused> {
    for (const outer of given) {
      const files = await unpacked(outer).catch((error: unknown) => [
        { name: outer.name, load: () => Promise.reject(error as Error) },
      ]);
      for (const pending of files) {
        const works = await this.read(pending, timeLeft).catch(causeOf);
        if (typeof works === 'string') yield { file: pending.name, error: works };
        else yield* works.map((work) => ({ file: pending.name, work: { ...work, fileName: pending.name } }));
      }
    }
  }

  private async read(pending: Pending, timeLeft: () => number): Promise<PreparedWork[]> {
    const outOfTime = fileProblem(t('There was not time to read this one. Send it again, with fewer others.'));
    if (timeLeft() <= 0) throw outOfTime;
    const source = await pending.load();
    try {
      const task = new URL('./reading/read-source.task.js', import.meta.url);
      const read = await this.workshop.run<typeof readSource>(task, source, {
        language: currentLanguage(),
        milliseconds: Math.max(1, timeLeft()),
      });
      if ('problem' in read) throw fileProblem(read.problem);
      return read;
    } catch (error) {
      if (!(error instanceof WorkshopOverrun)) throw error;
      throw error.limit !== 'memory'
        ? outOfTime
        : fileProblem(t('This file needs more memory to read than an import may use. Divide it into smaller files.'));
    }
  }
}

function addPart(parts: PreparedWork[], part: PreparedWork): void {
  parts.push(part);
  if (parts.flatMap(({ chapters }) => chapters).reduce((sum, { content }) => sum + content.length, 0) > MAX_FILE_BYTES)
    throw new Invalid({
      files: t('Together, the chapters of one import can have {max, number} characters.', { max: MAX_FILE_BYTES }),
    });
}

function pendingOf(source: Source): Pending {
  const isTooLarge = source.bytes.length > MAX_FILE_BYTES;
  return { name: source.name, load: () => (isTooLarge ? Promise.reject(tooLarge()) : Promise.resolve(source)) };
}

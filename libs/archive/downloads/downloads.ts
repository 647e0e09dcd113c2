import { type FileHandle, writeFile } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { SeriesReading } from '#archive/series';
import { SiteSettings } from '#archive/settings';
import type { Viewer } from '#archive/users';
import { WorkReading, canDownloadOrShare } from '#archive/works';
import { Site } from '#platform/config';
import { t } from '#platform/i18n';
import { Denied, NotFound, Unavailable, enforce } from '#platform/rules';
import { WorkshopOverrun } from '#platform/workshop';
import type { Book, Format } from './book.js';
import { Books } from './books.js';
import { Converters } from './converters.js';
import { DownloadCache, TooMuchToMake, tooManyAtOnce } from './download-cache.js';
import { FORMATS, formatsOn } from './formats.js';

const RETRY_SECONDS = 20;
const MAX_WORKS = 1000;

export interface DownloadFile {
  book: Book;
  /** The caller closes it. */
  file: FileHandle;
}

/** Who may download what. Each request is checked, and only then is a kept file looked for. */
@Injectable()
export class Downloads {
  constructor(
    private readonly books: Books,
    private readonly cache: DownloadCache,
    private readonly converters: Converters,
    private readonly series: SeriesReading,
    private readonly settings: SiteSettings,
    private readonly site: Site,
    private readonly works: WorkReading,
  ) {}

  async ofWork(viewer: Viewer, workId: number, format: Format): Promise<DownloadFile> {
    enforce(canDownloadOrShare(await this.works.open(viewer, workId)));
    return this.fileOf(await this.books.ofWork(workId), { folder: `work-${workId}`, audience: 'anyone' }, format);
  }

  /** It holds the works that the viewer would find in a list. */
  async ofSeries(viewer: Viewer, seriesId: number, format: Format): Promise<DownloadFile> {
    const series = await this.series.open(viewer, seriesId);
    if (series.hidden) throw new Denied(t('This series cannot be downloaded while it is hidden.'));
    const workIds = await this.series.listedWorksOf(viewer, seriesId);
    if (workIds.length === 0) throw new Denied(t('This series has no work that can be downloaded yet.'));
    if (workIds.length > MAX_WORKS)
      throw new Denied(
        t('A series of more than {max, number} works is downloaded one work at a time.', { max: MAX_WORKS }),
      );
    const book = await this.books.ofSeries(series, workIds);
    const audience = book.works.some((work) => work.restricted) ? 'members' : 'anyone';
    return this.fileOf(book, { folder: `series-${seriesId}`, audience }, format);
  }

  private async fileOf(book: Book, shelf: { folder: string; audience: string }, format: Format): Promise<DownloadFile> {
    if (!formatsOn(this.site).includes(format)) throw new NotFound();
    if (!(await this.settings.read()).downloadsOn)
      throw new Unavailable(t('Downloads are switched off for now.'), 'downloads-off', 300);
    const { maxWords } = FORMATS[format];
    if (book.works.reduce((sum, work) => sum + work.words, 0) > maxWords)
      throw new Denied(
        t('That format can hold {max, number} words, and this has more. Try another format, or one work at a time.', {
          max: maxWords,
        }),
      );

    const entry = { ...shelf, format, basis: book };
    const kept = await this.cache.open(entry);
    if (kept) return { book, file: kept };

    // The making goes on if the wait runs out, and the next request finds the file.
    const making = this.cache.make(entry, (scratch) => this.make(book, format, scratch).catch(explain));
    await Promise.race([making, setTimeout(this.site.settings.downloads.wait, undefined, { ref: false })]);
    const file = await this.cache.open(entry);
    if (file) return { book, file };
    throw new Unavailable(
      t('This is a long book, and it is still being made. Reload this page in a moment.'),
      'download-pending',
      RETRY_SECONDS,
    );
  }

  /** Leaves `book.FORMAT` in the folder. */
  private async make(outline: Book, format: Format, folder: string): Promise<void> {
    const book = await this.books.withText(outline);
    if (format === 'pdf') {
      await writeFile(`${folder}/book.json`, await this.books.write(book, 'pdf'));
      return this.converters.setPdf(folder);
    }
    const source = format === 'html' ? 'html' : 'epub';
    await writeFile(`${folder}/book.${source}`, await this.books.write(book, source));
    if (format !== source) await this.converters.convertEpub(folder, format);
  }
}

/** A converter is killed when it runs out of time or memory. */
function explain(error: Error & { signal?: string }): never {
  if (error instanceof WorkshopOverrun && error.limit === 'patience') throw tooManyAtOnce();
  throw error instanceof WorkshopOverrun || error.signal === 'SIGKILL' ? new TooMuchToMake() : error;
}

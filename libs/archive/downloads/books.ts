import { Injectable } from '@nestjs/common';
import { type RelatedColumns, relatedColumnsFor, type RelatedNote, relatedNotesOf } from '#archive/citations';
import { type Gift, GIFTS, recipientName } from '#archive/gifts';
import type { OpenSeries } from '#archive/series';
import { SKIN_CSS } from '#archive/skins';
import { displayName, groupedTags } from '#archive/tags';
import {
  aCreatorPrefers,
  ANONYMOUS,
  type Byline,
  bylineOf,
  bylineText,
  chapterBylineOf,
  ChapterReading,
  type CollectionRef,
  COLLECTIONS,
  creditText,
  isComplete,
  type WorkFacts,
  WorkReading,
} from '#archive/works';
import { Site } from '#platform/config';
import { allColumns, inBatches, listFrom, sql } from '#platform/database';
import { inLanguage, languageName } from '#platform/i18n';
import { NotFound } from '#platform/rules';
import { Workshop } from '#platform/workshop';
import { escapeTagName } from '#text';
import type { Book, BookChapter, BookWork, Link } from './book.js';
import type writeBook from './writing/write-book.task.js';

const CHAPTERS_PER_QUERY = 50;
const WORKS_PER_QUERY = 100;

type Columns = RelatedColumns & {
  gifts: string | null;
  collections: string | null;
  skin: string | null;
  noIndex: number;
};

/** Gathers works into books, and writes them out. It does not ask who may see them: its callers do. */
@Injectable()
export class Books {
  constructor(
    private readonly chapters: ChapterReading,
    private readonly site: Site,
    private readonly works: WorkReading,
    private readonly workshop: Workshop,
  ) {}

  async ofWork(workId: number): Promise<Book> {
    const [work] = await this.describeAll([workId]);
    if (!work) throw new NotFound();
    return {
      siteName: this.site.name,
      title: work.title,
      url: work.url,
      byline: work.byline,
      noIndex: work.noIndex,
      series: null,
      works: [work],
    };
  }

  async ofSeries(series: OpenSeries, workIds: number[]): Promise<Book> {
    const works: BookWork[] = [];
    for (const batch of inBatches(workIds, WORKS_PER_QUERY)) works.push(...(await this.describeAll(batch)));
    const { title, summary, notes, complete } = series;
    const noIndex = Boolean(series.noIndex) || works.some((work) => work.noIndex);
    return {
      siteName: this.site.name,
      title,
      url: `${this.site.url}/series/${series.id}`,
      byline: this.linksOf(bylineOf(series)),
      noIndex,
      series: { summary, notes, complete },
      works,
    };
  }

  /** `drafts` is for the copies that creators keep. */
  async withText(book: Book, { drafts = false } = {}): Promise<Book> {
    const works: BookWork[] = [];
    for (const work of book.works) works.push({ ...work, chapters: await this.chaptersOf(work, drafts) });
    return { ...book, works };
  }

  /** For `pdf`, the data that typst sets. */
  async write(book: Book, as: 'html' | 'epub' | 'pdf' | 'txt'): Promise<Buffer> {
    const task = new URL('./writing/write-book.task.js', import.meta.url);
    const bytes = await this.workshop.run<typeof writeBook>(
      task,
      { book, as },
      { milliseconds: this.site.settings.downloads.timeout },
    );
    return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }

  private async describeAll(workIds: number[]): Promise<BookWork[]> {
    // A related work is described as it would be to a guest.
    const more = sql`${allColumns(relatedColumnsFor(null, sql`copied.id`))}, ${GIFTS} AS gifts, ${COLLECTIONS} AS collections, ${SKIN_CSS} AS skin, ${aCreatorPrefers('noIndex')} AS noIndex`;
    return (await this.works.forCopies<Columns>(workIds, more)).map((work) => this.describe(work));
  }

  private describe(work: WorkFacts & Columns): BookWork {
    const { url } = this.site;
    const { id, version, title, restricted, language, summary, notes, endNotes } = work;
    const absolute = (note: RelatedNote): RelatedNote => ({ ...note, link: note.link && new URL(note.link, url).href });
    const { related, groups } = inLanguage(
      () => '',
      () => ({ related: relatedNotesOf(work), groups: groupedTags(work.tags) }),
    );
    return {
      id,
      version,
      title,
      restricted,
      language,
      languageName: languageName(language),
      summary,
      notes,
      endNotes,
      url: `${url}/works/${id}`,
      byline: this.linksOf(bylineOf(work)),
      noIndex: Boolean(work.noIndex),
      tagGroups: groups.map((group) => ({
        ...group,
        tags: group.tags.map((tag) => ({
          name: displayName(tag),
          url: `${url}/tags/${encodeURIComponent(escapeTagName(tag.name))}/works`,
        })),
      })),
      series: work.series.map((series) => ({
        name: series.title,
        part: series.part,
        url: `${url}/series/${series.id}`,
      })),
      collections: listFrom<CollectionRef>(work.collections).map((collection) => ({
        name: collection.title,
        url: `${url}/collections/${collection.name}`,
      })),
      publishedOn: dayOf(work.publishedAt),
      updatedOn: dayOf(work.revisedAt),
      isComplete: isComplete(work),
      isOneShot: work.expectedChapters === 1,
      words: work.wordCount,
      chapterCount: `${work.postedChapters}/${work.expectedChapters ?? '?'}`,
      recipients: listFrom<Gift>(work.gifts).map(recipientName),
      related: { top: related.top.map(absolute), end: related.end.map(absolute) },
      skin: work.skin ?? '',
      chapters: [],
    };
  }

  private async chaptersOf({ id }: BookWork, drafts: boolean): Promise<BookChapter[]> {
    const [work] = await this.works.forCopies([id], sql`1`);
    if (!work) throw new NotFound();
    const chapters: BookChapter[] = [];
    for (const batch of inBatches(
      await this.chapters.indexOf({ id, viewerSeesAsCreator: drafts }),
      CHAPTERS_PER_QUERY,
    )) {
      for (const chapter of await this.chapters.withText(batch)) {
        const { number, title, summary, notes, content, endNotes, publishedAt } = chapter;
        const byline = chapterBylineOf(bylineOf(work), chapter);
        chapters.push({
          number,
          title,
          summary,
          notes,
          content,
          endNotes,
          byline: byline ? bylineText(byline) : '',
          publishedOn: publishedAt ? dayOf(publishedAt) : '',
          draft: chapter.draft,
        });
      }
    }
    return chapters;
  }

  private linksOf({ anonymous, creators }: Byline): Link[] {
    if (anonymous) return [{ name: ANONYMOUS, url: null }];
    return creators.map((creator) => ({
      name: creditText(creator),
      url: `${this.site.url}/users/${creator.username}/pseuds/${encodeURIComponent(creator.pseud)}`,
    }));
  }
}

function dayOf(moment: Date): string {
  return moment.toISOString().slice(0, 10);
}

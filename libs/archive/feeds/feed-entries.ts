import { Injectable } from '@nestjs/common';
import type { NewsPost } from '#archive/news';
import { feedName, type OutsideEntry } from '#archive/outside';
import { displayName, groupedTags, isAdultRating } from '#archive/tags';
import { ANONYMOUS, bylineOf, type Creator, creditText, type WorkFacts, WorkReading } from '#archive/works';
import { projectPath, Site } from '#platform/config';
import { hashOf } from '#platform/credentials';
import { Database, sql } from '#platform/database';
import { languageName, t } from '#platform/i18n';
import { safe, Templates } from '#platform/templates';
import { type CleanHtml, escapeTagName, escapeText, plainTextOf, withoutImages } from '#text';
import type { AtomEntry } from '#text/feeds';

export const FEED_SIZE = 25;
/** So that one busy work leaves room for the others. */
const CHAPTERS_OF_EACH_WORK = 5;

type Hit = Pick<WorkFacts, 'id' | 'concealments'>;

interface PostedChapter {
  id: number;
  workId: number;
  number: number;
  title: string;
  summary: CleanHtml;
  wordCount: number;
  publishedAt: Date;
  /** It came after the first of its work's chapters to be posted, wherever it stands. */
  isLater: number;
}

export function tagWorksPath({ name }: { name: string }): string {
  return `/tags/${encodeURIComponent(escapeTagName(name))}/works`;
}

export function pseudPath({ username, pseud }: Pick<Creator, 'username' | 'pseud'>): string {
  return `/users/${username}/pseuds/${encodeURIComponent(pseud)}`;
}

/** An entry's id is its address by number, which no edit changes. No entry holds a chapter's text. */
@Injectable()
export class FeedEntries {
  private readonly templates = new Templates(projectPath('libs/archive/feeds/templates'));

  constructor(
    private readonly db: Database,
    private readonly site: Site,
    private readonly works: WorkReading,
  ) {}

  async ofWorks(hits: Hit[]): Promise<AtomEntry[]> {
    return (await this.stillPublic(hits)).map((work) => this.ofWork(work));
  }

  async ofChapters(work: WorkFacts): Promise<AtomEntry[]> {
    return (await this.latestChapters([work], FEED_SIZE)).map((chapter) => this.ofChapter(work, chapter));
  }

  /** For those who follow a creator or a series. Chapters that were posted along with their work are no news of their own. */
  async ofWorksAndChapters(hits: Hit[], limit = FEED_SIZE): Promise<AtomEntry[]> {
    const works = await this.stillPublic(hits);
    const chapters = await this.latestChapters(
      works.filter(({ postedChapters }) => postedChapters > 1),
      CHAPTERS_OF_EACH_WORK,
    );
    const entries = works.flatMap((work) => [
      ...chapters
        .filter(({ workId, isLater }) => workId === work.id && isLater)
        .map((chapter) => this.ofChapter(work, chapter)),
      this.ofWork(work),
    ]);
    return newestOf(entries, limit);
  }

  ofNews(posts: NewsPost[]): AtomEntry[] {
    return posts.map(({ id, title, content, publishedAt, tags }) => ({
      ...this.at(`/news/${id}`),
      title,
      authors: [{ name: this.site.name }],
      published: publishedAt!,
      updated: publishedAt!,
      summaryHtml: `<p>${escapeText(plainTextOf(content))}</p>`,
      tags,
    }));
  }

  /** Its id comes from its address and title, so that two archives that follow each other's Updates do not pass it back and forth for ever. */
  ofOutside({ title, author, excerpt, url, publishedAt, feedTitle, feedUrl }: OutsideEntry): AtomEntry {
    const source = feedName({ title: feedTitle, url: feedUrl });
    return {
      id: `${this.site.url}/updates#${hashOf(`${url ?? excerpt} ${title || source}`).toString('hex', 0, 16)}`,
      // A feed's own address may be a secret.
      url: url ?? new URL(feedUrl).origin,
      title: title || source,
      authors: [{ name: author || source }],
      published: publishedAt,
      updated: publishedAt,
      summaryHtml: `<p>${escapeText(excerpt)}</p>`,
    };
  }

  private async stillPublic(hits: Hit[]): Promise<WorkFacts[]> {
    const ids = [...new Set(hits.map(({ id }) => id))];
    const facts = await this.works.factsFor(null, ids);
    const isAsFound = (work: WorkFacts): boolean =>
      hits.some(({ id, concealments }) => work.id === id && work.concealments === concealments);
    return ids.flatMap((id) => facts.filter((work) => work.id === id && isAsFound(work)));
  }

  private async latestChapters(works: WorkFacts[], ofEach: number): Promise<PostedChapter[]> {
    if (works.length === 0) return [];
    return sql`
      SELECT c.*, ct.summary FROM (
        SELECT id, workId, title, wordCount, publishedAt, ROW_NUMBER() OVER (PARTITION BY workId ORDER BY position) AS number,
          ROW_NUMBER() OVER (PARTITION BY workId ORDER BY publishedAt DESC, position DESC) AS age,
          RANK() OVER (PARTITION BY workId ORDER BY publishedAt) > 1 AS isLater
        FROM chapters WHERE workId IN (${works.map(({ id }) => id)}) AND NOT draft) c
      STRAIGHT_JOIN chapter_texts ct ON ct.chapterId = c.id WHERE c.age <= ${ofEach} ORDER BY c.age`.rows(this.db.read);
  }

  private ofWork(work: WorkFacts): AtomEntry {
    const authors = this.authorsOf(work);
    const view = {
      byline: authors,
      summary: safe(withoutImages(work.summary)),
      words: work.wordCount,
      chapters: `${work.postedChapters}/${work.expectedChapters ?? '?'}`,
      languageName: languageName(work.language),
      series: work.series.map((part) => ({ ...part, part: String(part.part) })),
      tagGroups: groupedTags(work.tags).map(({ label, tags }) => ({
        label,
        tags: tags.map((tag) => ({ name: displayName(tag), path: tagWorksPath(tag) })),
      })),
    };
    return {
      ...this.at(`/works/${work.id}`),
      title: work.title,
      authors,
      published: work.publishedAt,
      updated: work.revisedAt,
      summaryHtml: this.render('work', view),
      tags: work.tags.map(displayName),
    };
  }

  /** The summary of an adult work's chapter is behind its gate. */
  private ofChapter(work: WorkFacts, chapter: PostedChapter): AtomEntry {
    const values = { work: work.title, number: String(chapter.number), title: chapter.title };
    const view = {
      summary: !work.tags.some(isAdultRating) && safe(withoutImages(chapter.summary)),
      place: values.number,
      workId: work.id,
      workTitle: work.title,
      words: chapter.wordCount,
      warnings: work.tags
        .filter(({ type }) => type === 'rating' || type === 'warning')
        .map(displayName)
        .join(', '),
    };
    return {
      ...this.at(`/works/${work.id}/chapters/${chapter.id}`),
      title: chapter.title ? t('{work}, chapter {number}: {title}', values) : t('{work}, chapter {number}', values),
      authors: this.authorsOf(work),
      published: chapter.publishedAt,
      updated: chapter.publishedAt,
      summaryHtml: this.render('chapter', view),
      tags: work.tags.map(displayName),
    };
  }

  private authorsOf(work: WorkFacts): AtomEntry['authors'] {
    const { anonymous, creators } = bylineOf(work);
    return anonymous
      ? [{ name: ANONYMOUS }]
      : creators.map((creator) => ({ name: creditText(creator), uri: this.site.url + pseudPath(creator) }));
  }

  private at(path: string): Pick<AtomEntry, 'id' | 'url'> {
    return { id: this.site.url + path, url: this.site.url + path };
  }

  /** With whole addresses, since a feed is read elsewhere. */
  private render(template: string, view: object): string {
    return this.templates
      .render(template, view)
      .toHTML()
      .replace(/(?<=<a [^<>]{0,300}href=")\/(?!\/)/g, () => `${this.site.url}/`);
  }
}

export function newestOf(entries: AtomEntry[], limit: number): AtomEntry[] {
  return entries.toSorted((a, b) => b.published.getTime() - a.published.getTime()).slice(0, limit);
}

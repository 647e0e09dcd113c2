import { readFileSync } from 'node:fs';
import { type Site, projectPath } from '#platform/config';
import { isRightToLeft, t } from '#platform/i18n';
import { SafeHtml, Templates } from '#platform/templates';
import type { CleanHtml } from '#text';
import { type Destination, portableText, validLink } from '#text/writing';
import type { Book, BookChapter, BookWork } from '../book.js';

const FOLDER = 'libs/archive/downloads/writing';
export const templates = new Templates(projectPath(FOLDER, 'templates'));
const STYLES = readFileSync(projectPath(FOLDER, 'book.css'), 'utf8');

/** What starts a page in a PDF, and is a file in an EPUB. */
export interface Section {
  label: string;
  body: SafeHtml;
  /** Null for the title page of a series. */
  work: BookWork | null;
  isPreface: boolean;
}

/** Lays a book out. The layout is that of AO3's downloads, which readers' tools know, and the same in every format. */
export class BookPages {
  readonly styles = STYLES;
  private texts = 0;

  constructor(
    readonly book: Book,
    private readonly destination: Destination,
    private readonly site: Site,
  ) {}

  get view(): { title: string; author: string; language: string; noIndex: boolean } {
    const { title, byline, noIndex, works } = this.book;
    return { title, author: byline.map(({ name }) => name).join(', '), language: works[0]!.language, noIndex };
  }

  asOnePage(): string {
    const works = this.book.works.map((work) => ({
      id: this.idFor('workskin', work),
      chaptersId: this.idFor('chapters', work),
      preface: this.preface(work),
      chapters: work.chapters.map((chapter) => this.chapter(work, chapter)),
      afterword: this.afterword(work),
    }));
    // One page can have only one `#workskin`, so in a series each skin is pointed at its own work.
    const skins = this.book.works.map((work) =>
      work.skin.replace(/(?<=^|,)#workskin\b/gm, `#${this.idFor('workskin', work)}`),
    );
    const styles = new SafeHtml([STYLES, ...skins].join('\n'));
    return templates
      .render('page', { ...this.view, styles, titlePage: this.titlePage(), works, isSeries: Boolean(this.book.series) })
      .toHTML();
  }

  sections(): Section[] {
    const titlePage = this.titlePage();
    const ofWorks = this.book.works.flatMap((work) => {
      const afterword = this.afterword(work);
      return [
        { work, isPreface: true, label: this.book.series ? work.title : t('Preface'), body: this.preface(work) },
        ...work.chapters.map((chapter) => ({
          work,
          isPreface: false,
          label: headingOf(work, chapter),
          body: this.chapter(work, chapter),
        })),
        ...(work.endNotes || work.related.end.length > 0
          ? [{ work, isPreface: false, label: t('Afterword'), body: afterword }]
          : []),
      ];
    });
    return titlePage ? [{ work: null, isPreface: true, label: this.book.title, body: titlePage }, ...ofWorks] : ofWorks;
  }

  private titlePage(): SafeHtml | null {
    const { series } = this.book;
    if (!series) return null;
    return templates.render('series', {
      ...this.book,
      ...series,
      siteUrl: this.site.url,
      summary: this.text(series.summary),
      notes: this.text(series.notes),
    });
  }

  private preface(work: BookWork): SafeHtml {
    return templates.render('preface', {
      ...work,
      id: this.idFor('preface', work),
      siteName: this.book.siteName,
      siteUrl: this.site.url,
      summary: this.text(work.summary),
      notes: this.text(work.notes),
      related: this.linked(work.related.top),
      hasAssociations: work.recipients.length + work.related.top.length > 0,
    });
  }

  private chapter(work: BookWork, chapter: BookChapter): SafeHtml {
    return templates.render('chapter', {
      ...chapter,
      heading: headingOf(work, chapter),
      isBare: isBare(work, chapter),
      outline: this.book.series ? 2 : 1,
      lang: work.language,
      dir: isRightToLeft(work.language) ? 'rtl' : 'ltr',
      endNotesId: this.idFor(`endnotes${chapter.number}`, work),
      summary: this.text(chapter.summary),
      notes: this.text(chapter.notes),
      content: this.text(chapter.content),
      endNotes: this.text(chapter.endNotes),
    });
  }

  private afterword(work: BookWork): SafeHtml {
    return templates.render('afterword', {
      url: work.url,
      id: this.idFor('afterword', work),
      endNotesId: this.idFor('endnotes', work),
      endNotes: this.text(work.endNotes),
      related: this.linked(work.related.end),
    });
  }

  private text(html: CleanHtml): SafeHtml | null {
    return html
      ? new SafeHtml(portableText(html, this.destination, { siteUrl: this.site.url, idPrefix: `text${this.texts++}` }))
      : null;
  }

  private linked(notes: BookWork['related']['top']): object[] {
    return notes.map((note) => ({ ...note, link: note.link && validLink(note.link, this.site.url) }));
  }

  private idFor(name: string, work: BookWork): string {
    return this.book.series ? `${name}-${work.id}` : name;
  }
}

/** A one-shot goes under its work's title, unless its chapter has more to show than its text. */
function isBare(work: BookWork, { title, summary, notes, endNotes, draft }: BookChapter): boolean {
  return work.isOneShot && !title && !summary && !notes && !endNotes && !draft;
}

function headingOf(work: BookWork, chapter: BookChapter): string {
  if (isBare(work, chapter)) return work.title;
  const values = { number: String(chapter.number), title: chapter.title };
  return chapter.title ? t('Chapter {number}: {title}', values) : t('Chapter {number}', values);
}

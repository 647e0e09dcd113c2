import type { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { Books, fileNameOf } from '#archive/downloads';
import type { Revision } from '#archive/posting';
import { type Member, type Pseud, Profiles } from '#archive/users';
import { WorkListings, type WorkTitle } from '#archive/works';
import { Site, projectPath } from '#platform/config';
import { Database, type Sql, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { NotFound } from '#platform/rules';
import { Templates, safe } from '#platform/templates';
import type { CleanHtml } from '#text';
import { type LazyFile, zipStreamOf } from '#text/zip';
import { TABLE_RULES } from './table-rules.js';

const ALL = Number.MAX_SAFE_INTEGER;

/** A file that index.html links to. */
type Listed = LazyFile & { label: string };

/** One ZIP of all that a member has made, which a browser can show with no archive behind it. */
@Injectable()
export class AccountExport {
  private readonly templates = new Templates(projectPath('libs/archive/leaving/templates'));

  constructor(
    private readonly books: Books,
    private readonly db: Database,
    private readonly listings: WorkListings,
    private readonly profiles: Profiles,
    private readonly site: Site,
  ) {}

  /** Each file is made when the reader of the stream has come to it. */
  async of(member: Member): Promise<Readable> {
    const works = (await this.listings.titlesOf(member, ALL)).map((work) => ({ ...work, ...this.workFile(work) }));
    const pseuds = (await this.profiles.pseudsOf(member, ALL)).map((pseud) => ({
      name: pseud.name,
      iconAlt: pseud.iconAlt,
      iconComment: pseud.iconComment,
      description: safe(pseud.description),
      icon: this.iconFile(pseud),
    }));
    const [versions, skins, data] = [
      await this.revisionFiles(works),
      await this.skinFiles(member),
      this.dataFiles(member),
    ];
    const { title, bio } = await this.profiles.detailsOf(member);
    const index = this.templates.render('index', {
      username: member.username,
      site: this.site.name,
      day: new Date().toISOString().slice(0, 10),
      profile: { title, bio: safe(bio) },
      series: await this.seriesOf(member, works),
      works,
      pseuds,
      versions,
      skins,
      data,
    });
    const icons = pseuds.flatMap(({ icon }) => icon ?? []);
    return zipStreamOf([
      { name: 'index.html', load: () => Promise.resolve(index.toHTML()) },
      ...works,
      ...versions,
      ...skins,
      ...icons,
      ...data,
    ]);
  }

  private workFile({ id, title }: WorkTitle): Listed {
    const load = async (): Promise<Buffer | string> => {
      try {
        return await this.books.write(await this.books.withText(await this.books.ofWork(id), { drafts: true }), 'html');
      } catch (error) {
        if (error instanceof NotFound) return t('This work was deleted while the copy was being made.');
        throw error;
      }
    };
    return { name: `works/${nameOf(id, title)}.html`, label: title, load };
  }

  private async revisionFiles(works: WorkTitle[]): Promise<Listed[]> {
    const chapters = await sql`
      SELECT DISTINCT c.id, c.position, w.id AS workId, w.title FROM chapter_revisions r JOIN chapters c ON c.id = r.chapterId JOIN works w ON w.id = r.workId
      WHERE r.workId IN (${works.map(({ id }) => id)}) ORDER BY w.title, w.id, c.position
    `.rows<{ id: number; position: number; workId: number; title: string }>(this.db.read);
    return chapters.map(({ id, position, workId, title }) => {
      const label = t('{title}, chapter {position}', { title, position: String(position) });
      const load = async (): Promise<string> => {
        const rows = await sql`SELECT * FROM chapter_revisions WHERE chapterId = ${id} ORDER BY id DESC`.rows<Revision>(
          this.db.read,
        );
        const versions = rows.map((row) => ({
          title: row.title,
          until: row.replacedAt.toISOString(),
          parts: [row.summary, row.notes, row.content, row.endNotes].filter(Boolean).map(safe),
        }));
        return this.templates.render('versions', { label, versions }).toHTML();
      };
      return { name: `earlier-versions/${nameOf(workId, title)}-${position}.html`, label, load };
    });
  }

  private async skinFiles(member: Member): Promise<Listed[]> {
    const skins = await sql`SELECT id, title FROM skins WHERE userId = ${member.id} ORDER BY title`.rows<{
      id: number;
      title: string;
    }>(this.db.read);
    return skins.map(({ id, title }) => ({
      name: `skins/${nameOf(id, title)}.css`,
      label: title,
      load: () => this.contentOf(sql`SELECT source AS content FROM skins WHERE id = ${id}`),
    }));
  }

  private iconFile({ id, name, iconKey }: Pseud): LazyFile | null {
    const load = (): Promise<Buffer | string> =>
      this.contentOf(sql`SELECT image AS content FROM pseud_icons WHERE pseudId = ${id}`);
    return iconKey ? { name: `icons/${nameOf(id, name)}.webp`, load } : null;
  }

  private dataFiles(member: Member): Listed[] {
    return Object.entries(TABLE_RULES).flatMap(([table, { export: rowsOf }]) => {
      if (typeof rowsOf === 'string') return [];
      const load = async (): Promise<string> => JSON.stringify(await rowsOf(member.id).rows(this.db.read), null, 1);
      return [{ name: `data/${table}.json`, label: table, load }];
    });
  }

  private async seriesOf(member: Member, works: (Listed & { id: number })[]): Promise<object[]> {
    const rows = await sql`
      SELECT s.title, s.summary, s.notes, (SELECT GROUP_CONCAT(workId ORDER BY position) FROM series_works WHERE seriesId = s.id) AS workIds
      FROM series s WHERE s.id IN (SELECT seriesId FROM series_creatorships WHERE userId = ${member.id}) ORDER BY s.title
    `.rows<{ title: string; summary: CleanHtml; notes: CleanHtml; workIds: string | null }>(this.db.read);
    const files = new Map(works.map((work) => [String(work.id), work]));
    return rows.map(({ title, summary, notes, workIds }) => ({
      title,
      summary: safe(summary),
      notes: safe(notes),
      works: (workIds?.split(',') ?? []).flatMap((id) => files.get(id) ?? []),
    }));
  }

  private async contentOf(query: Sql): Promise<Buffer | string> {
    return (await query.row<{ content: Buffer | string }>(this.db.read))?.content ?? '';
  }
}

function nameOf(id: number, title: string): string {
  return `${id}-${fileNameOf(title, 'untitled').name}`;
}

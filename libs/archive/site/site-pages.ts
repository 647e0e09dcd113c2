import { readFileSync } from 'node:fs';
import { Injectable } from '@nestjs/common';
import markdownIt from 'markdown-it';
import { z } from 'zod';
import { ActivityLog, type Admin, type Permission, demand } from '#archive/admins';
import { SiteFace } from '#archive/settings';
import { projectPath } from '#platform/config';
import { Database, type Reader, sql } from '#platform/database';
import { Events, defineEvent } from '#platform/events';
import { currentWording, t } from '#platform/i18n';
import { HtmlFields, Invalid, NotFound, refuseIfEditedSince, required, textLine, validate } from '#platform/rules';
import { CLEANER_VERSION, type CleanHtml, plainTextOf, slugOf } from '#text';

export const MAX_PAGE_LENGTH = 200_000;
const MAX_PAGES = 200;

/** Each has a text in shipped/, which stands until an admin writes another. */
export const STANDARD_PAGES: Record<string, { path: string; needs: Permission }> = {
  about: { path: '/about', needs: 'add pages' },
  tos: { path: '/tos', needs: 'edit the terms and policies' },
  content: { path: '/content', needs: 'edit the terms and policies' },
  privacy: { path: '/privacy', needs: 'edit the terms and policies' },
  takedown: { path: '/dmca', needs: 'edit the terms and policies' },
  'known-issues': { path: '/known_issues', needs: 'edit known issues and support notices' },
  'wrangling-guidelines': { path: '/wrangling_guidelines', needs: 'edit the wrangling guidelines' },
  'help-posting': { path: '/help/posting', needs: 'edit the FAQ and help' },
  'help-tags': { path: '/help/tags', needs: 'edit the FAQ and help' },
  'help-search': { path: '/help/search', needs: 'edit the FAQ and help' },
};

/** Every member is to be mailed, from the one after `afterId`. */
export const termsChanged = defineEvent<{ edits: number; afterId: number }>('terms.changed');

export interface SitePage {
  slug: string;
  path: string;
  needs: Permission;
  title: string;
  content: CleanHtml;
  edits: number;
  /** Null while the shipped text stands. */
  updatedAt: Date | null;
}

type Stored = Omit<SitePage, 'path' | 'needs'>;

/** The pages in which the archive speaks for itself. */
@Injectable()
export class SitePages {
  private readonly schema = z.object({
    title: required(textLine(255)),
    content: required(this.html.ownText(MAX_PAGE_LENGTH)),
  });
  private readonly shipped = new Map<string, Stored>();

  constructor(
    private readonly activities: ActivityLog,
    private readonly db: Database,
    private readonly events: Events,
    private readonly face: SiteFace,
    private readonly html: HtmlFields,
  ) {}

  /** Without their texts. */
  async list(): Promise<SitePage[]> {
    const stored =
      await sql`SELECT slug, title, '' AS content, edits, updatedAt FROM site_pages ORDER BY title`.rows<Stored>(
        this.db.read,
      );
    const standard = Object.keys(STANDARD_PAGES).map(
      (slug) => stored.find((page) => page.slug === slug) ?? this.shippedPage(slug),
    );
    return [...standard, ...stored.filter(({ slug }) => !isStandard(slug))].map(placed);
  }

  async find(slug: string, reader: Reader = this.db.read): Promise<SitePage> {
    const stored =
      slug === slugOf(slug) ? await sql`SELECT * FROM site_pages WHERE slug = ${slug}`.row<Stored>(reader) : undefined;
    if (!stored && !isStandard(slug)) throw new NotFound();
    return placed(stored ?? this.shippedPage(slug));
  }

  async add(admin: Admin, input: { title: string; content: string }): Promise<SitePage> {
    demand(admin, 'add pages');
    const { title, content } = validate(this.schema, input);
    const pages = await this.list();
    if (pages.length >= MAX_PAGES) throw new Invalid({ title: t('A site can have {max} pages.', { max: MAX_PAGES }) });
    const slug = slugOf(title) || `page-${Date.now().toString(36)}`;
    await this.db.transaction(async (tx) => {
      const row = [slug, title, content, CLEANER_VERSION];
      if (
        isStandard(slug) ||
        slug === 'new' ||
        !(await sql`INSERT IGNORE INTO site_pages (slug, title, content, cleanerVersion) VALUES (${row})`.run(tx))
      )
        throw new Invalid({ title: t('Another page has that title.') });
      await this.activities.record(tx, admin, { action: 'add page', target: slug });
    });
    return this.find(slug);
  }

  /** `mustBeAccepted` is for the terms: members are mailed, and asked at their next visit. The log keeps the start of the old text. */
  async update(
    admin: Admin,
    slug: string,
    input: { title: string; content: string; mustBeAccepted: boolean },
    basedOn?: number,
  ): Promise<void> {
    demand(admin, (await this.find(slug)).needs);
    const { title, content } = validate(this.schema, input);
    await this.db.transaction(async (tx) => {
      await this.face.renew(tx);
      const before = await this.find(slug, tx);
      refuseIfEditedSince(before, basedOn);
      const edits = before.edits + 1;
      await sql`
        INSERT INTO site_pages (slug, title, content, cleanerVersion, edits) VALUES (${[slug, title, content, CLEANER_VERSION, edits]})
        ON DUPLICATE KEY UPDATE title = VALUES(title), content = VALUES(content), cleanerVersion = VALUES(cleanerVersion),
          edits = VALUES(edits), updatedAt = NOW()`.run(tx);
      await this.activities.record(tx, admin, {
        action: 'edit page',
        target: slug,
        summary: plainTextOf(before.content),
      });
      if (slug !== 'tos' || !input.mustBeAccepted) return;
      await sql`UPDATE site_pages SET acceptFrom = NOW(3) WHERE slug = 'tos'`.run(tx);
      await this.events.record(tx, termsChanged, { edits, afterId: 0 });
    });
  }

  async delete(admin: Admin, slug: string): Promise<void> {
    demand(admin, 'add pages');
    const { content } = await this.find(slug);
    if (isStandard(slug)) throw new NotFound();
    await this.db.transaction(async (tx) => {
      await sql`DELETE FROM site_pages WHERE slug = ${slug}`.run(tx);
      await this.activities.record(tx, admin, { action: 'delete page', target: slug, summary: plainTextOf(content) });
    });
  }

  private shippedPage(slug: string): Stored {
    const key = `${slug} ${currentWording()}`;
    if (!this.shipped.has(key)) {
      const [title, ...paragraphs] = shippedParagraphs(slug).map((paragraph) => t(paragraph));
      const content = markdownIt()
        .render(paragraphs.join('\n\n'))
        .replace(/(?<!>)\n/g, ' ');
      this.shipped.set(key, { slug, ...validate(this.schema, { title, content }), edits: 0, updatedAt: null });
    }
    return this.shipped.get(key)!;
  }
}

/** Its title, and then its paragraphs in Markdown. Each is translated by itself. */
export function shippedParagraphs(slug: string): string[] {
  const markdown = readFileSync(projectPath('libs/archive/site/shipped', `${slug}.md`), 'utf8');
  return markdown
    .replace(/^# /, '')
    .trim()
    .split('\n\n')
    .map((paragraph) => paragraph.replace(/\n(?!- |\||\d\. ) */g, ' '));
}

export function isStandard(slug: string): boolean {
  return Object.hasOwn(STANDARD_PAGES, slug);
}

function placed(page: Stored): SitePage {
  return {
    ...page,
    ...(isStandard(page.slug) ? STANDARD_PAGES[page.slug]! : { path: `/pages/${page.slug}`, needs: 'add pages' }),
  };
}

import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { ActivityLog, type Admin, demand } from '#archive/admins';
import { Database, type Reader, type Sql, type Transaction, sql } from '#platform/database';
import { locales, t } from '#platform/i18n';
import {
  HtmlFields,
  Invalid,
  NotFound,
  refuseIfEditedSince,
  required,
  textLine,
  validate,
  wholeNumber,
} from '#platform/rules';
import { CLEANER_VERSION, type CleanHtml, plainTextOf, slugOf } from '#text';

export const MAX_ANSWER_LENGTH = 20_000;
const MAX_IN_A_LIST = 200;
const ENGLISH = 'en';

/** A category, or a question in one. */
export interface FaqEntry {
  id: number;
  categoryId: number | null;
  /** A category's part of the address, or a question's anchor. */
  slug: string;
  position: number;
  title: string;
  content: CleanHtml;
  /** English, where the one that was asked for has no text. */
  locale: string;
  edits: number;
}

export interface FaqInput {
  title: string;
  content: string;
  position: string;
  anchor: string;
}

/** Its structure is English, and a translation only replaces text. */
@Injectable()
export class Faq {
  private readonly text = z.object({ title: required(textLine(255)), content: this.html.ownText(MAX_ANSWER_LENGTH) });

  constructor(
    private readonly activities: ActivityLog,
    private readonly db: Database,
    private readonly html: HtmlFields,
  ) {}

  /** Every category and question, without their texts. */
  outline(locale: string): Promise<FaqEntry[]> {
    return entries(this.db.read, locale, sql`TRUE`, sql`''`);
  }

  /** It is still found by the slug that it had before its last new title. */
  async category(slug: string, locale: string): Promise<FaqEntry & { questions: FaqEntry[] }> {
    const found = await entries(this.db.read, locale, sql`e.categoryId IS NULL AND ${slug} IN (e.slug, e.formerSlug)`);
    const category = found.find((entry) => entry.slug === slug) ?? found[0];
    if (!category) throw new NotFound();
    return { ...category, questions: await entries(this.db.read, locale, sql`e.categoryId = ${category.id}`) };
  }

  async find(id: number, locale = ENGLISH, reader = this.db.read): Promise<FaqEntry> {
    const [entry] = await entries(reader, locale, sql`e.id = ${id}`);
    if (!entry) throw new NotFound();
    return entry;
  }

  async translatedLocales(): Promise<string[]> {
    return (await sql`SELECT DISTINCT locale FROM faq_texts`.rows<FaqEntry>(this.db.read)).map(({ locale }) => locale);
  }

  /** Adds a category, or a question to one, or with `id` changes either. */
  async save(
    admin: Admin,
    place: { id: number } | { categoryId: number | null },
    input: FaqInput,
    basedOn?: number,
  ): Promise<void> {
    demand(admin, 'edit the FAQ and help');
    const schema = this.text.extend({ position: wholeNumber(1, 1000), anchor: textLine(80) });
    const { position, anchor, ...text } = validate(schema, { ...input, position: input.position.trim() || '1000' });
    await this.db.transaction(async (tx) => {
      await sql`INSERT INTO rounds (name) VALUES ('faq') ON DUPLICATE KEY UPDATE begunAt = NOW(3)`.run(tx);
      const before = 'id' in place ? await this.find(place.id, ENGLISH, tx) : null;
      if (before) refuseIfEditedSince(before, basedOn);
      const categoryId = 'id' in place ? before!.categoryId : place.categoryId;
      if (categoryId && (await this.find(categoryId, ENGLISH, tx)).categoryId) throw new NotFound();
      if (categoryId && !text.content) throw new Invalid({ content: t('Fill this in.') });

      const others = (await entries(tx, ENGLISH, sql`e.categoryId <=> ${categoryId}`, sql`''`)).filter(
        ({ id }) => id !== before?.id,
      );
      const slug = slugOf((categoryId && anchor) || text.title);
      if (others.length >= MAX_IN_A_LIST)
        throw new Invalid({ title: t('This list can hold {max} entries.', { max: MAX_IN_A_LIST }) });
      if (!slug || others.some((other) => other.slug === slug))
        throw new Invalid({
          [categoryId && anchor ? 'anchor' : 'title']: t(
            'This must have a Latin letter or a digit, and differ from the others here.',
          ),
        });

      const [id] = await sql`
        INSERT INTO faq_entries (id, categoryId, slug, position) VALUES (${[before?.id ?? null, categoryId, slug, 0]})
        ON DUPLICATE KEY UPDATE formerSlug = IF(slug = VALUES(slug), formerSlug, slug), slug = VALUES(slug) RETURNING id`.ids(
        tx,
      );
      const order = others.map((other) => other.id).toSpliced(position - 1, 0, id!);
      await sql`UPDATE faq_entries SET position = FIELD(id, ${order}) WHERE id IN (${order})`.run(tx);
      await this.write(tx, admin, id!, ENGLISH, text);
    });
  }

  async translate(
    admin: Admin,
    id: number,
    locale: string,
    input: Pick<FaqInput, 'title' | 'content'>,
    basedOn?: number,
  ): Promise<void> {
    demand(admin, 'translate the FAQ');
    if (locale === ENGLISH || !locales().some(({ code }) => code === locale)) throw new NotFound();
    const text = validate(this.text, input);
    await this.db.transaction(async (tx) => {
      await sql`SELECT 1 FROM faq_entries WHERE id = ${id} FOR UPDATE`.row(tx);
      refuseIfEditedSince(await this.find(id, locale, tx), basedOn);
      await this.write(tx, admin, id, locale, text);
    });
  }

  /** A category takes its questions with it. */
  async delete(admin: Admin, id: number): Promise<void> {
    demand(admin, 'edit the FAQ and help');
    await this.db.transaction(async (tx) => {
      const gone = await entries(tx, ENGLISH, sql`${id} IN (e.id, e.categoryId)`);
      await sql`DELETE FROM faq_entries WHERE id = ${id}`.run(tx);
      for (const entry of gone)
        await this.activities.record(tx, admin, {
          action: 'delete from the FAQ',
          target: `faq ${entry.id}`,
          summary: `${entry.title} ${plainTextOf(entry.content)}`,
        });
    });
  }

  private async write(
    tx: Transaction,
    admin: Admin,
    id: number,
    locale: string,
    { title, content }: Pick<FaqEntry, 'title' | 'content'>,
  ): Promise<void> {
    await sql`
      INSERT INTO faq_texts (entryId, locale, title, content, cleanerVersion, edits) VALUES (${[id, locale, title, content, CLEANER_VERSION, 1]})
      ON DUPLICATE KEY UPDATE title = VALUES(title), content = VALUES(content), cleanerVersion = VALUES(cleanerVersion), edits = edits + 1`.run(
      tx,
    );
    await this.activities.record(tx, admin, {
      action: 'edit the FAQ',
      target: `faq ${id}`,
      summary: `${title} (${locale})`,
    });
  }
}

function entries(
  reader: Reader,
  locale: string,
  condition: Sql,
  content = sql`COALESCE(own.content, en.content)`,
): Promise<FaqEntry[]> {
  return sql`
    SELECT e.*, COALESCE(own.title, en.title) AS title, ${content} AS content, COALESCE(own.locale, en.locale) AS locale, COALESCE(own.edits, 0) AS edits
    FROM faq_entries e JOIN faq_texts en ON en.entryId = e.id AND en.locale = ${ENGLISH}
    LEFT JOIN faq_texts own ON own.entryId = e.id AND own.locale = ${locale} WHERE ${condition} ORDER BY e.position`.rows(
    reader,
  );
}

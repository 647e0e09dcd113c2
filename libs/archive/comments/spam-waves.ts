import { isIP } from 'node:net';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { ActivityLog, type Admin, demand } from '#archive/admins';
import { changeFigures } from '#archive/counts';
import { usernameIn } from '#archive/users';
import { Database, Sql, type Stretch, type Transaction, inBatches, sql, stretchOfRows } from '#platform/database';
import { t } from '#platform/i18n';
import { Invalid, NotFound, textLine, validate, wholeNumber } from '#platform/rules';
import { visitorNetworkOf } from '#platform/traffic';
import { characterCount, escapeText } from '#text';
import { COMMENT_TABLES, type CommentRow, HAS_ITS_PAGE, commentColumns, commentFrom } from './comment-columns.js';
import { type StoredComment, shareOf } from './comment-states.js';
import type { Comment } from './comment.js';

export const MAX_WAVE = 20_000;
/** No index holds comments' text, so a search by text alone reads this many of the newest. */
export const COMMENTS_READ = 200_000;
const MIN_TEXT_LENGTH = 4;
const BATCH_SIZE = 500;
const PAGE_SIZE = 25;

const criteria = z.object({
  text: textLine(200),
  sender: textLine(254),
  days: wholeNumber(1, 365),
  /** The ids of comments that match and are innocent. */
  spared: textLine(4000).transform((typed) => typed.match(/\d{1,15}/g)?.map(Number) ?? []),
});
export type WaveCriteria = Required<z.input<typeof criteria>>;

export interface Wave {
  id: number;
  admin: string;
  description: string;
  size: number;
  restoredAt: Date | null;
  createdAt: Date;
}

/** Many comments marked as spam at once, in a way that can be taken back. */
@Injectable()
export class SpamWaves {
  constructor(
    private readonly activities: ActivityLog,
    private readonly db: Database,
  ) {}

  /** Those that the check has held, or those on news that await approval. Newest first. */
  async waiting(admin: Admin, kind: 'held' | 'on news', page: number): Promise<Stretch<Comment>> {
    const condition =
      kind === 'held' ? sql`c.review = 'held'` : sql`c.review IN ('unreviewed', 'held') AND c.newsId IS NOT NULL`;
    const { items, hasMore } = await stretchOfRows(page, PAGE_SIZE, (limit) =>
      sql`
        SELECT c.id FROM comments c LEFT JOIN works w ON w.id = c.workId WHERE ${condition} AND ${HAS_ITS_PAGE} AND w.deleted IS NOT TRUE
        ORDER BY c.createdAt DESC ${limit}`.ids(this.db.read),
    );
    return { items: await this.load(admin, items), hasMore };
  }

  /** What `remove` would take. `until` is for it, so that it takes none that came after. */
  async preview(
    admin: Admin,
    input: WaveCriteria,
    page: number,
  ): Promise<Stretch<Comment> & { size: number; until: number }> {
    const until = Date.now();
    const ids = await this.select(admin, input, until);
    const items = await this.load(admin, ids.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE));
    return { items, hasMore: ids.length > page * PAGE_SIZE, size: ids.length, until };
  }

  /** Returns how many were removed. */
  async remove(admin: Admin, input: WaveCriteria, until: number): Promise<number> {
    const ids = await this.select(admin, input, until);
    if (ids.length === 0) return 0;
    // An address would outlast its own limit here.
    const sender = isIP(input.sender.trim()) ? t('one network') : input.sender.trim();
    const description = [input.text.trim() && `“${input.text.trim()}”`, sender].filter(Boolean).join(', ');
    const waveId = await this.db.transaction(async (tx) => {
      const [id] =
        await sql`INSERT INTO spam_waves (adminId, description) VALUES (${admin.adminId}, LEFT(${description}, 255)) RETURNING id`.ids(
          tx,
        );
      await this.activities.record(tx, admin, {
        action: 'remove spam wave',
        target: `wave ${id}`,
        summary: String(ids.length),
      });
      return id!;
    });
    let size = 0;
    for (const batch of inBatches(ids, BATCH_SIZE))
      size += await this.db.transaction((tx) => markSome(tx, waveId, batch));
    return size;
  }

  /** Each comment goes back to what it was, and nobody is mailed. One that has been judged singly since is left alone. */
  async restore(admin: Admin, waveId: number): Promise<number> {
    demand(admin, 'mark spam');
    if (!(await sql`SELECT 1 FROM spam_waves WHERE id = ${waveId}`.row(this.db.read))) throw new NotFound();
    let size = 0;
    for (let count; (count = await this.db.transaction((tx) => restoreSome(tx, waveId)));) size += count;
    await this.db.transaction(async (tx) => {
      if (await sql`UPDATE spam_waves SET restoredAt = NOW() WHERE id = ${waveId} AND restoredAt IS NULL`.run(tx))
        await this.activities.record(tx, admin, {
          action: 'restore spam wave',
          target: `wave ${waveId}`,
          summary: String(size),
        });
    });
    return size;
  }

  recent(page: number): Promise<Stretch<Wave>> {
    return stretchOfRows(page, PAGE_SIZE, (limit) =>
      sql`SELECT v.*, a.name AS admin FROM spam_waves v JOIN admins a ON a.id = v.adminId ORDER BY v.id DESC ${limit}`.rows(
        this.db.read,
      ),
    );
  }

  private async select(admin: Admin, input: WaveCriteria, until: number): Promise<number[]> {
    demand(admin, 'mark spam');
    const { text, sender, days, spared } = validate(criteria, input);
    if ((text || !sender) && characterCount(text) < MIN_TEXT_LENGTH)
      throw new Invalid({
        text: t('Give at least {min} characters of the text, or a sender.', { min: MIN_TEXT_LENGTH }),
      });
    const period = sql`c.createdAt > NOW() - INTERVAL ${days} DAY AND c.createdAt <= ${new Date(until + 1)}`;
    const oldestRead = sql`COALESCE((SELECT createdAt FROM comments ORDER BY createdAt DESC LIMIT 1 OFFSET ${COMMENTS_READ}), '1970-01-01')`;
    return sql`
      SELECT c.id FROM comments c WHERE ${period} AND ${sender ? await this.sentBy(admin, sender) : sql`c.createdAt > ${oldestRead}`}
        AND c.id NOT IN (${[0, ...spared]}) AND c.content REGEXP ${patternFor(text)} AND c.review <> 'spam' AND NOT c.deleted AND ${HAS_ITS_PAGE}
      ORDER BY c.createdAt DESC LIMIT ${MAX_WAVE}`.ids(this.db.read);
  }

  private async sentBy(admin: Admin, sender: string): Promise<Sql> {
    if (isIP(sender)) {
      demand(admin, 'see network addresses');
      return sql`c.id IN (SELECT commentId FROM traces WHERE network = ${visitorNetworkOf(sender)})`;
    }
    if (/\S@/.test(sender)) {
      demand(admin, 'see guests’ addresses');
      return sql`c.guestEmail = ${sender}`;
    }
    const [userId] = await sql`SELECT id FROM users WHERE username = ${usernameIn(sender)}`.ids(this.db.read);
    if (!userId) throw new Invalid({ sender: t('There is no account of that name.') });
    return sql`c.userId = ${userId}`;
  }

  private async load(admin: Admin, ids: number[]): Promise<Comment[]> {
    const rows =
      await sql`SELECT ${commentColumns(admin)} FROM ${COMMENT_TABLES} WHERE c.id IN (${ids}) ORDER BY c.createdAt DESC`.rows<CommentRow>(
        this.db.read,
      );
    return rows.map((row) => commentFrom(admin, row));
  }
}

async function markSome(tx: Transaction, waveId: number, among: number[]): Promise<number> {
  const some = await sql`
    SELECT id, workId, parentId, depth, review, hidden, deleted FROM comments WHERE id IN (${among}) AND review <> 'spam' AND NOT deleted FOR UPDATE
  `.rows<StoredComment>(tx);
  if (some.length === 0) return 0;
  await sql`REPLACE INTO spam_wave_comments (commentId, waveId, review) VALUES ${some.map(({ id, review }) => [id, waveId, review])}`.run(
    tx,
  );
  await sql`UPDATE comments SET review = 'spam', spamAt = NOW() WHERE id IN (${some.map(({ id }) => id)})`.run(tx);
  await sql`UPDATE spam_waves SET size = size + ${some.length} WHERE id = ${waveId}`.run(tx);
  await changeFigures(
    tx,
    some.flatMap((comment) => shareOf(comment, -1)),
  );
  return some.length;
}

async function restoreSome(tx: Transaction, waveId: number): Promise<number> {
  const some = await sql`
    SELECT c.id, c.workId, c.parentId, c.depth, was.review, c.hidden, c.deleted FROM spam_wave_comments was STRAIGHT_JOIN comments c ON c.id = was.commentId
    WHERE was.waveId = ${waveId} LIMIT ${BATCH_SIZE} FOR UPDATE`.rows<StoredComment>(tx);
  const ids = some.map(({ id }) => id);
  await sql`UPDATE comments c JOIN spam_wave_comments was ON was.commentId = c.id SET c.review = was.review, c.spamAt = NULL WHERE c.id IN (${ids})`.run(
    tx,
  );
  await sql`DELETE FROM spam_wave_comments WHERE commentId IN (${ids})`.run(tx);
  await changeFigures(
    tx,
    some.flatMap((comment) => shareOf(comment, 1)),
  );
  return some.length;
}

/** Finds text as it looks on a page, whatever its spaces, line ends, tags between words and kinds of quotation mark. */
function patternFor(text: string): string {
  return escapeText(text)
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    .replace(/['‘’]|&#39;/g, "['‘’]")
    .replace(/["“”]|&quot;/g, '["“”]')
    .replace(/\s+/g, '(?:\\s|&nbsp;|<[^>]*>)++');
}

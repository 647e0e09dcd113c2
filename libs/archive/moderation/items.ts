import { Injectable } from '@nestjs/common';
import { type Admin, may } from '#archive/admins';
import { IS_RESTRICTED, ORPHAN_ACCOUNT } from '#archive/users';
import { CREDITS, type Credits, bylineOf, creditsFrom } from '#archive/works';
import { Site } from '#platform/config';
import { Database, type Reader, Sql, sql } from '#platform/database';
import { NotFound } from '#platform/rules';
import { type CleanHtml, plainTextOf } from '#text';
import { type Item, type ItemKind, type ItemRef, type ItemState, subjectOf } from './item.js';

const TITLE_LENGTH = 80;
const STATES = ['draft', 'restricted', 'anonymous', 'unrevealed', 'hidden', 'frozen', 'suspect', 'spam'] as const;

const tagsIn = (taggings: Sql, condition: Sql): Sql =>
  sql`(SELECT GROUP_CONCAT(t.name ORDER BY tg.position SEPARATOR ', ') FROM ${taggings} tg JOIN tags t ON t.id = tg.tagId WHERE ${condition})`;
const writerOf = (row: Sql): Sql => creditsFrom(row, sql`cr.id = own.id`);

/** Each gives the columns of `Row` that its kind has. A private bookmark is closed to admins, and so is a work that only those hold. */
const QUERIES: Record<ItemKind, (ids: number[]) => Sql> = {
  work: (ids) => sql`
    SELECT w.id, w.title, CONCAT('/works/', w.id) AS path, ${CREDITS} AS credits, w.draft, w.restricted, w.anonymous, w.unrevealed, w.hidden,
      s.verdict = 'suspect' AS suspect, s.verdict = 'spam' AS spam, w.summary, w.notes, w.endNotes, w.language,
      ${tagsIn(sql`taggings`, sql`tg.workId = w.id`)} AS tags, CONCAT_WS('.', w.majorVersion, w.minorVersion, w.postedChapters) AS version
    FROM works w LEFT JOIN work_spam s ON s.workId = w.id WHERE w.id IN (${ids}) AND NOT w.deleted`,
  series: (ids) => sql`
    SELECT s.id, s.title, CONCAT('/series/', s.id) AS path, ${creditsFrom(sql`series_creatorships`, sql`cr.seriesId = s.id`)} AS credits, s.hidden, s.summary, s.notes,
      (SELECT GROUP_CONCAT('/works/', workId ORDER BY position SEPARATOR ' ') FROM series_works WHERE seriesId = s.id) AS works
    FROM series s WHERE s.id IN (${ids})`,
  bookmark: (ids) => sql`
    SELECT own.id, CONCAT('/bookmarks/', own.id) AS path, ${writerOf(sql`bookmarks`)} AS credits, own.hidden, own.notes,
      ${tagsIn(sql`bookmark_taggings`, sql`tg.bookmarkId = own.id`)} AS tags,
      COALESCE(CONCAT('/works/', workId), CONCAT('/series/', seriesId), CONCAT('/external_works/', externalId, '/bookmarks')) AS works
    FROM bookmarks own WHERE own.id IN (${ids}) AND NOT own.isPrivate`,
  comment: (ids) => sql`
    SELECT own.id, CONCAT('/comments/', own.id) AS path, ${writerOf(sql`comments`)} AS credits, own.hidden, own.frozen, own.review = 'held' AS suspect,
      own.review = 'spam' AS spam, own.content, own.guestName AS guest, IF(own.tagId, 'tag', IF(own.newsId, 'news', 'work')) AS venue
    FROM comments own LEFT JOIN works w ON w.id = own.workId WHERE own.id IN (${ids}) AND NOT own.deleted AND w.deleted IS NOT TRUE`,
  external: (ids) => sql`
    SELECT x.id, x.title, CONCAT('/external_works/', x.id, '/bookmarks') AS path, x.hidden, x.summary, x.url AS address, x.author, x.language,
      ${tagsIn(sql`external_taggings`, sql`tg.externalId = x.id`)} AS tags
    FROM external_works x WHERE x.id IN (${ids}) AND NOT x.deleted AND EXISTS (SELECT 1 FROM bookmarks WHERE externalId = x.id AND NOT isPrivate)`,
  user: (ids) => sql`
    SELECT own.id, own.username AS title, CONCAT('/users/', own.username, '/profile') AS path,
      ${creditsFrom(sql`(SELECT id AS pseudId, userId, isDefault FROM pseuds)`, sql`cr.userId = own.id AND cr.isDefault`)} AS credits,
      (SELECT bio FROM profiles WHERE userId = own.id) AS content, (SELECT title FROM profiles WHERE userId = own.id) AS heading,
      (SELECT GROUP_CONCAT(name ORDER BY name SEPARATOR ', ' LIMIT 1000) FROM pseuds WHERE userId = own.id) AS pseuds,
      (SELECT GROUP_CONCAT(description ORDER BY name SEPARATOR '' LIMIT 1000) FROM pseuds WHERE userId = own.id) AS notes
    FROM users own WHERE own.id IN (${ids}) AND own.departure IS NULL`,
};

type Row = Partial<Record<ItemState, unknown> & Item['details'] & Item['texts'] & Pick<Item, 'title' | 'version'>> & {
  id: number;
  path: string;
  credits?: Credits;
  venue?: Item['on'];
};

const PLACES: [ItemKind | 'chapter', RegExp][] = [
  ['work', /^(?:\/collections\/[^/]+)?\/(?:works|downloads)\/(\d{1,15})(?:\/|$)/i],
  ['chapter', /^\/chapters\/(\d{1,15})(?:\/|$)/i],
  ['series', /^\/series\/(\d{1,15})(?:\/|$)/i],
  ['bookmark', /^\/bookmarks\/(\d{1,15})(?:\/|$)/i],
  ['comment', /^\/comments\/(\d{1,15})(?:\/|$)/i],
  ['external', /^\/external_works\/(\d{1,15})(?:\/|$)/i],
  ['user', /^\/users\/(\w{1,40})(?:\/|$)/i],
];

export interface Standing {
  id: number;
  username: string;
  banned: boolean;
  isRestricted: number;
}

/** Reads items past the visibility rule, so what it gives is for admins alone. */
@Injectable()
export class Items {
  constructor(
    private readonly db: Database,
    private readonly site: Site,
  ) {}

  /** Null if it is gone. */
  async read({ kind, id }: ItemRef, reader: Reader = this.db.read): Promise<Item | null> {
    return (await this.readAll(kind, [id], reader))[0] ?? null;
  }

  /** Newest first. */
  async readAll(kind: ItemKind, ids: number[], reader: Reader = this.db.read): Promise<Item[]> {
    return (await sql`${QUERIES[kind](ids)} ORDER BY 1 DESC`.rows<Row>(reader)).map((row) => itemFrom(kind, row));
  }

  async find(ref: ItemRef, reader: Reader = this.db.read): Promise<Item> {
    const item = await this.read(ref, reader);
    if (!item) throw new NotFound();
    return item;
  }

  /** The path of an address on this archive, however it was copied. Null for one elsewhere. */
  pathIn(typed: string): string | null {
    const own = new URL(this.site.url);
    const text = typed.trim().replace(/^<(.*)>$/, '$1');
    const whole = /^https?:\/\//i.test(text)
      ? text
      : /^\/(?!\/)/.test(text)
        ? own.origin + text
        : `${own.protocol}//${text.replace(/^\/\//, '')}`;
    const url = URL.canParse(whole) ? new URL(whole) : null;
    const hostOf = ({ host }: URL): string => host.replace(/^www\./, '');
    return url && hostOf(url) === hostOf(own) ? url.pathname.replace(/\/+/g, '/').replace(/(?<=.)\/$/, '') : null;
  }

  /** What a page is about. A chapter counts as its work. */
  async at(path: string): Promise<ItemRef | null> {
    const [kind, pattern] = PLACES.find(([, place]) => place.test(path)) ?? [];
    const name = pattern?.exec(path)?.[1];
    if (!kind || !name) return null;
    if (kind !== 'user' && kind !== 'chapter') return { kind, id: Number(name) };
    const lookUp =
      kind === 'user'
        ? sql`SELECT id FROM users WHERE username = ${name}`
        : sql`SELECT workId AS id FROM chapters WHERE id = ${Number(name)}`;
    const [id] = await lookUp.ids(this.db.read);
    return id ? { kind: kind === 'user' ? kind : 'work', id } : null;
  }

  /** Its creators' accounts. For one that has gone, its last copy says who they were. */
  async accountsBehind(
    ref: ItemRef,
    item: Item | null | undefined,
    reader: Reader = this.db.read,
  ): Promise<Standing[]> {
    const copy = item
      ? null
      : await sql`SELECT facts FROM copies WHERE subject = ${subjectOf(ref)} ORDER BY id DESC LIMIT 1`.row<{
          facts: string;
        }>(reader);
    const creators = (copy ? (JSON.parse(copy.facts) as Item) : item)?.creators ?? [];
    return sql`
      SELECT u.id, u.username, u.banned, ${IS_RESTRICTED} AS isRestricted FROM users u
      WHERE u.id IN (${creators.map(({ userId }) => userId)}) AND u.username <> ${ORPHAN_ACCOUNT} AND u.departure IS NULL ORDER BY u.username`.rows(
      reader,
    );
  }

  /** Where it was sent from, as far as this admin may know. */
  async originOf(admin: Admin, { kind, id }: ItemRef): Promise<{ address: string | null; guestEmail: string | null }> {
    const traced =
      kind === 'comment' ? sql`commentId = ${id}` : sql`workId = ${kind === 'work' ? id : 0} AND commentId IS NULL`;
    return (await sql`
      SELECT (SELECT address FROM traces WHERE ${traced} AND ${may(admin, 'see network addresses')} LIMIT 1) AS address,
        (SELECT guestEmail FROM comments WHERE id = ${id} AND ${kind === 'comment' && may(admin, 'see guests’ addresses')}) AS guestEmail`.row(
      this.db.read,
    ))!;
  }
}

function itemFrom(kind: ItemKind, row: Row): Item {
  const {
    id,
    path,
    tags,
    language,
    guest,
    address,
    author,
    pseuds,
    works,
    heading,
    summary,
    notes,
    endNotes,
    content,
  } = row;
  const { creators } = bylineOf({ anonymous: false, credits: row.credits ?? null });
  const states: ItemState[] = STATES.filter((state) => Number(row[state] ?? 0));
  if (
    kind === 'work' &&
    creators.some(({ username, pseud }) => username === ORPHAN_ACCOUNT && pseud !== ORPHAN_ACCOUNT)
  )
    states.push('kept pseud');
  const opening = Array.from(plainTextOf(content ?? notes ?? ('' as CleanHtml)));
  return {
    kind,
    id,
    title: row.title ?? opening.slice(0, TITLE_LENGTH).join('') + (opening.length > TITLE_LENGTH ? '…' : ''),
    path,
    creators,
    states,
    on: row.venue,
    details: { heading, guest, author, address, tags, language, pseuds, works },
    texts: { summary, content, notes, endNotes },
    version: row.version,
  };
}

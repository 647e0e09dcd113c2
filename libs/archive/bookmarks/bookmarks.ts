import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { type ActivityKind, ActivityLog, type Admin, canAdmin } from '#archive/admins';
import { changeFigures } from '#archive/counts';
import { SeriesReading } from '#archive/series';
import { keyOf, tagList, type TagName, Tags } from '#archive/tags';
import { asAdmin, asMember, canPublish, lockAccount, type Member, ownPseudId, type Viewer } from '#archive/users';
import { collectionItemsChanged, WorkReading } from '#archive/works';
import { assigning, Database, listFrom, type Reader, sql, type Transaction } from '#platform/database';
import { Events } from '#platform/events';
import { t } from '#platform/i18n';
import {
  allow,
  Denied,
  deny,
  enforce,
  HtmlFields,
  Invalid,
  NotFound,
  optionalId,
  validate,
  type Verdict,
} from '#platform/rules';
import { CLEANER_VERSION, type CleanHtml, plainTextOf } from '#text';
import { ownedBy } from './bookmark-listings.js';
import {
  BOOKMARK_TAGS,
  bookmarkChanged,
  bookmarkConcealed,
  columnOf,
  type Item,
  type ItemColumns,
  itemOf,
} from './bookmark.js';
import { type ExternalWorkDetails, type ExternalWorkInput, ExternalWorks } from './external-works.js';

export const MAX_BOOKMARK_NOTES_LENGTH = 5000;
const MAX_TAGS = 100;
const BATCH_SIZE = 100;

export type BookmarkInput = z.input<Bookmarks['schema']>;
type Details = z.output<Bookmarks['schema']>;

/** What a higher area saves with the bookmark, in its transaction. */
type Also = (tx: Transaction, bookmarkId: number) => Promise<void>;

interface Stored extends ItemColumns {
  id: number;
  userId: number;
  isPrivate: boolean;
  hidden: boolean;
}

/** The member has bookmarked it before, with other notes or tags. */
export class AlreadyBookmarked extends Error {
  constructor(readonly bookmarkId: number) {
    super();
  }
}

export function canChangeBookmark(viewer: Viewer, bookmark: { userId: number }): Verdict {
  return asMember(viewer)?.id === bookmark.userId ? allow : deny(t('That bookmark belongs to someone else.'));
}

/** A private bookmark is closed to admins too. */
export function canModerateBookmark(viewer: Viewer, bookmark: { isPrivate: boolean }): Verdict {
  const admin = asAdmin(viewer);
  return admin && !bookmark.isPrivate
    ? canAdmin(admin, 'hide or delete bookmarks')
    : deny(t('That bookmark belongs to someone else.'));
}

@Injectable()
export class Bookmarks {
  readonly schema = z.object({
    pseudId: optionalId.prefault(''),
    notes: this.html.basic(MAX_BOOKMARK_NOTES_LENGTH),
    tags: tagList.refine((names) => names.length <= MAX_TAGS, {
      error: () => t('A bookmark can have at most {max} tags.', { max: MAX_TAGS }),
    }),
    isPrivate: z.boolean().default(false),
    isRec: z.boolean().default(false),
  });

  constructor(
    private readonly activities: ActivityLog,
    private readonly db: Database,
    private readonly events: Events,
    private readonly externals: ExternalWorks,
    private readonly html: HtmlFields,
    private readonly series: SeriesReading,
    private readonly tags: Tags,
    private readonly works: WorkReading,
  ) {}

  /** Its title, or the refusal for one that this member cannot bookmark. */
  async titleOf(member: Member, { type, id }: Item): Promise<string> {
    if (type !== 'Work') return (await (type === 'Series' ? this.series : this.externals).open(member, id)).title;
    const work = await this.works.openForSidePage(member, id);
    if (work.draft || work.hidden) throw new Denied(t('A work cannot be bookmarked while readers cannot see it.'));
    return work.title;
  }

  async create(member: Member, item: Item, input: BookmarkInput, also?: Also): Promise<number> {
    const external = item.type === 'ExternalWork' && (await this.externals.open(member, item.id));
    if (!external) await this.titleOf(member, item);
    const details = validate(this.schema, input);
    checkStanding(member, details);
    return this.db.transaction(async (tx) => {
      await lockAccount(tx, member);
      const ofItem = sql`SELECT id FROM bookmarks WHERE ${columnOf(item)} = ${item.id} AND userId = ${member.id}`;
      const earlier = external ? await bookmarkOfAddress(tx, member, external.url) : (await ofItem.ids(tx))[0];
      return earlier ? sameOrRefused(tx, earlier, details) : this.insert(tx, member, item, details, also);
    });
  }

  /** A member has one bookmark for an address, however they describe the work there. */
  createExternal(member: Member, input: BookmarkInput & ExternalWorkInput, also?: Also): Promise<number> {
    const [details, work] = this.withExternal(input);
    checkStanding(member, details);
    return this.db.transaction(async (tx) => {
      await lockAccount(tx, member);
      const earlier = await bookmarkOfAddress(tx, member, work.url);
      return earlier
        ? sameOrRefused(tx, earlier, details)
        : this.insert(tx, member, await this.externals.findOrCreate(tx, work), details, also);
    });
  }

  idOfAddress(member: Member, url: URL): Promise<number | undefined> {
    return bookmarkOfAddress(this.db.read, member, url.href);
  }

  /** What `input` leaves out stays as it is. For an external work, it may describe that anew. */
  async update(
    member: Member,
    id: number,
    input: BookmarkInput | (BookmarkInput & ExternalWorkInput),
    also?: Also,
  ): Promise<void> {
    const [details, work] = 'url' in input ? this.withExternal(input) : [validate(this.schema, input)];
    const given = <Name extends keyof Details>(name: Name): Details[Name] | undefined =>
      input[name] === undefined ? undefined : details[name];
    await this.db.transaction(async (tx) => {
      await lockAccount(tx, member);
      const stored = await lock(tx, id);
      enforce(canChangeBookmark(member, stored));
      const isPrivate = given('isPrivate') ?? stored.isPrivate;
      checkStanding(member, { isPrivate });
      if (work && ((await bookmarkOfAddress(tx, member, work.url)) ?? id) !== id)
        throw new Invalid({ url: t('You have another bookmark of that address.') });
      const externalId =
        work && stored.externalId ? (await this.externals.findOrCreate(tx, work)).id : stored.externalId;
      const columns = {
        ...(input.pseudId !== undefined && { pseudId: await ownPseudId(tx, member, details.pseudId) }),
        ...(input.notes !== undefined && { notes: details.notes, cleanerVersion: CLEANER_VERSION }),
        isPrivate,
        isRec: given('isRec'),
        externalId,
      };
      await sql`UPDATE bookmarks SET ${assigning(columns)} WHERE id = ${id}`.run(tx);
      if (given('tags')) await this.replaceTags(tx, id, details.tags);
      await also?.(tx, id);
      await this.note(tx, stored, { ...stored, externalId, isPrivate });
    });
  }

  delete(viewer: Viewer, id: number): Promise<void> {
    return this.db.transaction(async (tx) => {
      const stored = await lock(tx, id);
      enforce((asAdmin(viewer) ? canModerateBookmark : canChangeBookmark)(viewer, stored));
      await this.log(tx, viewer, 'delete bookmark', id);
      await this.remove(tx, stored);
    });
  }

  /** For moderation, which checks who may and keeps its own record. */
  async erase(tx: Transaction, id: number): Promise<void> {
    await this.remove(tx, await lock(tx, id));
  }

  setHidden(admin: Admin, id: number, hidden: boolean): Promise<void> {
    return this.db.transaction(async (tx) => {
      const stored = await lock(tx, id);
      enforce(canModerateBookmark(admin, stored));
      await sql`UPDATE bookmarks SET hidden = ${hidden} WHERE id = ${id}`.run(tx);
      await this.log(tx, admin, hidden ? 'hide bookmark' : 'unhide bookmark', id);
      await this.note(tx, stored, { ...stored, hidden });
    });
  }

  /** For an account or a pseud that is being deleted. With an heir, they pass to that pseud instead. */
  async release(owner: { userId: number; pseudId?: number }, heirId?: number): Promise<void> {
    const releaseSome = async (tx: Transaction): Promise<number> => {
      const some =
        await sql`SELECT b.* FROM bookmarks b WHERE ${ownedBy(owner)} LIMIT ${BATCH_SIZE} FOR UPDATE`.rows<Stored>(tx);
      if (heirId) await sql`UPDATE bookmarks SET pseudId = ${heirId} WHERE id IN (${some.map(({ id }) => id)})`.run(tx);
      for (const stored of some) await (heirId ? this.note(tx, stored, stored) : this.remove(tx, stored));
      return some.length;
    };
    while (await this.db.transaction(releaseSome));
  }

  private withExternal(input: BookmarkInput & ExternalWorkInput): [Details, ExternalWorkDetails] {
    return [validate(this.schema, input), validate(this.externals.schema, input)];
  }

  private async insert(
    tx: Transaction,
    member: Member,
    item: Item,
    { pseudId, notes, tags, isPrivate, isRec }: Details,
    also?: Also,
  ): Promise<number> {
    const row = [item.id, member.id, await ownPseudId(tx, member, pseudId), notes, CLEANER_VERSION, isPrivate, isRec];
    const stored = (await sql`
      INSERT INTO bookmarks (${columnOf(item)}, userId, pseudId, notes, cleanerVersion, isPrivate, isRec) VALUES (${row}) RETURNING *`.row<Stored>(
      tx,
    ))!;
    await this.replaceTags(tx, stored.id, tags);
    await also?.(tx, stored.id);
    await this.note(tx, null, stored);
    return stored.id;
  }

  private async remove(tx: Transaction, stored: Stored): Promise<void> {
    const collectionIds =
      await sql`DELETE FROM collection_items WHERE bookmarkId = ${stored.id} RETURNING collectionId AS id`.ids(tx);
    for (const collectionId of collectionIds) await this.events.record(tx, collectionItemsChanged, { collectionId });
    await sql`DELETE FROM bookmarks WHERE id = ${stored.id}`.run(tx);
    await this.note(tx, stored, null);
  }

  private async replaceTags(tx: Transaction, id: number, names: string[]): Promise<void> {
    await sql`DELETE FROM bookmark_taggings WHERE bookmarkId = ${id}`.run(tx);
    if (names.length === 0) return;
    const tags = await this.tags.findOrCreateAny(tx, names);
    await sql`INSERT INTO bookmark_taggings (bookmarkId, tagId, position) VALUES ${tags.map((tag, position) => [id, tag.id, position])}`.run(
      tx,
    );
  }

  /** Every write ends here, so that the figures and the search index follow. */
  private async note(tx: Transaction, before: Stored | null, after: Stored | null): Promise<void> {
    const { id: bookmarkId, workId } = (after ?? before)!;
    const change = (counts: (stored: Stored) => boolean): number =>
      Number(after && counts(after)) - Number(before && counts(before));
    const publicChange = change(({ hidden, isPrivate }) => !hidden && !isPrivate);
    if (publicChange < 0) await this.events.record(tx, bookmarkConcealed, { bookmarkId, item: itemOf(before!) });
    if (workId)
      await changeFigures(tx, [
        {
          workId,
          bookmarks: publicChange,
          allBookmarks: change(({ hidden }) => !hidden),
        },
      ]);
    await this.events.record(tx, bookmarkChanged, { bookmarkId, item: itemOf((after ?? before)!) });
    if (before && after && before.externalId !== after.externalId)
      await this.events.record(tx, bookmarkChanged, { bookmarkId, item: itemOf(before) });
  }

  private async log(tx: Transaction, viewer: Viewer, action: ActivityKind, id: number): Promise<void> {
    const admin = asAdmin(viewer);
    if (!admin) return;
    const { notes } = (await sql`SELECT notes FROM bookmarks WHERE id = ${id}`.row<{ notes: CleanHtml }>(tx))!;
    await this.activities.record(tx, admin, {
      action,
      target: `bookmark ${id}`,
      summary: action === 'delete bookmark' ? plainTextOf(notes) : '',
    });
  }
}

function checkStanding(member: Member, { isPrivate }: Pick<Details, 'isPrivate'>): void {
  const standing = canPublish(member);
  if (!isPrivate && !standing.allowed)
    throw new Invalid({ isPrivate: `${standing.reason} ${t('A private bookmark is allowed.')}` });
}

async function lock(tx: Transaction, id: number): Promise<Stored> {
  const stored = await sql`SELECT * FROM bookmarks WHERE id = ${id} FOR UPDATE`.row<Stored>(tx);
  if (!stored) throw new NotFound();
  return stored;
}

async function bookmarkOfAddress(reader: Reader, member: Member, url: string): Promise<number | undefined> {
  const found = sql`SELECT b.id FROM bookmarks b JOIN external_works x ON x.id = b.externalId WHERE b.userId = ${member.id} AND x.url = BINARY ${url}`;
  return (await found.ids(reader))[0];
}

/** Sending the same bookmark again changes nothing. Anything else would lose one version or the other. */
async function sameOrRefused(tx: Transaction, id: number, wanted: Details): Promise<number> {
  const saved = (await sql`SELECT b.*, ${BOOKMARK_TAGS} AS tags FROM bookmarks b WHERE b.id = ${id}`.row<
    Omit<Details, 'tags'> & { tags: string | null }
  >(tx))!;
  const comparable = ({ notes, isPrivate, isRec, tags }: Details): string =>
    JSON.stringify([notes, isPrivate, isRec, tags.map(keyOf)]);
  if (comparable({ ...saved, tags: listFrom<TagName>(saved.tags).map(({ name }) => name) }) !== comparable(wanted))
    throw new AlreadyBookmarked(id);
  return id;
}

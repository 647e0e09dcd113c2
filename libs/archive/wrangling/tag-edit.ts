import { Tag, keyOf } from '#archive/tags';
import { type Sql, type Transaction, inBatches, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { Invalid } from '#platform/rules';

const MAX_ROWS = 200_000;
const ROWS_PER_STATEMENT = 2000;

/** Each links a tag, in its column `tagId`, to something else. */
const LINKS = {
  parent: { table: sql`tag_parents`, other: sql`parentId` },
  metatag: { table: sql`tag_metatags`, other: sql`metatagId` },
  favourite: { table: sql`favourite_tags`, other: sql`userId` },
  assignment: { table: sql`wrangling_assignments`, other: sql`userId` },
};
export type LinkKind = keyof typeof LINKS;
export type Pair = [tagId: number, otherId: number];

export type TagFields = Partial<
  Pick<Tag, 'name' | 'sortName' | 'type' | 'canonical' | 'provisional' | 'declined' | 'synonymOfId' | 'unwrangleable'>
>;

/** These are stored in the log, so their shape must not change. */
export type Step =
  { tagIds: number[]; from: TagFields; to: TagFields } | { link: LinkKind; added: boolean; pairs: Pair[] };

/** One change in the making. All wrangling is made of these few steps, which is what lets any of it be undone. */
export class TagEdit {
  readonly steps: Step[] = [];
  /** What was done, in words, and to which tags. */
  readonly lines: string[] = [];
  readonly subjects = new Set<number>();
  /** Whether it took an admin, as undoing it then does. */
  forAdmins = false;
  isUndo = false;
  private rows = 0;

  constructor(readonly tx: Transaction) {}

  /** Runs `work`, and notes `line` if it changed anything. */
  async describing(subjects: { id: number }[], line: string, work: () => Promise<void>): Promise<void> {
    const before = this.steps.length;
    await work();
    if (this.steps.length === before) return;
    this.lines.push(line);
    for (const { id } of subjects) this.subjects.add(id);
  }

  find(where: { id: number } | { nameKey: string }): Promise<Tag | null> {
    return this.tx.findOne(Tag, { where, lock: { mode: 'pessimistic_write' } });
  }

  async set(tag: Tag, fields: TagFields): Promise<void> {
    const changed = (Object.keys(fields) as (keyof TagFields)[]).filter((field) => fields[field] !== tag[field]);
    const pick = (source: TagFields): TagFields => Object.fromEntries(changed.map((field) => [field, source[field]]));
    if (changed.length > 0) await this.setAll([tag.id], pick(tag), pick(fields));
    Object.assign(tag, fields);
  }

  async setAll(tagIds: number[], from: TagFields, to: TagFields): Promise<void> {
    if (!this.note({ tagIds, from, to }, tagIds.length)) return;
    const columns = to.name ? { ...to, nameKey: keyOf(to.name) } : to;
    for (const batch of inBatches(tagIds, ROWS_PER_STATEMENT)) await this.tx.update(Tag, batch, columns);
  }

  async link(kind: LinkKind, wanted: Pair[]): Promise<void> {
    const { table, other } = LINKS[kind];
    for (const batch of inBatches(wanted, ROWS_PER_STATEMENT)) {
      const present = new Set((await this.pairs(kind, sql`(tagId, ${other}) IN (${batch})`)).map(String));
      const pairs = batch.filter((pair) => !present.has(String(pair)));
      // IGNORE, since what an undo would link again may have been deleted.
      if (this.note({ link: kind, added: true, pairs }, pairs.length))
        await sql`INSERT IGNORE INTO ${table} (tagId, ${other}) VALUES ${pairs}`.run(this.tx);
    }
  }

  async unlink(kind: LinkKind, unwanted: Pair[]): Promise<void> {
    const { table, other } = LINKS[kind];
    for (const batch of inBatches(unwanted, ROWS_PER_STATEMENT)) {
      const pairs = await this.pairs(kind, sql`(tagId, ${other}) IN (${batch})`);
      if (this.note({ link: kind, added: false, pairs }, pairs.length))
        await sql`DELETE FROM ${table} WHERE (tagId, ${other}) IN (${pairs})`.run(this.tx);
    }
  }

  linksFrom(kind: LinkKind, { id }: { id: number }): Promise<Pair[]> {
    return this.pairs(kind, sql`tagId = ${id}`);
  }

  linksTo(kind: 'parent' | 'metatag', { id }: { id: number }): Promise<Pair[]> {
    return this.pairs(kind, sql`${LINKS[kind].other} = ${id}`);
  }

  /** Every tag whose own row or links have changed. */
  get touched(): number[] {
    return [...new Set(this.steps.flatMap(tagIdsIn))];
  }

  /** Those of them whose own row has. */
  get rewritten(): number[] {
    return [...new Set(this.steps.filter((step) => !('link' in step)).flatMap(tagIdsIn))];
  }

  /** Those of them whose works now filter, or read, differently. */
  get refiltered(): number[] {
    const matters = (step: Step): boolean =>
      'link' in step
        ? step.link === 'metatag'
        : ['name', 'type', 'canonical', 'synonymOfId'].some((field) => field in step.to);
    return [...new Set(this.steps.filter(matters).flatMap(tagIdsIn))];
  }

  private async pairs(kind: LinkKind, condition: Sql): Promise<Pair[]> {
    const { table, other } = LINKS[kind];
    const rows = await sql`
      SELECT tagId, ${other} AS otherId FROM ${table} WHERE ${condition} LIMIT ${MAX_ROWS + 1}
    `.rows<{ tagId: number; otherId: number }>(this.tx);
    return rows.map(({ tagId, otherId }) => [tagId, otherId]);
  }

  private note(step: Step, rows: number): boolean {
    this.rows += rows;
    if (this.rows > MAX_ROWS)
      throw new Invalid({
        tags: t('That would change over {max, number} links at once. Move some of them first.', { max: MAX_ROWS }),
      });
    if (rows > 0) this.steps.push(step);
    return rows > 0;
  }
}

function tagIdsIn(step: Step): number[] {
  return 'link' in step ? step.pairs.map(([tagId]) => tagId) : step.tagIds;
}

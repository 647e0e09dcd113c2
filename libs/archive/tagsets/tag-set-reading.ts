import { Injectable } from '@nestjs/common';
import { FIXED_TYPES, OPEN_TYPES, type TagRef, WORK_TAG_TYPES, type WorkTagType } from '#archive/tags';
import type { Viewer } from '#archive/users';
import { Database, ifGiven, jsonList, literally, type Paged, pageOfRows, sql, TOTAL } from '#platform/database';
import { NotFound } from '#platform/rules';
import { type TagSet, tagSetsFor } from './tag-set.js';

const SETS_ON_A_PAGE = 20;
const TAGS_ON_A_PAGE = 200;

export interface SetTag extends TagRef {
  /** A list of the `TagRef`s that it is tied to in this set. */
  fandoms: string | null;
}

@Injectable()
export class TagSetReading {
  constructor(private readonly db: Database) {}

  async open(viewer: Viewer, id: number): Promise<TagSet> {
    const set = await tagSetsFor(viewer, sql`ts.id = ${id}`).row<TagSet>(this.db.read);
    if (!set) throw new NotFound();
    return set;
  }

  /** The viewer's own come first, and then the newest. */
  list(viewer: Viewer, words: string, page: number): Promise<Paged<TagSet>> {
    const matches = ifGiven(words, sql`ts.title LIKE ${`%${literally(words)}%`}`);
    return pageOfRows(page, SETS_ON_A_PAGE, (limit) =>
      tagSetsFor(viewer, sql`${matches} ORDER BY role IS NULL, ts.id DESC ${limit}`, TOTAL).rows<
        TagSet & { total: number }
      >(this.db.read),
    );
  }

  async countsOf({ id }: TagSet): Promise<{ type: WorkTagType; tags: number }[]> {
    return sql`
      SELECT t.type, COUNT(*) AS tags FROM tag_set_tags st JOIN tags t ON t.id = st.tagId WHERE st.tagSetId = ${id} AND t.type IN (${WORK_TAG_TYPES})
      GROUP BY t.type ORDER BY FIELD(t.type, ${[...OPEN_TYPES, ...FIXED_TYPES]})`.rows(this.db.read);
  }

  /** `words` finds a tag by its own name, or by that of a fandom that it is tied to. */
  tagsOf({ id }: TagSet, type: WorkTagType, words: string, page: number): Promise<Paged<SetTag>> {
    const pattern = `%${literally(words)}%`;
    const fandoms = sql`tag_set_associations a JOIN tags f ON f.id = a.fandomId WHERE a.tagSetId = ${id} AND a.tagId = t.id`;
    const matches = ifGiven(
      words,
      sql`(t.name LIKE ${pattern} OR EXISTS (SELECT 1 FROM ${fandoms} AND f.name LIKE ${pattern}))`,
    );
    return pageOfRows(page, TAGS_ON_A_PAGE, (limit) =>
      sql`
      SELECT t.*, (SELECT ${jsonList(sql`'id', f.id, 'type', f.type, 'name', f.name`, sql`f.sortName`)} FROM ${fandoms}) AS fandoms FROM (
        SELECT t.id, t.type, t.name, t.sortName, ${TOTAL} FROM tag_set_tags st JOIN tags t ON t.id = st.tagId
        WHERE st.tagSetId = ${id} AND t.type = ${type} AND ${matches} ORDER BY t.sortName, t.id ${limit}
      ) t ORDER BY t.sortName, t.id`.rows<SetTag & { total: number }>(this.db.read),
    );
  }
}

import { Injectable } from '@nestjs/common';
import { FIXED_TAGS, MAX_TAG_LENGTH, TagLookup, displayName, keyOf, namesIn } from '#archive/tags';
import { type Member, lockAccount } from '#archive/users';
import { WorkReading, listedFor } from '#archive/works';
import { Database, type Paged, TOTAL, pageOfRows, sql } from '#platform/database';
import { languageCode, t } from '#platform/i18n';
import { Denied, Invalid } from '#platform/rules';

export const MAX_BLOCKED = { tags: 2000, works: 10_000 };

export interface BlockedTag {
  id: number;
  name: string;
  /** For a synonym, the tag that it stands for. */
  canonicalName: string | null;
}

export interface BlockedWork {
  id: number;
  workId: number;
  /** Null while the member may not see it. */
  title: string | null;
  total: number;
}

/** The tags, languages and works that a member never wants in a list. `wantedBy` applies them. */
@Injectable()
export class Blocklists {
  constructor(
    private readonly db: Database,
    private readonly tags: TagLookup,
    private readonly works: WorkReading,
  ) {}

  tagsOf(member: Member): Promise<BlockedTag[]> {
    return sql`
      SELECT bl.id, t.name, c.name AS canonicalName FROM blocklist_entries bl JOIN tags t ON t.id = bl.tagId
      LEFT JOIN tags c ON c.id = t.synonymOfId WHERE bl.userId = ${member.id} ORDER BY t.name`.rows(this.db.read);
  }

  languagesOf(member: Member): Promise<{ id: number; language: string }[]> {
    return sql`SELECT id, language FROM blocklist_entries WHERE userId = ${member.id} AND language IS NOT NULL`.rows(
      this.db.read,
    );
  }

  worksOf(member: Member, page: number): Promise<Paged<BlockedWork>> {
    return pageOfRows(page, 100, (limit) =>
      sql`
        SELECT bl.id, bl.workId, IF(${listedFor(member)}, w.title, NULL) AS title, ${TOTAL}
        FROM blocklist_entries bl JOIN works w ON w.id = bl.workId WHERE bl.userId = ${member.id} AND NOT w.deleted
        ORDER BY bl.id DESC ${limit}`.rows<BlockedWork>(this.db.read),
    );
  }

  /** Blocks those that exist, and returns the names that are no tag's. */
  async addTags(member: Member, typed: string): Promise<string[]> {
    const names = namesIn(typed.slice(0, MAX_BLOCKED.tags * MAX_TAG_LENGTH));
    if (names.length === 0) throw new Invalid({ tags: t('Name at least one tag.') });
    if (names.length > MAX_BLOCKED.tags) throw new Invalid({ tags: tooMany() });
    const fixed = FIXED_TAGS.map((tag) => ({ ...tag, nameKey: keyOf(displayName(tag)) }));
    const idsByKey = new Map(
      [...(await this.tags.several({ names })), ...fixed].map(({ nameKey, id }) => [nameKey, id]),
    );
    await this.add(
      member,
      'tags',
      names.flatMap((name) => idsByKey.get(keyOf(name)) ?? []),
    );
    return names.filter((name) => !idsByKey.has(keyOf(name)));
  }

  async addLanguage(member: Member, typed: string): Promise<string> {
    const language = languageCode(typed);
    if (!language) throw new Invalid({ language: t('Choose a language.') });
    await this.db.transaction((tx) =>
      sql`INSERT IGNORE INTO blocklist_entries (userId, language) VALUES (${member.id}, ${language})`.run(tx),
    );
    return language;
  }

  /** Returns its title. */
  async addWork(member: Member, workId: number): Promise<string> {
    const work = await this.works.open(member, workId);
    if (work.viewerIsCreator) throw new Denied(t('Your own works are never hidden from you.'));
    await this.add(member, 'works', [workId]);
    return work.title;
  }

  async remove(member: Member, entryIds: number[]): Promise<void> {
    await this.db.transaction((tx) =>
      sql`DELETE FROM blocklist_entries WHERE userId = ${member.id} AND id IN (${entryIds})`.run(tx),
    );
  }

  private async add(member: Member, kind: keyof typeof MAX_BLOCKED, ids: number[]): Promise<void> {
    if (ids.length === 0) return;
    const column = kind === 'tags' ? sql`tagId` : sql`workId`;
    await this.db.transaction(async (tx) => {
      await lockAccount(tx, member);
      await sql`INSERT IGNORE INTO blocklist_entries (userId, ${column}) VALUES ${ids.map((id) => [member.id, id])}`.run(
        tx,
      );
      const extra = sql`SELECT 1 FROM blocklist_entries WHERE userId = ${member.id} AND ${column} IS NOT NULL LIMIT 1 OFFSET ${MAX_BLOCKED[kind]}`;
      if (await extra.row(tx)) throw new Invalid({ [kind]: tooMany() });
    });
  }
}

function tooMany(): string {
  return t('A blocklist can hold {tags, number} tags and {works, number} works.', MAX_BLOCKED);
}

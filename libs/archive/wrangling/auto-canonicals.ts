import { Injectable } from '@nestjs/common';
import { SiteSettings } from '#archive/settings';
import { OPEN_TYPES } from '#archive/tags';
import { type Sql, type Transaction, sql } from '#platform/database';
import { TagChanges } from './tag-changes.js';

/** A slip that its author has mended should not stay in autocomplete. One that anybody relies on stays. */
const FORSAKEN = sql`t.provisional AND n.uses = 0
  AND NOT EXISTS (SELECT 1 FROM tag_metatags WHERE tagId = t.id)
  AND NOT EXISTS (SELECT 1 FROM tag_metatags WHERE metatagId = t.id)
  AND NOT EXISTS (SELECT 1 FROM tags WHERE synonymOfId = t.id)
  AND NOT EXISTS (SELECT 1 FROM tag_parents WHERE parentId = t.id)
  AND NOT EXISTS (SELECT 1 FROM favourite_tags WHERE tagId = t.id)
  AND NOT EXISTS (SELECT 1 FROM wrangling_assignments WHERE tagId = t.id)`;

/** Makes a site useful before anyone has wrangled. It leaves alone any tag whose status a wrangler has decided. */
@Injectable()
export class AutoCanonicals {
  constructor(
    private readonly changes: TagChanges,
    private readonly settings: SiteSettings,
  ) {}

  async review(tx: Transaction, tagIds: number[]): Promise<void> {
    if (tagIds.length === 0) return;
    const { autoCanonical, autoCanonicalUses } = await this.settings.read(tx);
    const deserving = sql`NOT t.canonical AND t.synonymOfId IS NULL AND NOT t.unwrangleable AND NOT t.declined
      AND t.type IN (${OPEN_TYPES}) AND n.uses >= IF(t.type = 'fandom', 1, ${autoCanonicalUses})`;
    if (autoCanonical) await this.setCanonical(tx, tagIds, deserving, true);
    await this.setCanonical(tx, tagIds, FORSAKEN, false);
  }

  private async setCanonical(tx: Transaction, among: number[], condition: Sql, canonical: boolean): Promise<void> {
    const matching = (ids: number[]): Promise<number[]> =>
      sql`SELECT STRAIGHT_JOIN t.id FROM tags t FORCE INDEX (PRIMARY) JOIN tag_counts n ON n.tagId = t.id WHERE t.id IN (${ids}) AND ${condition}`.ids(
        tx,
      );
    const candidates = await matching(among);
    if (candidates.length === 0) return;

    await this.changes.takeTurn(tx);
    const tagIds = await matching(candidates);
    await sql`UPDATE tags SET canonical = ${canonical}, provisional = ${canonical} WHERE id IN (${tagIds})`.run(tx);
    await this.changes.announce(tx, tagIds);
    if (canonical) await this.changes.refilter(tx, tagIds);
  }
}

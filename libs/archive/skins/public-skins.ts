import { Injectable } from '@nestjs/common';
import { ActivityLog, type Admin, type Permission, demand } from '#archive/admins';
import { Database, type Stretch, ifGiven, literally, sql, stretchOfRows } from '#platform/database';
import { NotFound } from '#platform/rules';
import { type SkinInput, skinFrom } from './skin-fields.js';
import { Skin } from './skin.entity.js';
import type { ListedSkin } from './skins.js';

export function permissionOver({ kind }: Pick<Skin, 'kind'>): Permission {
  return kind === 'site' ? 'manage site skins' : 'approve work skins';
}

/** The skins that every member can use: work skins that were approved, and site skins that admins write. */
@Injectable()
export class PublicSkins {
  constructor(
    private readonly activities: ActivityLog,
    private readonly db: Database,
  ) {}

  search(title: string, page: number): Promise<Stretch<ListedSkin>> {
    return stretchOfRows(page, 50, (limit) =>
      sql`
        SELECT id, userId, kind, title, sharing FROM skins WHERE sharing = 'approved' AND ${ifGiven(title, sql`title LIKE ${`%${literally(title)}%`}`)}
        ORDER BY kind, title ${limit}`.rows(this.db.read),
    );
  }

  async find(id: number): Promise<Skin> {
    const skin = await this.db.read.findOneBy(Skin, { id, sharing: 'approved' });
    if (!skin) throw new NotFound();
    return skin;
  }

  /** Adds a site skin, or with `id` changes one. */
  async save(admin: Admin, input: SkinInput, id?: number): Promise<void> {
    demand(admin, 'manage site skins');
    const before = id ? await this.find(id) : null;
    if (before?.kind === 'work') throw new NotFound();
    const details = {
      ...skinFrom(input, 'site'),
      kind: 'site',
      sharing: 'approved',
      userId: null,
      edits: (before?.edits ?? 0) + 1,
    } as const;
    await this.db.transaction(async (tx) => {
      const saved = await tx.save(tx.create(Skin, { ...details, id }));
      await this.activities.record(tx, admin, {
        action: 'save site skin',
        target: `skin ${saved.id}`,
        summary: details.title,
      });
    });
  }

  /** A site skin is deleted. A work skin stays on works until they are next edited, so its maker gets a copy and cannot restyle them. */
  async withdraw(admin: Admin, id: number): Promise<void> {
    const skin = await this.find(id);
    demand(admin, permissionOver(skin));
    const { userId, kind, title, source, css } = skin;
    await this.db.transaction(async (tx) => {
      if (skin.kind === 'site') await tx.delete(Skin, id);
      else await tx.update(Skin, id, { sharing: 'private', userId: null });
      if (skin.kind === 'work' && skin.userId)
        await tx.insert(Skin, { userId, kind, title, source, css, sharing: 'private', edits: 0 });
      await this.activities.record(tx, admin, { action: 'withdraw skin', target: `skin ${id}`, summary: skin.title });
    });
  }
}

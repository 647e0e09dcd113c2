import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { ActivityLog, type Admin, type Permission, demand } from '#archive/admins';
import { type Banner, SiteFace } from '#archive/settings';
import { Database, type Stretch, ifGiven, literally, sql, stretchOfRows } from '#platform/database';
import { t } from '#platform/i18n';
import { HtmlFields, NotFound, required, validate } from '#platform/rules';
import { CLEANER_VERSION, plainTextOf } from '#text';

export const MAX_BANNER_LENGTH = 2000;

/** A banner stands on every page, and a support notice above the support form. One of each can be active. */
export const BANNER_PLACES = {
  site: { styles: ['default', 'alert', 'event'], toEdit: 'edit banners', toAdd: 'add and delete banners' },
  support: {
    styles: ['notice', 'caution', 'error'],
    toEdit: 'edit known issues and support notices',
    toAdd: 'edit known issues and support notices',
  },
} satisfies Record<string, { styles: string[]; toEdit: Permission; toAdd: Permission }>;
export type BannerPlace = keyof typeof BANNER_PLACES;

export type StoredBanner = Banner & { active: boolean; createdAt: Date };

export interface BannerInput {
  content: string;
  style: string;
  active: boolean;
  /** Those who have dismissed it are not shown it again. */
  isMinor: boolean;
}

@Injectable()
export class Banners {
  constructor(
    private readonly activities: ActivityLog,
    private readonly db: Database,
    private readonly face: SiteFace,
    private readonly html: HtmlFields,
  ) {}

  search(place: BannerPlace, typed: string, page: number): Promise<Stretch<StoredBanner>> {
    return stretchOfRows(page, 25, (limit) =>
      sql`
        SELECT * FROM banners WHERE place = ${place} AND ${ifGiven(typed, sql`content LIKE ${`%${literally(typed)}%`}`)}
        ORDER BY active DESC, id DESC ${limit}`.rows(this.db.read),
    );
  }

  activeIn(place: BannerPlace): Promise<Banner | undefined> {
    return sql`SELECT * FROM banners WHERE place = ${place} AND active`.row(this.db.read);
  }

  async find(place: BannerPlace, id: number): Promise<StoredBanner> {
    const banner = await sql`SELECT * FROM banners WHERE id = ${id} AND place = ${place}`.row<StoredBanner>(
      this.db.read,
    );
    if (!banner) throw new NotFound();
    return banner;
  }

  /** Adds one, or with `id` changes one. */
  async save(admin: Admin, place: BannerPlace, input: BannerInput, id?: number): Promise<void> {
    const { styles, toAdd, toEdit } = BANNER_PLACES[place];
    demand(admin, id ? toEdit : toAdd);
    const before = id ? await this.find(place, id) : null;
    const schema = z.object({
      content: required(this.html.ownText(MAX_BANNER_LENGTH)),
      style: z.enum(styles, { error: () => t('Choose a style.') }),
    });
    const { content, style } = validate(schema, input);
    const isShownAgain = input.active && !(input.isMinor && before);
    await this.db.transaction(async (tx) => {
      await this.face.renew(tx);
      if (input.active) await sql`UPDATE banners SET active = FALSE WHERE place = ${place} AND active`.run(tx);
      const [savedId] = await sql`
        INSERT INTO banners (id, place, style, content, cleanerVersion, active) VALUES (${[id ?? null, place, style, content, CLEANER_VERSION, input.active]})
        ON DUPLICATE KEY UPDATE style = VALUES(style), content = VALUES(content), cleanerVersion = VALUES(cleanerVersion), active = VALUES(active),
          showing = showing + ${Number(isShownAgain)} RETURNING id`.ids(tx);
      await this.activities.record(tx, admin, {
        action: `save ${nounFor(place)}`,
        target: `banner ${savedId}`,
        summary: plainTextOf(content),
      });
    });
  }

  async delete(admin: Admin, place: BannerPlace, id: number): Promise<void> {
    demand(admin, BANNER_PLACES[place].toAdd);
    const { content } = await this.find(place, id);
    await this.db.transaction(async (tx) => {
      await this.face.renew(tx);
      await sql`DELETE FROM banners WHERE id = ${id}`.run(tx);
      await this.activities.record(tx, admin, {
        action: `delete ${nounFor(place)}`,
        target: `banner ${id}`,
        summary: plainTextOf(content),
      });
    });
  }
}

function nounFor(place: BannerPlace): 'banner' | 'support notice' {
  return place === 'site' ? 'banner' : 'support notice';
}

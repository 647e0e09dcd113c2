import { randomBytes } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Site } from '#platform/config';
import { Database, type Transaction, sql } from '#platform/database';
import { type Language, type Locale, useLanguages, useLocales } from '#platform/i18n';
import type { CleanHtml } from '#text';
import { styleSheetOf } from './colours.js';
import { INITIAL_SETTINGS, type SettingValues } from './setting-definitions.js';
import { settingsIn } from './site-settings.js';

export interface Banner {
  id: number;
  style: string;
  content: CleanHtml;
  /** Raised when it is to be shown again to those who have dismissed it. */
  showing: number;
}

/** One of the newest news posts, or a translation of one. */
export interface Headline {
  id: number;
  originalId: number | null;
  title: string;
  language: string;
  publishedAt: Date;
}

const HEADLINES = 3;

/** What admins have chosen that every page needs. */
export interface Face {
  /** Changes whenever anything else here does. */
  edition: string;
  settings: SettingValues;
  styleSheet: string;
  logo: { logoKey: string; image: Buffer } | null;
  banner: Banner | null;
  /** Newest first. */
  headlines: Headline[];
  /** Whoever last accepted the terms before this must do so again. */
  termsFrom: Date | null;
}

export const PLAIN_FACE: Face = {
  edition: '',
  settings: INITIAL_SETTINGS,
  styleSheet: '',
  logo: null,
  banner: null,
  headlines: [],
  termsFrom: null,
};

/** Each process keeps the face in memory, with the site's name and languages, so that it costs a page no query. */
@Injectable()
export class SiteFace implements OnApplicationBootstrap {
  now = PLAIN_FACE;

  constructor(
    private readonly db: Database,
    private readonly site: Site,
  ) {}

  onApplicationBootstrap(): Promise<void> {
    return this.refresh();
  }

  /** For as long as the process runs. While MariaDB is away, the face stays as it was. */
  async follow(): Promise<never> {
    for (;;) {
      await setTimeout(this.site.settings.site.refreshInterval, null, { ref: false });
      await this.refresh().catch(() => {});
    }
  }

  /** Call it first in a transaction that changes the face. Such changes take turns, and return when every process has had time to see them. */
  async renew(tx: Transaction): Promise<void> {
    await sql`
      INSERT INTO site_settings (name, value, changedBy) VALUES ('edition', ${JSON.stringify(randomBytes(6).toString('hex'))}, '')
      ON DUPLICATE KEY UPDATE value = VALUES(value)`.run(tx);
    this.db.afterCommit(tx, () => setTimeout(this.site.settings.site.refreshInterval * 1.5));
  }

  private async refresh(): Promise<void> {
    const { read } = this.db;
    const stored = await sql`SELECT value FROM site_settings WHERE name = 'edition'`.row<{ value: string }>(read);
    const edition = JSON.parse(stored?.value ?? '"first"') as string;
    if (edition === this.now.edition) return;

    const [settings, languages, locales, logo, banner, headlines, terms] = await Promise.all([
      settingsIn(read),
      sql`SELECT code, name, sortName FROM languages`.rows<Language>(read),
      sql`SELECT * FROM locales ORDER BY name`.rows<Omit<Locale, 'wording'> & { wording: string }>(read),
      sql`SELECT logoKey, image FROM site_logo`.row<NonNullable<Face['logo']>>(read),
      sql`SELECT id, style, content, showing FROM banners WHERE place = 'site' AND active`.row<Banner>(read),
      sql`
        SELECT n.id, n.originalId, n.title, n.language, n.publishedAt
        FROM (SELECT id FROM news_posts WHERE originalId IS NULL AND publishedAt IS NOT NULL ORDER BY publishedAt DESC LIMIT ${HEADLINES}) newest
        JOIN news_posts n ON n.id = newest.id OR n.originalId = newest.id WHERE n.publishedAt IS NOT NULL ORDER BY n.publishedAt DESC`.rows<Headline>(
        read,
      ),
      sql`SELECT acceptFrom FROM site_pages WHERE slug = 'tos'`.row<{ acceptFrom: Date | null }>(read),
    ]);
    useLanguages(languages);
    useLocales(locales.map((locale) => ({ ...locale, wording: JSON.parse(locale.wording) as Locale['wording'] })));
    this.site.name = settings.siteName || this.site.settings.site.name;
    this.now = {
      edition,
      settings,
      styleSheet: styleSheetOf(settings),
      logo: logo ?? null,
      banner: banner ?? null,
      headlines,
      termsFrom: terms?.acceptFrom ?? null,
    };
  }
}

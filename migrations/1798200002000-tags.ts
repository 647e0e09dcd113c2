import type { MigrationInterface, QueryRunner } from 'typeorm';

/** Saved searches from other archives carry these ids. */
const FIXED_TAGS = [
  [9, 'rating', 'Not Rated'],
  [10, 'rating', 'General Audiences'],
  [11, 'rating', 'Teen And Up Audiences'],
  [12, 'rating', 'Mature'],
  [13, 'rating', 'Explicit'],
  [14, 'warning', 'Choose Not To Use Archive Warnings'],
  [16, 'warning', 'No Archive Warnings Apply'],
  [17, 'warning', 'Graphic Depictions Of Violence'],
  [18, 'warning', 'Major Character Death'],
  [19, 'warning', 'Rape/Non-Con'],
  [20, 'warning', 'Underage Sex'],
  [21, 'category', 'Gen'],
  [22, 'category', 'F/M'],
  [23, 'category', 'M/M'],
  [24, 'category', 'Other'],
  [116, 'category', 'F/F'],
  [2246, 'category', 'Multi'],
  [1, 'fandom', 'No Fandom'],
  [2, 'media', 'Uncategorized Fandoms'],
  [3, 'media', 'No Media'],
] as const;

export class Tags1798200002000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE IF NOT EXISTS tags (
        id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
        type VARCHAR(20) CHARSET ascii NOT NULL,
        name VARCHAR(200) NOT NULL,
        nameKey VARCHAR(600) COLLATE utf8mb4_nopad_bin NOT NULL UNIQUE,
        canonical BOOL NOT NULL DEFAULT FALSE,
        createdAt DATETIME NOT NULL DEFAULT NOW()
      ) ENGINE = InnoDB CHARSET = utf8mb4 COLLATE = utf8mb4_uca1400_as_ci AUTO_INCREMENT = 10000`);

    const rows = FIXED_TAGS.map(([id, type, name]) => [id, type, name, name.toLowerCase(), true]);
    await runner.query('INSERT IGNORE INTO tags (id, type, name, nameKey, canonical) VALUES ?', [rows]);
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}

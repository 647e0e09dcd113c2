import type { MigrationInterface, QueryRunner } from 'typeorm';

const TABLE_OPTIONS = 'ENGINE = InnoDB CHARSET = utf8mb4 COLLATE = utf8mb4_uca1400_as_ci';

export class Traffic1798200004000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE IF NOT EXISTS flags (
        name VARCHAR(100) CHARSET ascii NOT NULL PRIMARY KEY,
        percent SMALLINT NOT NULL DEFAULT 100,
        members TEXT NOT NULL DEFAULT '',
        changedAt BIGINT NOT NULL DEFAULT 0
      ) ${TABLE_OPTIONS}`);

    await runner.query(`
      ALTER TABLE work_counters ADD COLUMN IF NOT EXISTS downloads BIGINT NOT NULL DEFAULT 0, ALGORITHM = INSTANT`);

    // With no foreign key, since a work can have too many days to delete in one go.
    await runner.query(`
      CREATE TABLE IF NOT EXISTS work_daily_counts (
        workId BIGINT NOT NULL,
        day DATE NOT NULL,
        hits INT NOT NULL DEFAULT 0,
        downloads INT NOT NULL DEFAULT 0,
        PRIMARY KEY (workId, day)
      ) ${TABLE_OPTIONS}`);

    await runner.query(`
      CREATE TABLE IF NOT EXISTS count_batches (
        name VARCHAR(100) CHARSET ascii COLLATE ascii_bin NOT NULL PRIMARY KEY,
        takenBytes BIGINT NOT NULL DEFAULT 0,
        removedAt DATETIME,
        KEY (removedAt)
      ) ${TABLE_OPTIONS}`);

    await runner.query(`
      CREATE TABLE IF NOT EXISTS site_totals (
        id SMALLINT NOT NULL PRIMARY KEY,
        works BIGINT NOT NULL,
        worksForGuests BIGINT NOT NULL,
        fandoms BIGINT NOT NULL,
        members BIGINT NOT NULL
      ) ${TABLE_OPTIONS}`);
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}

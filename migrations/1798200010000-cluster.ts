import type { MigrationInterface, QueryRunner } from 'typeorm';

const TABLE_OPTIONS = 'ENGINE = InnoDB CHARSET = utf8mb4 COLLATE = utf8mb4_uca1400_as_ci';

export class Cluster1798200010000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE IF NOT EXISTS write_fences (
        id SMALLINT NOT NULL PRIMARY KEY,
        node VARCHAR(255) COLLATE utf8mb4_bin NOT NULL DEFAULT '',
        turn BIGINT NOT NULL DEFAULT 0,
        takenAt DATETIME(3) NOT NULL DEFAULT '2000-01-01',
        closedUntil DATETIME NOT NULL DEFAULT '2000-01-01',
        writes BIGINT NOT NULL DEFAULT 0
      ) ${TABLE_OPTIONS}`);
    // As many as galera-write.ts chooses from.
    const fences = Array.from({ length: 32 }, (_, id) => `(${id})`);
    await runner.query(`INSERT IGNORE INTO write_fences (id) VALUES ${fences.join(', ')}`);

    await runner.query(`
      CREATE TABLE IF NOT EXISTS write_receipts (
        id BINARY(16) NOT NULL PRIMARY KEY,
        turn BIGINT NOT NULL,
        createdAt DATETIME NOT NULL DEFAULT NOW(),
        KEY (createdAt)
      ) ${TABLE_OPTIONS}`);

    await runner.query(`
      CREATE TABLE IF NOT EXISTS leases (
        name VARCHAR(100) CHARSET ascii NOT NULL PRIMARY KEY,
        holder VARCHAR(100) CHARSET ascii COLLATE ascii_bin NOT NULL,
        endsAt DATETIME(3) NOT NULL
      ) ${TABLE_OPTIONS}`);
    await runner.query("INSERT IGNORE INTO leases VALUES ('schedules', '', '2000-01-01')");
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}

import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Upgrades1798200013000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    // A migration that takes something away adds a row: the number of the oldest migration whose code can do without it.
    await runner.query(
      `CREATE TABLE IF NOT EXISTS schema_needs (migration BIGINT UNSIGNED NOT NULL PRIMARY KEY) ENGINE = InnoDB`,
    );
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}

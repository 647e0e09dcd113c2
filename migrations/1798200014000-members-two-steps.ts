import type { MigrationInterface, QueryRunner } from 'typeorm';

export class MembersTwoSteps1798200014000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE users
        ADD COLUMN IF NOT EXISTS totpSeed VARCHAR(64) CHARSET ascii,
        ADD COLUMN IF NOT EXISTS hasTotp BOOL NOT NULL DEFAULT FALSE,
        ADD COLUMN IF NOT EXISTS totpStep BIGINT NOT NULL DEFAULT 0`);
    await runner.query(`
      CREATE TABLE IF NOT EXISTS backup_codes (
        codeHash BINARY(32) NOT NULL PRIMARY KEY,
        userId BIGINT NOT NULL,
        FOREIGN KEY (userId) REFERENCES users (id) ON DELETE CASCADE
      ) ENGINE = InnoDB CHARSET = utf8mb4 COLLATE = utf8mb4_uca1400_as_ci`);
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}

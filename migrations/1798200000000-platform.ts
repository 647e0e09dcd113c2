import type { MigrationInterface, QueryRunner } from 'typeorm';

const TABLE_OPTIONS = 'ENGINE = InnoDB CHARSET = utf8mb4 COLLATE = utf8mb4_uca1400_as_ci';

export class Platform1798200000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE IF NOT EXISTS events (
        id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
        name VARCHAR(100) CHARSET ascii NOT NULL,
        payload TEXT NOT NULL,
        finishedBy VARCHAR(500) CHARSET ascii NOT NULL DEFAULT '',
        attempts INT NOT NULL DEFAULT 0,
        dueAt DATETIME(3) NOT NULL DEFAULT NOW(3),
        createdAt DATETIME(3) NOT NULL DEFAULT NOW(3),
        KEY (dueAt),
        KEY (name)
      ) ${TABLE_OPTIONS}`);

    await runner.query(`
      CREATE TABLE IF NOT EXISTS mails (
        id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
        mailKey VARCHAR(100) CHARSET ascii NOT NULL UNIQUE,
        recipient VARCHAR(254) NOT NULL,
        subject TEXT NOT NULL,
        html MEDIUMTEXT NOT NULL,
        createdAt DATETIME NOT NULL DEFAULT NOW(),
        doneAt DATETIME,
        KEY (doneAt)
      ) ${TABLE_OPTIONS}`);

    await runner.query(`
      CREATE TABLE IF NOT EXISTS submissions (
        fingerprint BINARY(32) NOT NULL PRIMARY KEY,
        outcome TEXT,
        expiresAt DATETIME(3) NOT NULL,
        KEY (expiresAt)
      ) ${TABLE_OPTIONS}`);
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}

import type { MigrationInterface, QueryRunner } from 'typeorm';

const TABLE_OPTIONS = 'ENGINE = InnoDB CHARSET = utf8mb4 COLLATE = utf8mb4_uca1400_as_ci';

export class Admins1798200005000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE IF NOT EXISTS admins (
        id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
        name VARCHAR(40) NOT NULL UNIQUE,
        email VARCHAR(254) NOT NULL UNIQUE,
        passwordHash VARCHAR(255) CHARSET ascii,
        roles VARCHAR(500) CHARSET ascii NOT NULL,
        locked BOOL NOT NULL DEFAULT FALSE,
        linkRequestedAt DATETIME,
        createdAt DATETIME NOT NULL DEFAULT NOW()
      ) ${TABLE_OPTIONS}`);

    await runner.query(`
      CREATE TABLE IF NOT EXISTS admin_tokens (
        tokenHash BINARY(32) NOT NULL PRIMARY KEY,
        adminId BIGINT NOT NULL,
        purpose VARCHAR(20) CHARSET ascii NOT NULL,
        expiresAt DATETIME NOT NULL,
        KEY (expiresAt),
        FOREIGN KEY (adminId) REFERENCES admins (id)
      ) ${TABLE_OPTIONS}`);

    await runner.query(`
      CREATE TABLE IF NOT EXISTS admin_activities (
        id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
        adminId BIGINT,
        action VARCHAR(60) CHARSET ascii NOT NULL,
        target VARCHAR(255) NOT NULL,
        summary TEXT NOT NULL,
        createdAt DATETIME NOT NULL DEFAULT NOW(),
        FOREIGN KEY (adminId) REFERENCES admins (id)
      ) ${TABLE_OPTIONS}`);

    await runner.query(`
      CREATE TABLE IF NOT EXISTS site_settings (
        name VARCHAR(60) CHARSET ascii NOT NULL PRIMARY KEY,
        value TEXT NOT NULL,
        changedBy VARCHAR(40) NOT NULL,
        changedAt DATETIME NOT NULL DEFAULT NOW()
      ) ${TABLE_OPTIONS}`);
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}

import type { MigrationInterface, QueryRunner } from 'typeorm';

const TABLE_OPTIONS = 'ENGINE = InnoDB CHARSET = utf8mb4 COLLATE = utf8mb4_uca1400_as_ci';

export class Users1798200001000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE IF NOT EXISTS users (
        id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
        username VARCHAR(40) NOT NULL UNIQUE,
        email VARCHAR(254) NOT NULL UNIQUE,
        passwordHash VARCHAR(255) CHARSET ascii NOT NULL,
        activatedAt DATETIME,
        createdAt DATETIME NOT NULL DEFAULT NOW(),
        KEY (activatedAt, createdAt)
      ) ${TABLE_OPTIONS}`);

    await runner.query(`
      CREATE TABLE IF NOT EXISTS user_roles (
        userId BIGINT NOT NULL,
        role VARCHAR(40) CHARSET ascii NOT NULL,
        PRIMARY KEY (userId, role),
        FOREIGN KEY (userId) REFERENCES users (id) ON DELETE CASCADE
      ) ${TABLE_OPTIONS}`);

    await runner.query(`
      CREATE TABLE IF NOT EXISTS profiles (
        userId BIGINT NOT NULL PRIMARY KEY,
        title VARCHAR(255) NOT NULL,
        bio TEXT NOT NULL,
        cleanerVersion SMALLINT NOT NULL,
        edits INT NOT NULL,
        FOREIGN KEY (userId) REFERENCES users (id) ON DELETE CASCADE
      ) ${TABLE_OPTIONS}`);

    await runner.query(`
      CREATE TABLE IF NOT EXISTS pseuds (
        id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
        userId BIGINT NOT NULL,
        name VARCHAR(40) NOT NULL,
        isDefault BOOL NOT NULL,
        version INT NOT NULL DEFAULT 1,
        UNIQUE (userId, name),
        KEY (userId, isDefault),
        FOREIGN KEY (userId) REFERENCES users (id)
      ) ${TABLE_OPTIONS}`);

    await runner.query(`
      CREATE TABLE IF NOT EXISTS sessions (
        tokenHash BINARY(32) NOT NULL PRIMARY KEY,
        userId BIGINT NOT NULL,
        expiresAt DATETIME NOT NULL,
        KEY (expiresAt),
        FOREIGN KEY (userId) REFERENCES users (id)
      ) ${TABLE_OPTIONS}`);

    await runner.query(`
      CREATE TABLE IF NOT EXISTS account_tokens (
        tokenHash BINARY(32) NOT NULL PRIMARY KEY,
        userId BIGINT NOT NULL,
        purpose VARCHAR(20) CHARSET ascii NOT NULL,
        expiresAt DATETIME NOT NULL,
        KEY (expiresAt),
        FOREIGN KEY (userId) REFERENCES users (id) ON DELETE CASCADE
      ) ${TABLE_OPTIONS}`);

    await runner.query(`
      CREATE TABLE IF NOT EXISTS account_mail_requests (
        id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
        userId BIGINT NOT NULL,
        purpose VARCHAR(20) CHARSET ascii NOT NULL,
        createdAt DATETIME NOT NULL DEFAULT NOW(),
        KEY (createdAt),
        FOREIGN KEY (userId) REFERENCES users (id) ON DELETE CASCADE
      ) ${TABLE_OPTIONS}`);
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}

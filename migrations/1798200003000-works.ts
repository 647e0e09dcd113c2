import type { MigrationInterface, QueryRunner } from 'typeorm';

const TABLE_OPTIONS = 'ENGINE = InnoDB CHARSET = utf8mb4 COLLATE = utf8mb4_uca1400_as_ci';

export class Works1798200003000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE IF NOT EXISTS works (
        id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
        title VARCHAR(255) NOT NULL,
        summary TEXT NOT NULL,
        notes TEXT NOT NULL,
        endNotes TEXT NOT NULL,
        cleanerVersion SMALLINT NOT NULL,
        language VARCHAR(20) CHARSET ascii NOT NULL,
        commenting VARCHAR(20) CHARSET ascii NOT NULL,
        commentsModerated BOOL NOT NULL,
        backdated BOOL NOT NULL,
        expectedChapters INT,
        postedChapters INT NOT NULL DEFAULT 0,
        wordCount INT NOT NULL DEFAULT 0,
        publishedAt DATETIME(3) NOT NULL DEFAULT NOW(3),
        revisedAt DATETIME(3) NOT NULL DEFAULT NOW(3),
        draft BOOL NOT NULL DEFAULT TRUE,
        restricted BOOL NOT NULL DEFAULT FALSE,
        hidden BOOL NOT NULL DEFAULT FALSE,
        anonymous BOOL NOT NULL DEFAULT FALSE,
        unrevealed BOOL NOT NULL DEFAULT FALSE,
        deleted BOOL NOT NULL DEFAULT FALSE,
        version INT NOT NULL DEFAULT 0,
        concealments INT NOT NULL DEFAULT 0,
        edits INT NOT NULL DEFAULT 0,
        majorVersion INT NOT NULL DEFAULT 0,
        minorVersion INT NOT NULL DEFAULT 0,
        createdAt DATETIME(3) NOT NULL DEFAULT NOW(3),
        KEY latest (draft, hidden, unrevealed, deleted, revisedAt)
      ) ${TABLE_OPTIONS}`);

    await runner.query(`
      CREATE TABLE IF NOT EXISTS work_counters (
        workId BIGINT NOT NULL PRIMARY KEY,
        hits BIGINT NOT NULL DEFAULT 0,
        FOREIGN KEY (workId) REFERENCES works (id) ON DELETE CASCADE
      ) ${TABLE_OPTIONS}`);

    await runner.query(`
      CREATE TABLE IF NOT EXISTS creatorships (
        workId BIGINT NOT NULL,
        pseudId BIGINT NOT NULL,
        userId BIGINT NOT NULL,
        PRIMARY KEY (workId, pseudId),
        KEY (userId, workId),
        FOREIGN KEY (workId) REFERENCES works (id),
        FOREIGN KEY (pseudId) REFERENCES pseuds (id),
        FOREIGN KEY (userId) REFERENCES users (id)
      ) ${TABLE_OPTIONS}`);

    await runner.query(`
      CREATE TABLE IF NOT EXISTS work_passes (
        workId BIGINT NOT NULL,
        userId BIGINT NOT NULL,
        reason VARCHAR(20) CHARSET ascii NOT NULL,
        PRIMARY KEY (workId, userId, reason),
        FOREIGN KEY (workId) REFERENCES works (id),
        FOREIGN KEY (userId) REFERENCES users (id)
      ) ${TABLE_OPTIONS}`);

    await runner.query(`
      CREATE TABLE IF NOT EXISTS taggings (
        workId BIGINT NOT NULL,
        tagId BIGINT NOT NULL,
        position SMALLINT NOT NULL,
        PRIMARY KEY (workId, tagId),
        FOREIGN KEY (workId) REFERENCES works (id),
        FOREIGN KEY (tagId) REFERENCES tags (id)
      ) ${TABLE_OPTIONS}`);

    await runner.query(`
      CREATE TABLE IF NOT EXISTS chapters (
        id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
        workId BIGINT NOT NULL,
        position INT NOT NULL,
        title VARCHAR(255) NOT NULL,
        draft BOOL NOT NULL,
        publishedAt DATETIME(3),
        wordCount INT NOT NULL,
        textLength INT NOT NULL,
        edits INT NOT NULL DEFAULT 0,
        createdAt DATETIME(3) NOT NULL DEFAULT NOW(3),
        KEY (workId, position),
        FOREIGN KEY (workId) REFERENCES works (id)
      ) ${TABLE_OPTIONS}`);

    await runner.query(`
      CREATE TABLE IF NOT EXISTS chapter_texts (
        chapterId BIGINT NOT NULL PRIMARY KEY,
        content MEDIUMTEXT NOT NULL,
        summary TEXT NOT NULL,
        notes TEXT NOT NULL,
        endNotes TEXT NOT NULL,
        cleanerVersion SMALLINT NOT NULL,
        FOREIGN KEY (chapterId) REFERENCES chapters (id) ON DELETE CASCADE
      ) ${TABLE_OPTIONS}`);
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}

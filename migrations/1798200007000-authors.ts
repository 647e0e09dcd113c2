import type { MigrationInterface, QueryRunner } from 'typeorm';

const TABLE_OPTIONS = 'ENGINE = InnoDB CHARSET = utf8mb4 COLLATE = utf8mb4_uca1400_as_ci';
const ID = 'id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY';
const OF_A_USER = 'FOREIGN KEY (userId) REFERENCES users (id)';
const OF_A_PSEUD = 'FOREIGN KEY (pseudId) REFERENCES pseuds (id)';
const OF_A_WORK = 'FOREIGN KEY (workId) REFERENCES works (id)';
const OF_A_CHAPTER = 'FOREIGN KEY (chapterId) REFERENCES chapters (id) ON DELETE CASCADE';
const OF_A_SERIES = 'FOREIGN KEY (seriesId) REFERENCES series (id)';

const NEW_COLUMNS = {
  users: ["preferences TEXT NOT NULL DEFAULT '{}'", 'renamedAt DATETIME', 'newEmail VARCHAR(254)', 'departure TEXT'],
  pseuds: [
    "description TEXT NOT NULL DEFAULT ''",
    'cleanerVersion SMALLINT NOT NULL DEFAULT 1',
    'iconKey VARCHAR(32) CHARSET ascii',
    "iconAlt VARCHAR(250) NOT NULL DEFAULT ''",
    "iconComment VARCHAR(50) NOT NULL DEFAULT ''",
  ],
  works: ['skinId BIGINT'],
  chapters: ['postAt DATETIME', 'quiet BOOL NOT NULL DEFAULT FALSE'],
};

const TABLES = {
  pseud_icons: `
    pseudId BIGINT NOT NULL PRIMARY KEY,
    image MEDIUMBLOB NOT NULL,
    ${OF_A_PSEUD} ON DELETE CASCADE`,
  skins: `
    ${ID},
    userId BIGINT,
    kind VARCHAR(10) CHARSET ascii NOT NULL,
    title VARCHAR(255) NOT NULL,
    source MEDIUMTEXT NOT NULL,
    css MEDIUMTEXT NOT NULL,
    sharing VARCHAR(10) CHARSET ascii NOT NULL,
    edits INT NOT NULL,
    KEY (sharing),
    ${OF_A_USER}`,
  chapter_creatorships: `
    chapterId BIGINT NOT NULL,
    pseudId BIGINT NOT NULL,
    workId BIGINT NOT NULL,
    PRIMARY KEY (chapterId, pseudId),
    KEY (workId),
    ${OF_A_CHAPTER},
    ${OF_A_PSEUD}`,
  chapter_revisions: `
    ${ID},
    chapterId BIGINT NOT NULL,
    workId BIGINT NOT NULL,
    title VARCHAR(255) NOT NULL,
    content MEDIUMTEXT NOT NULL,
    summary TEXT NOT NULL,
    notes TEXT NOT NULL,
    endNotes TEXT NOT NULL,
    cleanerVersion SMALLINT NOT NULL,
    wordCount INT NOT NULL,
    replacedAt DATETIME NOT NULL DEFAULT NOW(),
    KEY (workId),
    ${OF_A_CHAPTER}`,
  series: `
    ${ID},
    title VARCHAR(255) NOT NULL,
    summary TEXT NOT NULL,
    notes TEXT NOT NULL,
    cleanerVersion SMALLINT NOT NULL,
    complete BOOL NOT NULL,
    edits INT NOT NULL`,
  series_works: `
    seriesId BIGINT NOT NULL,
    workId BIGINT NOT NULL,
    position INT NOT NULL,
    importedPart DOUBLE,
    PRIMARY KEY (seriesId, workId),
    KEY (seriesId, position),
    ${OF_A_SERIES},
    ${OF_A_WORK}`,
  series_creatorships: `
    seriesId BIGINT NOT NULL,
    pseudId BIGINT NOT NULL,
    userId BIGINT NOT NULL,
    PRIMARY KEY (seriesId, pseudId),
    ${OF_A_SERIES},
    ${OF_A_PSEUD},
    ${OF_A_USER}`,
  creator_invitations: `
    ${ID},
    workId BIGINT,
    chapterId BIGINT,
    seriesId BIGINT,
    pseudId BIGINT NOT NULL,
    userId BIGINT NOT NULL,
    createdAt DATETIME NOT NULL DEFAULT NOW(),
    ${OF_A_WORK},
    ${OF_A_CHAPTER},
    ${OF_A_SERIES} ON DELETE CASCADE,
    ${OF_A_PSEUD},
    ${OF_A_USER}`,
  gifts: `
    ${ID},
    workId BIGINT NOT NULL,
    pseudId BIGINT,
    userId BIGINT,
    name VARCHAR(100) NOT NULL,
    refused BOOL NOT NULL DEFAULT FALSE,
    announced BOOL NOT NULL,
    UNIQUE (workId, userId),
    KEY (name),
    ${OF_A_WORK},
    ${OF_A_PSEUD},
    ${OF_A_USER}`,
  // The cited work has no foreign key: a citation outlives it, and says that it is gone.
  citations: `
    ${ID},
    workId BIGINT NOT NULL,
    citedWorkId BIGINT,
    url VARCHAR(2000) NOT NULL,
    title VARCHAR(255) NOT NULL,
    author VARCHAR(500) NOT NULL,
    language VARCHAR(20) CHARSET ascii NOT NULL,
    translation BOOL NOT NULL,
    approved BOOL NOT NULL DEFAULT FALSE,
    announced BOOL NOT NULL,
    UNIQUE (workId, citedWorkId),
    KEY (citedWorkId, approved),
    ${OF_A_WORK}`,
  orphanings: `
    ${ID},
    workId BIGINT NOT NULL,
    userId BIGINT NOT NULL,
    username VARCHAR(40) NOT NULL,
    createdAt DATETIME NOT NULL DEFAULT NOW(),
    KEY (workId),
    KEY (createdAt)`,
  staged_works: `
    workId BIGINT NOT NULL PRIMARY KEY,
    userId BIGINT NOT NULL,
    details MEDIUMTEXT NOT NULL,
    createdAt DATETIME NOT NULL DEFAULT NOW(),
    KEY (createdAt),
    ${OF_A_WORK},
    ${OF_A_USER}`,
  import_sources: `
    workId BIGINT NOT NULL PRIMARY KEY,
    userId BIGINT NOT NULL,
    url VARCHAR(2000) NOT NULL,
    urlHash BINARY(32) NOT NULL,
    isPublic BOOL NOT NULL,
    KEY (urlHash),
    ${OF_A_WORK},
    ${OF_A_USER}`,
  mail_attachments: `
    ${ID},
    mailKey VARCHAR(100) CHARSET ascii NOT NULL,
    filename VARCHAR(255) NOT NULL,
    content MEDIUMTEXT NOT NULL,
    KEY (mailKey)`,
};

export class Authors1798200007000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    for (const [table, columns] of Object.entries(NEW_COLUMNS)) {
      const additions = columns.map((column) => `ADD COLUMN IF NOT EXISTS ${column}`);
      await runner.query(`ALTER TABLE ${table} ${additions.join(', ')}, ALGORITHM = INSTANT`);
    }
    await runner.query('ALTER TABLE chapters ADD KEY IF NOT EXISTS scheduled (postAt)');
    await runner.query('ALTER TABLE works ADD KEY IF NOT EXISTS skinned (skinId)');

    // A comment outlives its writer's account.
    await runner.query('ALTER TABLE tag_comments MODIFY userId BIGINT');

    for (const [name, columns] of Object.entries(TABLES))
      await runner.query(`CREATE TABLE IF NOT EXISTS ${name} (${columns}) ${TABLE_OPTIONS}`);
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}

import type { MigrationInterface, QueryRunner } from 'typeorm';

const TABLE_OPTIONS = 'ENGINE = InnoDB CHARSET = utf8mb4 COLLATE = utf8mb4_uca1400_as_ci';
const OF_A_TAG = 'FOREIGN KEY (tagId) REFERENCES tags (id)';

const TABLES = {
  tag_parents: `
    tagId BIGINT NOT NULL,
    parentId BIGINT NOT NULL,
    PRIMARY KEY (tagId, parentId),
    ${OF_A_TAG} ON DELETE CASCADE,
    FOREIGN KEY (parentId) REFERENCES tags (id)`,
  tag_metatags: `
    tagId BIGINT NOT NULL,
    metatagId BIGINT NOT NULL,
    PRIMARY KEY (tagId, metatagId),
    ${OF_A_TAG},
    FOREIGN KEY (metatagId) REFERENCES tags (id)`,
  favourite_tags: `
    tagId BIGINT NOT NULL,
    userId BIGINT NOT NULL,
    PRIMARY KEY (tagId, userId),
    ${OF_A_TAG},
    FOREIGN KEY (userId) REFERENCES users (id)`,
  tag_counts: `
    tagId BIGINT NOT NULL PRIMARY KEY,
    uses INT NOT NULL DEFAULT 0,
    works INT NOT NULL DEFAULT 0,
    worksForGuests INT NOT NULL DEFAULT 0,
    version BIGINT NOT NULL DEFAULT 1`,
  tag_sightings: `
    tagId BIGINT NOT NULL,
    fandomId BIGINT NOT NULL,
    works INT NOT NULL,
    PRIMARY KEY (tagId, fandomId),
    KEY (fandomId)`,
  work_tallies: `
    workId BIGINT NOT NULL PRIMARY KEY,
    tally TEXT CHARSET ascii`,
  tag_queue: `
    tagId BIGINT NOT NULL PRIMARY KEY,
    type VARCHAR(20) CHARSET ascii NOT NULL,
    createdAt DATETIME NOT NULL,
    unwrangled BOOL NOT NULL,
    lacksFandom BOOL NOT NULL,
    undecided BOOL NOT NULL,
    KEY bin (unwrangled, type, createdAt),
    KEY queue (undecided, createdAt)`,
  wrangling_assignments: `
    tagId BIGINT NOT NULL,
    userId BIGINT NOT NULL,
    PRIMARY KEY (tagId, userId),
    ${OF_A_TAG},
    FOREIGN KEY (userId) REFERENCES users (id)`,
  wrangling_snoozes: `
    userId BIGINT NOT NULL,
    tagId BIGINT NOT NULL,
    wakesAt DATETIME NOT NULL,
    PRIMARY KEY (userId, tagId),
    KEY (wakesAt),
    ${OF_A_TAG} ON DELETE CASCADE,
    FOREIGN KEY (userId) REFERENCES users (id)`,
  wrangling_turn: `
    id SMALLINT NOT NULL PRIMARY KEY,
    changes BIGINT NOT NULL`,
  wrangling_changes: `
    id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    userId BIGINT,
    adminId BIGINT,
    wrangler VARCHAR(60) NOT NULL,
    summary TEXT NOT NULL,
    steps MEDIUMTEXT NOT NULL,
    works INT NOT NULL,
    forAdmins BOOL NOT NULL,
    isUndo BOOL NOT NULL,
    undoneBy VARCHAR(60),
    createdAt DATETIME NOT NULL DEFAULT NOW(),
    KEY (userId),
    KEY (adminId)`,
  wrangled_tags: `
    tagId BIGINT NOT NULL,
    changeId BIGINT NOT NULL,
    PRIMARY KEY (tagId, changeId),
    FOREIGN KEY (changeId) REFERENCES wrangling_changes (id)`,
  tag_comments: `
    id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    tagId BIGINT NOT NULL,
    threadId BIGINT,
    userId BIGINT NOT NULL,
    content TEXT NOT NULL,
    cleanerVersion SMALLINT NOT NULL,
    createdAt DATETIME NOT NULL DEFAULT NOW(),
    ${OF_A_TAG},
    FOREIGN KEY (userId) REFERENCES users (id)`,
  seed_progress: 'id SMALLINT NOT NULL PRIMARY KEY, works BIGINT NOT NULL',
  stale_figures: 'workId BIGINT NOT NULL PRIMARY KEY',
};

export class Wrangling1798200006000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE tags
        ADD COLUMN IF NOT EXISTS sortName VARCHAR(200) NOT NULL DEFAULT '',
        ADD COLUMN IF NOT EXISTS synonymOfId BIGINT,
        ADD COLUMN IF NOT EXISTS unwrangleable BOOL NOT NULL DEFAULT FALSE,
        ADD COLUMN IF NOT EXISTS provisional BOOL NOT NULL DEFAULT FALSE,
        ADD COLUMN IF NOT EXISTS declined BOOL NOT NULL DEFAULT FALSE,
        ADD COLUMN IF NOT EXISTS wrangledBy VARCHAR(60),
        ADD COLUMN IF NOT EXISTS wrangledAt DATETIME,
        ALGORITHM = INSTANT`);
    const withoutArticle = `REGEXP_REPLACE(name, '(?i)^(a|an|the|la|le|les|l[''’]|un|une|des|die|das|il|el|las|los|der|den) ', '')`;
    await runner.query(`UPDATE tags SET sortName = ${withoutArticle} WHERE sortName = ''`);
    await runner.query(`
      ALTER TABLE tags
        ADD KEY IF NOT EXISTS synonyms (synonymOfId),
        ADD KEY IF NOT EXISTS browsing (type, canonical, sortName)`);

    for (const [name, columns] of Object.entries(TABLES))
      await runner.query(`CREATE TABLE IF NOT EXISTS ${name} (${columns}) ${TABLE_OPTIONS}`);

    await runner.query('INSERT IGNORE INTO wrangling_turn (id, changes) VALUES (1, 0)');
    // The worker counts the tags of the works that are here already.
    await runner.query(`
      INSERT INTO events (name, payload) SELECT 'wrangling.recountRequested', '{"afterId":0}' FROM works LIMIT 1`);
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}

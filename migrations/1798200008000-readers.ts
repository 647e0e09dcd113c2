import type { MigrationInterface, QueryRunner } from 'typeorm';

const TABLE_OPTIONS = 'ENGINE = InnoDB CHARSET = utf8mb4 COLLATE = utf8mb4_uca1400_as_ci';
const ID = 'id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY';
const CREATED = 'createdAt DATETIME(6) NOT NULL DEFAULT NOW(6)';
const OF_A_USER = 'FOREIGN KEY (userId) REFERENCES users (id)';
const OF_A_PSEUD = 'FOREIGN KEY (pseudId) REFERENCES pseuds (id)';
const OF_A_WORK = 'FOREIGN KEY (workId) REFERENCES works (id)';
const OF_A_TAG = 'FOREIGN KEY (tagId) REFERENCES tags (id)';

const FIGURES = ['kudos', 'guestKudos', 'comments', 'threads', 'bookmarks', 'allBookmarks', 'subscriptions'].map(
  (name) => `${name} INT NOT NULL DEFAULT 0`,
);

const NEW_COLUMNS = {
  users: ['historyErasedAt BIGINT NOT NULL DEFAULT 0'],
  work_counters: FIGURES,
  work_daily_counts: FIGURES,
  mails: [
    "lane VARCHAR(10) CHARSET ascii NOT NULL DEFAULT 'prompt'",
    'kind VARCHAR(100) CHARSET ascii',
    'payload TEXT',
    'unsubscribeUrl TEXT',
    'attempts INT NOT NULL DEFAULT 0',
    'dueAt DATETIME(3) NOT NULL DEFAULT NOW(3)',
    'failure VARCHAR(500)',
  ],
};

const TABLES = {
  rounds: `
    name VARCHAR(100) CHARSET ascii NOT NULL PRIMARY KEY,
    begunAt DATETIME(3) NOT NULL DEFAULT NOW(3)`,
  avoidances: `
    userId BIGINT NOT NULL,
    kind VARCHAR(10) CHARSET ascii NOT NULL,
    otherUserId BIGINT NOT NULL,
    ${CREATED},
    PRIMARY KEY (userId, kind, otherUserId),
    ${OF_A_USER},
    FOREIGN KEY (otherUserId) REFERENCES users (id)`,
  blocklist_entries: `
    ${ID},
    userId BIGINT NOT NULL,
    tagId BIGINT,
    workId BIGINT,
    language VARCHAR(20) CHARSET ascii,
    UNIQUE (userId, tagId),
    UNIQUE (userId, workId),
    UNIQUE (userId, language),
    ${OF_A_USER},
    ${OF_A_TAG},
    ${OF_A_WORK}`,
  figure_changes: `
    ${ID},
    workId BIGINT NOT NULL,
    day DATE NOT NULL,
    ${FIGURES.join(', ')},
    KEY (workId)`,
  kudos: `
    ${ID},
    workId BIGINT NOT NULL,
    userId BIGINT,
    isGuest BOOL NOT NULL,
    ${CREATED},
    UNIQUE (workId, userId),
    KEY newest (workId, isGuest, createdAt),
    KEY (createdAt),
    ${OF_A_WORK},
    ${OF_A_USER}`,
  guest_kudos_marks: `
    mark BINARY(32) NOT NULL PRIMARY KEY,
    day DATE NOT NULL,
    KEY (day)`,
  // No foreign key for the chapter or the parent, which can each have too many comments to delete in one go.
  comments: `
    ${ID},
    workId BIGINT,
    chapterId BIGINT,
    tagId BIGINT,
    parentId BIGINT,
    threadId BIGINT,
    depth INT NOT NULL,
    userId BIGINT,
    pseudId BIGINT,
    byCreator BOOL NOT NULL DEFAULT FALSE,
    guestName VARCHAR(100),
    guestEmail VARCHAR(254),
    content TEXT NOT NULL,
    cleanerVersion SMALLINT NOT NULL,
    fingerprint BINARY(32) UNIQUE,
    textHash BINARY(16),
    review VARCHAR(10) CHARSET ascii NOT NULL DEFAULT 'approved',
    hidden BOOL NOT NULL DEFAULT FALSE,
    frozen BOOL NOT NULL DEFAULT FALSE,
    deleted BOOL NOT NULL DEFAULT FALSE,
    edits INT NOT NULL DEFAULT 0,
    editedAt DATETIME,
    ${CREATED},
    KEY ofWork (workId, depth, createdAt),
    KEY ofChapter (chapterId, depth, createdAt),
    KEY ofTag (tagId, depth, createdAt),
    KEY replies (parentId, createdAt),
    KEY waiting (workId, review, createdAt),
    KEY (textHash),
    ${OF_A_WORK},
    ${OF_A_TAG},
    ${OF_A_USER},
    ${OF_A_PSEUD}`,
  inbox_entries: `
    userId BIGINT NOT NULL,
    commentId BIGINT NOT NULL,
    isRead BOOL NOT NULL DEFAULT FALSE,
    replied BOOL NOT NULL DEFAULT FALSE,
    ${CREATED},
    PRIMARY KEY (userId, commentId),
    KEY byDate (userId, createdAt),
    KEY unread (userId, isRead, createdAt),
    ${OF_A_USER},
    FOREIGN KEY (commentId) REFERENCES comments (id) ON DELETE CASCADE`,
  guest_mail_refusals: 'mark BINARY(32) NOT NULL PRIMARY KEY',
  // A row outlives its work, and then says that it is gone.
  readings: `
    userId BIGINT NOT NULL,
    workId BIGINT NOT NULL,
    visitedAt DATETIME(3) NOT NULL,
    visits INT NOT NULL,
    majorVersion INT NOT NULL,
    minorVersion INT NOT NULL,
    toRead BOOL NOT NULL DEFAULT FALSE,
    status VARCHAR(10) CHARSET ascii,
    chapterId BIGINT,
    place INT NOT NULL DEFAULT 0,
    PRIMARY KEY (userId, workId),
    KEY byDate (userId, visitedAt),
    ${OF_A_USER}`,
  external_works: `
    ${ID},
    fingerprint BINARY(32) NOT NULL UNIQUE,
    url VARCHAR(2000) NOT NULL,
    title VARCHAR(255) NOT NULL,
    author VARCHAR(500) NOT NULL,
    summary TEXT NOT NULL,
    cleanerVersion SMALLINT NOT NULL,
    language VARCHAR(20) CHARSET ascii NOT NULL,
    hidden BOOL NOT NULL DEFAULT FALSE,
    ${CREATED}`,
  external_taggings: `
    externalId BIGINT NOT NULL,
    tagId BIGINT NOT NULL,
    position SMALLINT NOT NULL,
    PRIMARY KEY (externalId, tagId),
    FOREIGN KEY (externalId) REFERENCES external_works (id) ON DELETE CASCADE,
    ${OF_A_TAG}`,
  // A bookmark outlives its work or series.
  bookmarks: `
    ${ID},
    userId BIGINT NOT NULL,
    pseudId BIGINT NOT NULL,
    workId BIGINT,
    seriesId BIGINT,
    externalId BIGINT,
    notes TEXT NOT NULL,
    cleanerVersion SMALLINT NOT NULL,
    isPrivate BOOL NOT NULL,
    isRec BOOL NOT NULL,
    hidden BOOL NOT NULL DEFAULT FALSE,
    ${CREATED},
    UNIQUE (workId, userId),
    UNIQUE (seriesId, userId),
    UNIQUE (externalId, userId),
    KEY byDate (userId, createdAt),
    ${OF_A_USER},
    ${OF_A_PSEUD},
    FOREIGN KEY (externalId) REFERENCES external_works (id)`,
  bookmark_taggings: `
    bookmarkId BIGINT NOT NULL,
    tagId BIGINT NOT NULL,
    position SMALLINT NOT NULL,
    PRIMARY KEY (bookmarkId, tagId),
    FOREIGN KEY (bookmarkId) REFERENCES bookmarks (id) ON DELETE CASCADE,
    ${OF_A_TAG}`,
  subscriptions: `
    ${ID},
    userId BIGINT NOT NULL,
    workId BIGINT,
    seriesId BIGINT,
    creatorUserId BIGINT,
    ${CREATED},
    UNIQUE (workId, userId),
    UNIQUE (seriesId, userId),
    UNIQUE (creatorUserId, userId),
    KEY byDate (userId, createdAt),
    ${OF_A_USER},
    ${OF_A_WORK},
    FOREIGN KEY (creatorUserId) REFERENCES users (id)`,
  releases: `
    ${ID},
    workId BIGINT NOT NULL,
    chapterId BIGINT,
    audience VARCHAR(10) CHARSET ascii NOT NULL,
    wasHeld BOOL NOT NULL,
    round BIGINT,
    ${CREATED},
    KEY (round, workId),
    ${OF_A_WORK}`,
  saved_searches: `
    ${ID},
    userId BIGINT NOT NULL,
    name VARCHAR(150) NOT NULL,
    tagId BIGINT,
    criteria MEDIUMTEXT NOT NULL,
    fingerprint BINARY(32) NOT NULL,
    mailedUntil DATETIME(3),
    UNIQUE (userId, fingerprint),
    ${OF_A_USER},
    ${OF_A_TAG}`,
};

export class Readers1798200008000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    for (const [table, columns] of Object.entries(NEW_COLUMNS)) {
      const additions = columns.map((column) => `ADD COLUMN IF NOT EXISTS ${column}`);
      await runner.query(`ALTER TABLE ${table} ${additions.join(', ')}, ALGORITHM = INSTANT`);
    }
    await runner.query('ALTER TABLE mails ADD KEY IF NOT EXISTS waiting (doneAt, lane, dueAt)');
    for (const [name, columns] of Object.entries(TABLES))
      await runner.query(`CREATE TABLE IF NOT EXISTS ${name} (${columns}) ${TABLE_OPTIONS}`);

    // Comments on tags join all other comments, and keep their ids.
    if (!(await runner.hasTable('tag_comments'))) return;
    await runner.query(`
      INSERT IGNORE INTO comments (id, tagId, parentId, threadId, depth, userId, pseudId, content, cleanerVersion, createdAt)
      SELECT c.id, c.tagId, c.threadId, c.threadId, c.threadId IS NOT NULL, c.userId, p.id, c.content, c.cleanerVersion, c.createdAt
      FROM tag_comments c LEFT JOIN pseuds p ON p.userId = c.userId AND p.isDefault`);
    await runner.query("UPDATE events SET name = 'comment.posted' WHERE name = 'wrangling.tagCommentPosted'");
    await runner.query('DROP TABLE tag_comments');
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}

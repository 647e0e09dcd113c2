import type { MigrationInterface, QueryRunner } from 'typeorm';

const TABLE_OPTIONS = 'ENGINE = InnoDB CHARSET = utf8mb4 COLLATE = utf8mb4_uca1400_as_ci';
const ID = 'id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY';
const CREATED = 'createdAt DATETIME(3) NOT NULL DEFAULT NOW(3)';
const HOST = 'host VARCHAR(300) CHARSET ascii NOT NULL';
const ERRAND = `${HOST}, dueAt DATETIME(3) DEFAULT NOW(3), failures INT NOT NULL DEFAULT 0, KEY (dueAt)`;
const SUBSCRIBER = `topicUrl TEXT NOT NULL, topic TEXT NOT NULL, subject VARCHAR(40) CHARSET ascii NOT NULL,
    callback TEXT NOT NULL, fingerprint BINARY(32) NOT NULL, secret VARBINARY(200), digest BINARY(32)`;
const OF_A_USER = 'FOREIGN KEY (userId) REFERENCES users (id)';
const OF_A_FEED = 'FOREIGN KEY (feedId) REFERENCES outside_feeds (id)';

const TABLES = {
  hub_requests: `
    ${ID},
    mode VARCHAR(20) CHARSET ascii NOT NULL,
    ${SUBSCRIBER},
    leaseSeconds INT NOT NULL,
    ${ERRAND},
    UNIQUE (fingerprint),
    KEY (host)`,
  hub_subscriptions: `
    ${ID},
    ${SUBSCRIBER},
    expiresAt DATETIME(3) NOT NULL,
    restsUntil DATETIME(3) NOT NULL DEFAULT NOW(3),
    changes BIGINT NOT NULL DEFAULT 0,
    ${ERRAND},
    UNIQUE (fingerprint),
    KEY (subject),
    KEY (host, subject),
    KEY (expiresAt)`,
  outside_feeds: `
    ${ID},
    url TEXT NOT NULL,
    urlHash BINARY(32) NOT NULL,
    ${HOST},
    title VARCHAR(255) NOT NULL,
    etag TEXT,
    lastModified TEXT,
    bodyHash BINARY(32),
    ring INT DEFAULT 0,
    restsUntil DATETIME(3),
    problem TEXT,
    failingSince DATETIME(3),
    ${CREATED},
    UNIQUE (urlHash)`,
  outside_follows: `
    ${ID},
    userId BIGINT NOT NULL,
    feedId BIGINT NOT NULL,
    keywords TEXT NOT NULL,
    pattern TEXT COLLATE utf8mb4_bin NOT NULL,
    ${CREATED},
    UNIQUE (userId, feedId),
    ${OF_A_USER},
    ${OF_A_FEED}`,
  outside_entries: `
    ${ID},
    feedId BIGINT NOT NULL,
    title VARCHAR(255) NOT NULL,
    author VARCHAR(255) NOT NULL,
    excerpt TEXT NOT NULL,
    url TEXT,
    words MEDIUMTEXT COLLATE utf8mb4_bin NOT NULL,
    publishedAt DATETIME(3) NOT NULL,
    listedAt DATETIME(3) NOT NULL,
    KEY (feedId, listedAt),
    ${OF_A_FEED} ON DELETE CASCADE`,
  outside_matches: `
    followId BIGINT NOT NULL,
    entryId BIGINT NOT NULL,
    listedAt DATETIME(3) NOT NULL,
    PRIMARY KEY (followId, entryId),
    FOREIGN KEY (followId) REFERENCES outside_follows (id) ON DELETE CASCADE,
    FOREIGN KEY (entryId) REFERENCES outside_entries (id) ON DELETE CASCADE`,
  outside_seen: `
    ${ID},
    feedId BIGINT NOT NULL,
    hash BINARY(10) NOT NULL,
    UNIQUE (hash),
    ${OF_A_FEED} ON DELETE CASCADE`,
  // With no feed, it is waiting to be given up.
  outside_leases: `
    ${ID},
    feedId BIGINT,
    hubUrl TEXT NOT NULL,
    topicUrl TEXT NOT NULL,
    expiresAt DATETIME(3),
    delivers BOOL NOT NULL DEFAULT FALSE,
    ${ERRAND},
    ${CREATED},
    UNIQUE (feedId),
    ${OF_A_FEED}`,
  access_tokens: `
    ${ID},
    userId BIGINT NOT NULL,
    name VARCHAR(100) NOT NULL,
    tokenHash BINARY(32) NOT NULL,
    scopes VARCHAR(255) CHARSET ascii NOT NULL,
    expiresAt DATETIME(3),
    usedAt DATETIME,
    ${CREATED},
    UNIQUE (tokenHash),
    ${OF_A_USER}`,
  import_keys: `
    ${ID},
    name VARCHAR(100) NOT NULL,
    keyHash BINARY(32) NOT NULL,
    revokedAt DATETIME(3),
    ${CREATED},
    UNIQUE (keyHash)`,
  original_authors: `
    ${ID},
    email VARCHAR(254) NOT NULL,
    refusesMail BOOL NOT NULL DEFAULT FALSE,
    refusesImports BOOL NOT NULL DEFAULT FALSE,
    spentLinks INT NOT NULL DEFAULT 0,
    invitationId BIGINT,
    ${CREATED},
    UNIQUE (email),
    FOREIGN KEY (invitationId) REFERENCES invitations (id) ON DELETE SET NULL`,
  original_credits: `
    ${ID},
    workId BIGINT NOT NULL,
    authorId BIGINT NOT NULL,
    name VARCHAR(255) NOT NULL,
    archivistUserId BIGINT,
    notifiedAt DATETIME(3),
    UNIQUE (workId, authorId),
    FOREIGN KEY (workId) REFERENCES works (id),
    FOREIGN KEY (authorId) REFERENCES original_authors (id),
    FOREIGN KEY (archivistUserId) REFERENCES users (id)`,
  settled_sources: `
    urlHash BINARY(32) NOT NULL PRIMARY KEY`,
};

export class Feeds1798200012000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    for (const [name, columns] of Object.entries(TABLES))
      await runner.query(`CREATE TABLE IF NOT EXISTS ${name} (${columns}) ${TABLE_OPTIONS}`);
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}

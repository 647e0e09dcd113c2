import type { MigrationInterface, QueryRunner } from 'typeorm';

const TABLE_OPTIONS = 'ENGINE = InnoDB CHARSET = utf8mb4 COLLATE = utf8mb4_uca1400_as_ci';
const ID = 'id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY';
const CREATED = 'createdAt DATETIME NOT NULL DEFAULT NOW()';
const WORD = 'VARCHAR(20) CHARSET ascii';
const EDITS = 'edits INT NOT NULL DEFAULT 0';
const CLEANER = 'cleanerVersion SMALLINT NOT NULL';
const OF_A_USER = 'FOREIGN KEY (userId) REFERENCES users (id) ON DELETE CASCADE';
const OF_AN_ADMIN = 'FOREIGN KEY (adminId) REFERENCES admins (id)';

const NEW_COLUMNS = {
  admins: [
    'totpSeed VARCHAR(64) CHARSET ascii',
    'hasTotp BOOL NOT NULL DEFAULT FALSE',
    'totpStep BIGINT NOT NULL DEFAULT 0',
  ],
  admin_activities: ['caseId BIGINT'],
  users: ['banned BOOL NOT NULL DEFAULT FALSE', 'suspendedUntil DATETIME', 'termsAcceptedAt DATETIME(3)'],
  series: ['hidden BOOL NOT NULL DEFAULT FALSE'],
  external_works: ['deleted BOOL NOT NULL DEFAULT FALSE'],
  comments: ['newsId BIGINT', 'spamAt DATETIME'],
  events: ['failure VARCHAR(200)'],
};

const NEW_KEYS = {
  admin_activities: ['byTarget (target)', 'byAction (action)', 'ofCase (caseId)', 'byDate (createdAt)'],
  users: ['suspended (suspendedUntil)', 'banned (banned)'],
  user_roles: ['holders (role)'],
  comments: [
    'ofNews (newsId, depth, createdAt)',
    'byReview (review, createdAt)',
    'byDate (createdAt)',
    'ofGuest (guestEmail, createdAt)',
    'spam (spamAt)',
  ],
  work_daily_counts: ['byDay (day)'],
  mails: ['refused (failure(1))'],
};

const TABLES = {
  admin_backup_codes: `
    codeHash BINARY(32) NOT NULL PRIMARY KEY,
    adminId BIGINT NOT NULL,
    ${OF_AN_ADMIN}`,
  account_history: `
    ${ID},
    userId BIGINT NOT NULL,
    adminId BIGINT,
    caseId BIGINT,
    action VARCHAR(40) CHARSET ascii NOT NULL,
    detail VARCHAR(254) NOT NULL,
    note TEXT NOT NULL,
    ${CREATED},
    KEY (detail),
    KEY (action, createdAt),
    ${OF_A_USER},
    ${OF_AN_ADMIN}`,
  next_of_kin: `
    userId BIGINT NOT NULL PRIMARY KEY,
    kinUserId BIGINT NOT NULL,
    email VARCHAR(254) NOT NULL,
    ${OF_A_USER},
    FOREIGN KEY (kinUserId) REFERENCES users (id) ON DELETE CASCADE`,
  blocked_emails: `
    ${ID},
    mailbox VARCHAR(254) NOT NULL UNIQUE,
    ${CREATED}`,
  // No foreign key: a ban outlasts its account.
  barred_mailboxes: `
    mark BINARY(32) NOT NULL,
    userId BIGINT NOT NULL,
    barredUntil DATETIME,
    ${CREATED},
    PRIMARY KEY (mark, userId),
    KEY (userId)`,
  traces: `
    ${ID},
    userId BIGINT,
    workId BIGINT,
    commentId BIGINT,
    address VARCHAR(45) CHARSET ascii NOT NULL,
    network VARCHAR(50) CHARSET ascii NOT NULL,
    ${CREATED},
    KEY (userId),
    KEY (workId),
    KEY (commentId),
    KEY (network, createdAt),
    KEY (createdAt)`,
  invitations: `
    ${ID},
    userId BIGINT,
    adminId BIGINT,
    email VARCHAR(254),
    sentAt DATETIME,
    redeemedAt DATETIME,
    inviteeUserId BIGINT,
    ${CREATED},
    KEY (email),
    KEY (sentAt),
    FOREIGN KEY (userId) REFERENCES users (id),
    FOREIGN KEY (inviteeUserId) REFERENCES users (id) ON DELETE SET NULL,
    ${OF_AN_ADMIN}`,
  invitation_queue: `
    ${ID},
    email VARCHAR(254) NOT NULL,
    undotted VARCHAR(254) NOT NULL UNIQUE,
    mailbox VARCHAR(254) NOT NULL,
    createdAt DATETIME(6) NOT NULL DEFAULT NOW(6),
    KEY (email),
    KEY (mailbox),
    KEY (createdAt)`,
  invitation_requests: `
    ${ID},
    userId BIGINT NOT NULL UNIQUE,
    quantity INT NOT NULL,
    reason TEXT NOT NULL,
    ${CREATED},
    ${OF_A_USER}`,
  site_logo: `
    id TINYINT NOT NULL PRIMARY KEY,
    logoKey VARCHAR(16) CHARSET ascii NOT NULL,
    image MEDIUMBLOB NOT NULL`,
  site_pages: `
    slug VARCHAR(60) CHARSET ascii NOT NULL PRIMARY KEY,
    title VARCHAR(255) NOT NULL,
    content MEDIUMTEXT NOT NULL,
    ${CLEANER},
    ${EDITS},
    acceptFrom DATETIME(3),
    updatedAt DATETIME NOT NULL DEFAULT NOW()`,
  banners: `
    ${ID},
    place ${WORD} NOT NULL,
    style ${WORD} NOT NULL,
    content TEXT NOT NULL,
    ${CLEANER},
    active BOOL NOT NULL,
    showing INT NOT NULL DEFAULT 0,
    ${CREATED}`,
  faq_entries: `
    ${ID},
    categoryId BIGINT,
    slug VARCHAR(80) NOT NULL,
    formerSlug VARCHAR(80),
    position INT NOT NULL,
    FOREIGN KEY (categoryId) REFERENCES faq_entries (id) ON DELETE CASCADE`,
  faq_texts: `
    entryId BIGINT NOT NULL,
    locale ${WORD} NOT NULL,
    title VARCHAR(255) NOT NULL,
    content MEDIUMTEXT NOT NULL,
    ${CLEANER},
    ${EDITS},
    PRIMARY KEY (entryId, locale),
    FOREIGN KEY (entryId) REFERENCES faq_entries (id) ON DELETE CASCADE`,
  languages: `
    code ${WORD} NOT NULL PRIMARY KEY,
    name VARCHAR(100) NOT NULL,
    sortName VARCHAR(100) NOT NULL,
    forSupport BOOL NOT NULL,
    forAbuse BOOL NOT NULL`,
  locales: `
    code ${WORD} NOT NULL PRIMARY KEY,
    name VARCHAR(100) NOT NULL,
    language ${WORD} NOT NULL,
    forEmail BOOL NOT NULL,
    forInterface BOOL NOT NULL,
    wording MEDIUMTEXT NOT NULL`,
  news_posts: `
    ${ID},
    adminId BIGINT NOT NULL,
    originalId BIGINT,
    title VARCHAR(255) NOT NULL,
    content MEDIUMTEXT NOT NULL,
    ${CLEANER},
    language ${WORD} NOT NULL,
    commenting ${WORD} NOT NULL,
    commentsModerated BOOL NOT NULL,
    publishedAt DATETIME(3),
    ${EDITS},
    ${CREATED},
    UNIQUE (originalId, language),
    KEY (publishedAt),
    FOREIGN KEY (originalId) REFERENCES news_posts (id) ON DELETE CASCADE,
    ${OF_AN_ADMIN}`,
  news_tags: `
    newsId BIGINT NOT NULL,
    name VARCHAR(100) NOT NULL,
    PRIMARY KEY (newsId, name),
    KEY (name),
    FOREIGN KEY (newsId) REFERENCES news_posts (id) ON DELETE CASCADE`,
  // `subject` is such as "work 12", and is null for a support request. A case outlives what it is about.
  cases: `
    ${ID},
    queue ${WORD} NOT NULL,
    state ${WORD} NOT NULL,
    subject VARCHAR(100) CHARSET ascii COLLATE ascii_bin UNIQUE,
    path VARCHAR(2080) NOT NULL,
    title VARCHAR(255) NOT NULL,
    adminId BIGINT,
    ${CREATED},
    changedAt DATETIME(6) NOT NULL DEFAULT NOW(6),
    KEY (state, queue, changedAt),
    KEY (changedAt),
    ${OF_AN_ADMIN}`,
  case_entries: `
    ${ID},
    caseId BIGINT NOT NULL,
    kind ${WORD} NOT NULL,
    adminId BIGINT,
    userId BIGINT,
    email VARCHAR(254),
    language ${WORD},
    summary VARCHAR(255) NOT NULL DEFAULT '',
    text MEDIUMTEXT NOT NULL,
    details TEXT,
    copyId BIGINT,
    createdAt DATETIME(6) NOT NULL DEFAULT NOW(6),
    KEY (email, createdAt),
    KEY (userId),
    KEY (copyId),
    FOREIGN KEY (caseId) REFERENCES cases (id),
    ${OF_AN_ADMIN}`,
  copies: `
    ${ID},
    subject VARCHAR(100) CHARSET ascii COLLATE ascii_bin NOT NULL,
    edition BINARY(32),
    title VARCHAR(255) NOT NULL,
    facts MEDIUMTEXT NOT NULL,
    ${CREATED},
    KEY (subject)`,
  copy_parts: `
    copyId BIGINT NOT NULL,
    position INT NOT NULL,
    title VARCHAR(255) NOT NULL,
    content MEDIUMTEXT NOT NULL,
    PRIMARY KEY (copyId, position),
    FOREIGN KEY (copyId) REFERENCES copies (id)`,
  seals: `
    ${ID},
    subject VARCHAR(100) CHARSET ascii COLLATE ascii_bin NOT NULL UNIQUE,
    isHeld BOOL NOT NULL DEFAULT FALSE,
    purgedAt DATETIME,
    ${CREATED}`,
  work_spam: `
    workId BIGINT NOT NULL PRIMARY KEY,
    verdict ${WORD} NOT NULL,
    hidIt BOOL NOT NULL DEFAULT FALSE,
    createdAt DATETIME(3) NOT NULL DEFAULT NOW(3),
    KEY (verdict, createdAt),
    FOREIGN KEY (workId) REFERENCES works (id) ON DELETE CASCADE`,
  spam_waves: `
    ${ID},
    adminId BIGINT NOT NULL,
    description VARCHAR(255) NOT NULL,
    size INT NOT NULL DEFAULT 0,
    restoredAt DATETIME,
    ${CREATED},
    ${OF_AN_ADMIN}`,
  spam_wave_comments: `
    commentId BIGINT NOT NULL PRIMARY KEY,
    waveId BIGINT NOT NULL,
    review ${WORD} NOT NULL,
    FOREIGN KEY (waveId) REFERENCES spam_waves (id),
    FOREIGN KEY (commentId) REFERENCES comments (id) ON DELETE CASCADE`,
};

export class Console1798200009000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    for (const [table, columns] of Object.entries(NEW_COLUMNS))
      await runner.query(
        `ALTER TABLE ${table} ${columns.map((column) => `ADD COLUMN IF NOT EXISTS ${column}`).join(', ')}`,
      );
    for (const [table, keys] of Object.entries(NEW_KEYS))
      await runner.query(`ALTER TABLE ${table} ${keys.map((key) => `ADD KEY IF NOT EXISTS ${key}`).join(', ')}`);
    for (const [name, columns] of Object.entries(TABLES))
      await runner.query(`CREATE TABLE IF NOT EXISTS ${name} (${columns}) ${TABLE_OPTIONS}`);
    // Apart from its column, so that accounts that are here already do not get today's date.
    await runner.query('ALTER TABLE users ALTER termsAcceptedAt SET DEFAULT NOW(3)');
    await runner.query('ALTER TABLE site_settings MODIFY value MEDIUMTEXT NOT NULL');
    await runner.query("UPDATE comments SET spamAt = NOW() WHERE review = 'spam' AND spamAt IS NULL");
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}

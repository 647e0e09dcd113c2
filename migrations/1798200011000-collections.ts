import type { MigrationInterface, QueryRunner } from 'typeorm';

const TABLE_OPTIONS = 'ENGINE = InnoDB CHARSET = utf8mb4 COLLATE = utf8mb4_uca1400_as_ci';
const ID = 'id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY';
const CREATED = 'createdAt DATETIME(6) NOT NULL DEFAULT NOW(6)';
const WORD = 'VARCHAR(20) CHARSET ascii';
const KEY_OF_A_NAME = 'VARCHAR(600) COLLATE utf8mb4_nopad_bin NOT NULL';
const OF_A_USER = 'FOREIGN KEY (userId) REFERENCES users (id)';
const OF_A_PSEUD = 'FOREIGN KEY (pseudId) REFERENCES pseuds (id)';
const OF_A_WORK = 'FOREIGN KEY (workId) REFERENCES works (id)';
const OF_A_TAG = 'FOREIGN KEY (tagId) REFERENCES tags (id)';
const OF_A_COLLECTION = 'FOREIGN KEY (collectionId) REFERENCES collections (id)';
const OF_A_CHALLENGE = 'FOREIGN KEY (collectionId) REFERENCES challenges (collectionId)';
const OF_A_TAG_SET = 'FOREIGN KEY (tagSetId) REFERENCES tag_sets (id)';
const OF_A_SIGN_UP = 'FOREIGN KEY (signUpId) REFERENCES sign_ups (id) ON DELETE CASCADE';
const OF_A_PROMPT = 'FOREIGN KEY (promptId) REFERENCES prompts (id) ON DELETE CASCADE';

const switches = (...names: string[]): string => names.map((name) => `${name} BOOL NOT NULL DEFAULT FALSE`).join(', ');
const counts = (...names: string[]): string => names.map((name) => `${name} INT NOT NULL DEFAULT 0`).join(', ');

const TABLES = {
  // A deleted collection has no name, and keeps its row until its items have gone.
  collections: `
    ${ID},
    parentId BIGINT,
    name VARCHAR(255),
    title VARCHAR(255) NOT NULL,
    description TEXT NOT NULL,
    email VARCHAR(255) NOT NULL,
    headerUrl TEXT NOT NULL,
    headerAlt VARCHAR(255) NOT NULL,
    iconKey ${WORD},
    iconAlt VARCHAR(255) NOT NULL,
    giftMessage TEXT NOT NULL,
    assignmentMessage TEXT NOT NULL,
    cleanerVersion INT NOT NULL,
    ${switches('multifandom', 'moderated', 'closed', 'unrevealed', 'anonymous', 'showsRandom', 'mailsItems', 'isStale')},
    ${counts('works', 'publicWorks', 'bookmarks', 'publicBookmarks', 'edits')},
    ${CREATED},
    UNIQUE (name),
    KEY (title),
    FOREIGN KEY (parentId) REFERENCES collections (id)`,
  collection_profiles: `
    collectionId BIGINT NOT NULL PRIMARY KEY,
    intro MEDIUMTEXT NOT NULL,
    faq MEDIUMTEXT NOT NULL,
    rules MEDIUMTEXT NOT NULL,
    ${OF_A_COLLECTION} ON DELETE CASCADE`,
  collection_icons: `
    collectionId BIGINT NOT NULL PRIMARY KEY,
    image MEDIUMBLOB NOT NULL,
    ${OF_A_COLLECTION} ON DELETE CASCADE`,
  collection_taggings: `
    collectionId BIGINT NOT NULL,
    tagId BIGINT NOT NULL,
    position INT NOT NULL,
    PRIMARY KEY (collectionId, tagId),
    ${OF_A_COLLECTION} ON DELETE CASCADE,
    ${OF_A_TAG}`,
  collection_participants: `
    ${ID},
    collectionId BIGINT NOT NULL,
    userId BIGINT NOT NULL,
    pseudId BIGINT NOT NULL,
    role ${WORD} NOT NULL,
    ${CREATED},
    UNIQUE (collectionId, userId),
    KEY by_role (collectionId, role),
    ${OF_A_COLLECTION},
    ${OF_A_USER},
    ${OF_A_PSEUD}`,
  collection_items: `
    ${ID},
    collectionId BIGINT NOT NULL,
    workId BIGINT,
    bookmarkId BIGINT,
    creatorStatus ${WORD} NOT NULL,
    collectionStatus ${WORD} NOT NULL,
    ${switches('anonymous', 'unrevealed', 'announced')},
    ${CREATED},
    UNIQUE (collectionId, workId),
    UNIQUE (collectionId, bookmarkId),
    KEY by_status (collectionId, collectionStatus, creatorStatus),
    ${OF_A_COLLECTION},
    ${OF_A_WORK},
    FOREIGN KEY (bookmarkId) REFERENCES bookmarks (id) ON DELETE CASCADE`,

  tag_sets: `
    ${ID},
    title VARCHAR(255),
    description TEXT NOT NULL,
    cleanerVersion INT NOT NULL,
    ${switches('isVisible', 'isUsable', 'isNominating')},
    ${counts('fandomLimit', 'characterLimit', 'relationshipLimit', 'freeformLimit', 'edits')},
    ${CREATED},
    UNIQUE (title)`,
  tag_set_keepers: `
    tagSetId BIGINT NOT NULL,
    userId BIGINT NOT NULL,
    pseudId BIGINT NOT NULL,
    isOwner BOOL NOT NULL,
    PRIMARY KEY (tagSetId, userId),
    ${OF_A_TAG_SET},
    ${OF_A_USER},
    ${OF_A_PSEUD}`,
  tag_set_tags: `
    tagSetId BIGINT NOT NULL,
    tagId BIGINT NOT NULL,
    PRIMARY KEY (tagSetId, tagId),
    ${OF_A_TAG_SET},
    ${OF_A_TAG}`,
  tag_set_associations: `
    tagSetId BIGINT NOT NULL,
    tagId BIGINT NOT NULL,
    fandomId BIGINT NOT NULL,
    PRIMARY KEY (tagSetId, tagId, fandomId),
    FOREIGN KEY (tagSetId, tagId) REFERENCES tag_set_tags (tagSetId, tagId) ON DELETE CASCADE,
    FOREIGN KEY (tagSetId, fandomId) REFERENCES tag_set_tags (tagSetId, tagId) ON DELETE CASCADE`,
  nominations: `
    ${ID},
    tagSetId BIGINT NOT NULL,
    userId BIGINT NOT NULL,
    type ${WORD} NOT NULL,
    name VARCHAR(255) NOT NULL,
    nameKey ${KEY_OF_A_NAME},
    fandomKey ${KEY_OF_A_NAME},
    status ${WORD} NOT NULL,
    UNIQUE by_name (tagSetId, nameKey, userId),
    KEY by_fandom (tagSetId, fandomKey),
    KEY by_status (tagSetId, status),
    ${OF_A_TAG_SET},
    ${OF_A_USER}`,

  // One that is being deleted has no kind.
  challenges: `
    collectionId BIGINT NOT NULL PRIMARY KEY,
    kind ${WORD},
    timeZone VARCHAR(100) NOT NULL,
    instructions TEXT NOT NULL,
    cleanerVersion INT NOT NULL,
    rules TEXT NOT NULL,
    ${switches('isOpen', 'showsRequests', 'hidesPrompters')},
    matchState ${WORD} NOT NULL DEFAULT 'none',
    ${counts('matchRun', 'matchProgress', 'edits')},
    sentAt DATETIME,
    forecastAt DATETIME(3),
    nextForecastFrom DATETIME(3) NOT NULL DEFAULT NOW(3),
    KEY (forecastAt),
    ${OF_A_COLLECTION}`,
  challenge_dates: `
    collectionId BIGINT NOT NULL,
    step ${WORD} NOT NULL,
    moment DATETIME NOT NULL,
    ${switches('isAutomatic', 'isDone')},
    PRIMARY KEY (collectionId, step),
    KEY due (isAutomatic, isDone, moment),
    ${OF_A_CHALLENGE} ON DELETE CASCADE`,
  challenge_tag_sets: `
    collectionId BIGINT NOT NULL,
    tagSetId BIGINT NOT NULL,
    PRIMARY KEY (collectionId, tagSetId),
    ${OF_A_CHALLENGE} ON DELETE CASCADE,
    ${OF_A_TAG_SET} ON DELETE CASCADE`,
  sign_ups: `
    ${ID},
    collectionId BIGINT NOT NULL,
    userId BIGINT NOT NULL,
    pseudId BIGINT NOT NULL,
    ${counts('edits')},
    ${CREATED},
    UNIQUE (collectionId, userId),
    ${OF_A_CHALLENGE},
    ${OF_A_USER},
    ${OF_A_PSEUD}`,
  // The id is random and the date a day, or an anonymous prompt could be told by its signed neighbour.
  prompts: `
    id BIGINT NOT NULL PRIMARY KEY,
    signUpId BIGINT NOT NULL,
    collectionId BIGINT NOT NULL,
    side ${WORD} NOT NULL,
    position INT NOT NULL,
    title VARCHAR(255) NOT NULL,
    description TEXT NOT NULL,
    cleanerVersion INT NOT NULL,
    url TEXT NOT NULL,
    anyTypes VARCHAR(100) CHARSET ascii NOT NULL,
    anonymous BOOL NOT NULL,
    createdOn DATE NOT NULL DEFAULT CURRENT_DATE,
    KEY newest (collectionId, side, createdOn),
    ${OF_A_SIGN_UP}`,
  prompt_tags: `
    promptId BIGINT NOT NULL,
    tagId BIGINT NOT NULL,
    position INT NOT NULL,
    isOptional BOOL NOT NULL,
    PRIMARY KEY (promptId, tagId),
    ${OF_A_PROMPT},
    ${OF_A_TAG}`,
  potential_matches: `
    signUpId BIGINT NOT NULL PRIMARY KEY,
    collectionId BIGINT NOT NULL,
    givers TEXT NOT NULL,
    recipients TEXT NOT NULL,
    ${counts('giverCount', 'recipientCount')},
    obstacles TEXT,
    KEY (collectionId),
    ${OF_A_SIGN_UP}`,
  // The sign-up is the recipient's, and the user the giver.
  assignments: `
    ${ID},
    collectionId BIGINT NOT NULL,
    signUpId BIGINT NOT NULL,
    userId BIGINT,
    pseudId BIGINT,
    workId BIGINT,
    ${switches('isPinchHit', 'isDefaulted', 'isCovered')},
    sentAt DATETIME,
    KEY (collectionId, userId),
    ${OF_A_SIGN_UP},
    ${OF_A_USER},
    ${OF_A_PSEUD},
    ${OF_A_WORK}`,
  claims: `
    ${ID},
    collectionId BIGINT NOT NULL,
    promptId BIGINT NOT NULL,
    userId BIGINT,
    workId BIGINT,
    ${switches('announced')},
    ${CREATED},
    KEY (collectionId),
    ${OF_A_PROMPT},
    ${OF_A_USER},
    ${OF_A_WORK}`,
};

export class Collections1798200011000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    for (const [name, columns] of Object.entries(TABLES))
      await runner.query(`CREATE TABLE IF NOT EXISTS ${name} (${columns}) ${TABLE_OPTIONS}`);
  }

  down(): Promise<void> {
    throw new Error('Migrations only go forward.');
  }
}

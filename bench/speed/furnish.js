const BATCH_SIZE = 20_000;
const WORKS_WITH_NAMED_KUDOS = 2000;
/** Above any id that the site gives out itself. */
const FIRST_SERIES = 1e9;

/**
 * Seeded works stand alone, which would make their pages cheaper than real ones. This puts a quarter of them in series
 * and a tenth in a collection, and gives all of them figures. The most read get 50 kudos by name, as many as a page shows.
 */
export async function furnish(db, { works, chapter }) {
  const run = (statement, ...values) => db.query(`SET STATEMENT max_statement_time = 600 FOR ${statement}`, values);
  const [{ last, done }] = await run(
    'SELECT MAX(id) AS last, (SELECT COALESCE(MAX(workId), 0) FROM series_works WHERE seriesId > ?) AS done FROM works',
    FIRST_SERIES,
  );
  for (let after = done; after < last - BATCH_SIZE / 10; after += BATCH_SIZE) {
    const seeded = `creatorships cr WHERE workId > ${after} AND workId <= ${after + BATCH_SIZE} AND userId IN (SELECT id FROM users WHERE username LIKE 'seed%')`;
    const parts = `(SELECT cr.*, ${FIRST_SERIES} + MIN(workId) OVER (PARTITION BY userId) AS seriesId FROM ${seeded} AND workId % 4 = 0) parts`;
    await run(
      `INSERT INTO series (id, title, summary, notes, cleanerVersion, complete, edits) SELECT DISTINCT seriesId, CONCAT('Series ', seriesId), '', '', 1, FALSE, 0 FROM ${parts}`,
    );
    await run(
      `INSERT INTO series_creatorships (seriesId, pseudId, userId) SELECT DISTINCT seriesId, pseudId, userId FROM ${parts}`,
    );
    await run(`INSERT INTO series_works (seriesId, workId, position) SELECT seriesId, workId, workId FROM ${parts}`);
    await run(`INSERT IGNORE INTO collection_items (collectionId, workId, creatorStatus, collectionStatus, announced)
      SELECT (SELECT id FROM collections WHERE name = 'Rainy_Day_Reading'), workId, 'approved', 'approved', TRUE FROM ${seeded} AND workId % 10 = 3`);
    await run(`UPDATE collections co SET works = (SELECT COUNT(*) FROM collection_items WHERE collectionId = co.id), publicWorks = works
      WHERE name = 'Rainy_Day_Reading'`);
    await run(
      `UPDATE work_counters SET kudos = 50 + hits DIV 15, guestKudos = hits DIV 45, comments = hits DIV 100, bookmarks = hits DIV 150 WHERE workId IN (SELECT workId FROM ${seeded})`,
    );
  }
  await run(
    `INSERT IGNORE INTO kudos (workId, userId, isGuest, createdAt) SELECT w.id, u.id, FALSE, w.createdAt
    FROM works w, (SELECT id FROM users WHERE username LIKE 'seed%' ORDER BY id LIMIT 50 OFFSET 1000) u WHERE w.id IN (?)`,
    [chapter.workId, ...works.slice(0, WORKS_WITH_NAMED_KUDOS).map(({ id }) => id)],
  );
}

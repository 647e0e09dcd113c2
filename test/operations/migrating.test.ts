import { expect, it } from 'vitest';
import { withShortWaits } from '#platform/database';
import { withConnection } from '../../dist/libs/stack/database/clients.js';
import { changeOnline } from '../../dist/libs/stack/database/online-change.js';
import { site } from '../support/index.js';

it('changes a parent table by copying it, and loses no row that is written meanwhile', async () => {
  await site.query('CREATE TABLE shelves (id INT PRIMARY KEY) SELECT seq AS id FROM seq_1_to_3000');
  await site.query(
    'CREATE TABLE books (id INT PRIMARY KEY, shelfId INT, FOREIGN KEY (shelfId) REFERENCES shelves (id) ON DELETE CASCADE)',
  );
  try {
    let [written, isDone] = [0, false];
    const change = { table: 'shelves', change: 'ADD KEY again (id)' };
    const changing = withConnection(site.config.databaseUrl, (turn) =>
      changeOnline(site.config, turn, change, () => {}),
    ).finally(() => (isDone = true));
    do {
      written++;
      await site.db.transaction((tx) => tx.query('INSERT IGNORE INTO books VALUES (?, 1)', [written]));
    } while (!isDone);
    await changing;
    expect(await site.query('SELECT COUNT(*) AS books FROM books')).toEqual([{ books: written }]);
    expect(await site.query("SHOW KEYS FROM shelves WHERE key_name = 'again'")).toHaveLength(1);

    await site.query('DELETE FROM shelves WHERE id = 1');
    expect(await site.query('SELECT * FROM books')).toEqual([]);

    // A change that waits for a long transaction lets other queries by.
    await withConnection(site.config.databaseUrl, async (reader) => {
      await reader.query('START TRANSACTION');
      await reader.query('SELECT * FROM books');
      const waiting = withShortWaits('ALTER TABLE books ADD COLUMN pages INT', (statement) => site.query(statement));
      await expect
        .poll(() => site.query("SELECT 1 FROM information_schema.processlist WHERE state LIKE '%metadata lock'"))
        .toHaveLength(1);
      expect(await site.query('SELECT * FROM books')).toEqual([]);
      await reader.query('COMMIT');
      await waiting;
    });
  } finally {
    await site.query('DROP TABLE books, shelves');
  }
});

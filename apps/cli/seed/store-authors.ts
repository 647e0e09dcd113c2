import { type Transaction, inBatches, sql } from '#platform/database';
import { capitalised, inventedWord } from './prose.js';

const JOINED = new Date(Date.UTC(2009, 0, 1));
const OUTLIER_NAME = 'seed_many_pseuds';
const OUTLIER_PSEUDS = 100_000;

export interface Author {
  userId: number;
  pseudId: number;
}

/** Makes the accounts that do not exist yet. */
export async function storeAuthors(
  tx: Transaction,
  names: string[],
  passwordHash: string,
): Promise<Map<string, Author>> {
  const load = async (): Promise<Map<string, Author>> => {
    const rows = await sql`
      SELECT u.username, u.id AS userId, p.id AS pseudId FROM users u JOIN pseuds p ON p.userId = u.id AND p.isDefault = TRUE
      WHERE u.username IN (${names})`.rows<Author & { username: string }>(tx);
    return new Map(rows.map(({ username, ...author }) => [username.toLowerCase(), author]));
  };
  const existing = await load();
  const missing = [...new Set(names)].filter((name) => !existing.has(name));
  if (missing.length === 0) return existing;

  const rows = missing.map((name) => [name, `${name}@seed.example`, passwordHash, JOINED, JOINED]);
  const ids =
    await sql`INSERT INTO users (username, email, passwordHash, activatedAt, createdAt) VALUES ${rows} RETURNING id`.ids(
      tx,
    );
  await sql`INSERT INTO pseuds (userId, name, isDefault) VALUES ${missing.map((name, place) => [ids[place]!, name, true])}`.run(
    tx,
  );
  return load();
}

export async function storeAccountWithManyPseuds(tx: Transaction, passwordHash: string): Promise<void> {
  const { userId } = (await storeAuthors(tx, [OUTLIER_NAME], passwordHash)).get(OUTLIER_NAME)!;
  const rows = Array.from({ length: OUTLIER_PSEUDS - 1 }, (_, place) => [
    userId,
    `${capitalised(inventedWord(place % 1000))} ${place}`,
    false,
  ]);
  for (const batch of inBatches(rows, 5000))
    await sql`INSERT IGNORE INTO pseuds (userId, name, isDefault) VALUES ${batch}`.run(tx);
}

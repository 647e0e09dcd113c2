import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createConnection } from 'mysql2';
import type { Connection } from 'mysql2/promise';

const DEADLINE = 2000;

export type Options = Record<string, string | number>;

/** The text of a my.cnf. */
export function optionFile(sections: Record<string, Options>): string {
  const lines = Object.entries(sections).flatMap(([name, options]) => [
    `[${name}]`,
    ...Object.entries(options).map(([option, value]) => `${option}=${JSON.stringify(value)}`),
  ]);
  return `${lines.join('\n')}\n`;
}

/** Gives MariaDB's programs an account in a file, since anyone can read a command line. */
export async function withAccountFile<Result>(url: string, work: (file: string) => Promise<Result>): Promise<Result> {
  const { hostname, port, username, password } = new URL(url);
  const client = {
    host: hostname,
    port: Number(port || 3306),
    user: decodeURIComponent(username),
    password: decodeURIComponent(password),
  };
  const folder = await mkdtemp(join(tmpdir(), 'keepsake-account-'));
  try {
    await writeFile(join(folder, 'my.cnf'), optionFile({ client }));
    return await work(join(folder, 'my.cnf'));
  } finally {
    await rm(folder, { recursive: true });
  }
}

export async function withConnection<Result>(
  uri: string,
  work: (connection: Connection) => Promise<Result>,
): Promise<Result> {
  const connection = createConnection({ uri }).on('error', () => {});
  return work(connection.promise()).finally(() => connection.end(() => {}));
}

export async function rowsOf<Row>(connection: Connection, statement: string): Promise<Row[]> {
  return (await connection.query(statement))[0] as Row[];
}

/** One statement with a deadline, on a connection of its own. */
export async function askDatabase<Row>(uri: string, sql: string, timeout = DEADLINE): Promise<Row[]> {
  const connection = createConnection({ uri, connectTimeout: DEADLINE, timezone: 'Z' });
  connection.on('error', () => {});
  try {
    const [rows] = await connection.promise().query({ sql, timeout });
    return rows as Row[];
  } finally {
    connection.end(() => {});
    setTimeout(() => connection.destroy(), DEADLINE).unref();
  }
}

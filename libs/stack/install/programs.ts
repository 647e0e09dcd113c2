import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { SetupProblem } from '#platform/config';
import { isRoot } from '../run-program.js';

/** The programs that Debian lacks are installed into one folder, which serves every site of this user. */

const SHARED_PROGRAMS = '/opt/keepsake';

export function programsFolder(): string {
  const own = join(process.env.XDG_DATA_HOME ?? join(homedir(), '.local/share'), 'keepsake');
  return resolve(process.env.KEEPSAKE_PROGRAMS ?? (isRoot() ? SHARED_PROGRAMS : own));
}

export function findInstalled<Install>(installIn: (folder: string) => Install | undefined): Install | undefined {
  return installIn(programsFolder()) ?? (process.env.KEEPSAKE_PROGRAMS ? undefined : installIn(SHARED_PROGRAMS));
}

export function installFailure(program: string, error: unknown, line: string): SetupProblem {
  const cause = error instanceof Error ? [error.message, (error.cause as Error | undefined)?.message] : [];
  return new SetupProblem(
    `Could not install ${program}: ${cause.filter(Boolean).join(': ')}\nRun this, then try again:\n  mkdir -p ${quoted(programsFolder())} && ${line}`,
  );
}

export function quoted(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

export async function download(url: string, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(url, { signal });
  if (!response.ok) throw new SetupProblem(`${url} answered ${response.status}.`);
  return response;
}

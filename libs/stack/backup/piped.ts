import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { basename } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { SetupProblem } from '#platform/config';
import { type Command, lastLines } from '../run-program.js';

export type Bytes = AsyncIterable<Buffer> | Iterable<Buffer>;

const COMPLAINT_KEPT = 4000;

export class ProgramFailed extends SetupProblem {}

/**
 * What a program prints when it is fed `input`. If it fails, or its input does, this fails in place of ending, so a part
 * is never taken for the whole.
 */
export async function* piped(command: Command, input: Bytes = []): AsyncGenerator<Buffer> {
  const child = spawn('setpriv', ['--pdeathsig', 'KILL', '--', ...command], {
    env: { PATH: process.env.PATH, TZ: 'UTC', LANG: 'C.UTF-8' },
  });
  const ended = once(child, 'close');
  let [complaint, inputFailure] = ['', undefined as Error | undefined];
  child.stderr.on('data', (text: Buffer) => (complaint = (complaint + text.toString()).slice(-COMPLAINT_KEPT)));
  const watched = async function* (): AsyncGenerator<Buffer> {
    try {
      yield* input;
    } catch (error) {
      inputFailure = error as Error;
    }
  };
  // A program that stops reading says why by its status.
  const feeding = pipeline(watched, child.stdin).catch(() => {});
  try {
    yield* child.stdout as AsyncIterable<Buffer>;
    const [[status]] = await Promise.all([ended, feeding]);
    if (inputFailure) throw inputFailure;
    if (status !== 0) throw new ProgramFailed(`${basename(command[0])} failed: ${lastLines(complaint)}`);
  } finally {
    child.kill('SIGKILL');
  }
}

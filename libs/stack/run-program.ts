import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { SetupProblem } from '#platform/config';

export type Command = [program: string, ...args: string[]];

/** Runs a program to its end and returns what it printed, or fails with the last of that. */
export async function runProgram(
  [program, ...args]: Command,
  options: { cwd?: string; signal?: AbortSignal } = {},
): Promise<string> {
  try {
    const { stdout, stderr } = await promisify(execFile)(program, args, { ...options, maxBuffer: Infinity });
    return stdout + stderr;
  } catch (error) {
    options.signal?.throwIfAborted();
    const { stdout = '', stderr = '', message } = error as Error & { stdout?: string; stderr?: string };
    throw new SetupProblem(lastLines(stdout + stderr) || message);
  }
}

export function lastLines(output: string): string {
  return output.trim().split('\n').slice(-8).join('\n');
}

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}

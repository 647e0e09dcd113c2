import { existsSync, readFileSync } from 'node:fs';
import { LineCounter, type Node, isMap, isScalar, isSeq, parseDocument, visit } from 'yaml';
import { z } from 'zod';
import { SetupProblem } from './setup-problem.js';

/** A missing or empty file reads as no settings, and so does a key with nothing under it. */
export function readYamlFile(path: string): Record<string, unknown> {
  const lineCounter = new LineCounter();
  const document = parseDocument(textOf(path), { lineCounter });
  const [error] = document.errors;
  if (error) throw new SetupProblem(`${path}: ${error.message.split(/:?\n/)[0]}`);
  visit(document, {
    Alias(_key, alias) {
      if (alias.resolve(document)) return;
      const { line } = lineCounter.linePos(alias.range?.[0] ?? 0);
      throw new SetupProblem(`${path}: A value that begins with * needs quotes at line ${line}`);
    },
  });
  const content: unknown = document.toJS({ reviver: (_key, value) => value ?? undefined });
  return checked(
    z.record(z.string(), z.unknown(), 'expected lines of the form "name: value"'),
    content ?? {},
    () => path,
  );
}

/** Parses configuration, or fails with one message that names the setting and where it came from. */
export function checked<T>(schema: z.ZodType<T>, input: unknown, sourceOf: (setting: string[]) => string): T {
  const result = schema.safeParse(input);
  if (result.success) return result.data;

  // A misspelled name also leaves the real one missing, and the misspelling is the cause.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0]!;
  const unknownKeys = issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
  const setting = [...issue.path.map(String), ...unknownKeys];
  const cause = unknownKeys.length > 0 ? 'there is no such setting' : issue.message;
  throw new SetupProblem([sourceOf(setting), setting.join('.'), cause].filter(Boolean).join(': '));
}

/** The line on which a setting is written. For one that is missing, it is the line of its nearest parent. */
export function lineOf(path: string, setting: string[]): number {
  const lineCounter = new LineCounter();
  let node: unknown = parseDocument(textOf(path), { lineCounter }).contents;
  let offset = (node as Node | null)?.range?.[0] ?? 0;
  for (const step of setting) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
    const item = isSeq(node) ? node.items[Number(step)] : undefined;
    offset = ((pair?.key ?? item) as Node | undefined)?.range?.[0] ?? offset;
    node = pair?.value ?? item;
  }
  return lineCounter.linePos(offset).line || 1;
}

function textOf(path: string): string {
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}

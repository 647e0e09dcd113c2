import { existsSync, readFileSync } from 'node:fs';
import { LineCounter, type Node, isMap, isScalar, isSeq, parseDocument, visit } from 'yaml';
import { z } from 'zod';
import { SetupProblem } from './setup-problem.js';

/** A missing or empty file reads as no settings, and so does a key with nothing under it. */
export function readYamlFile(path: string): Record<string, unknown> {
  const misnamed = path.replace(/\.yml$/, '.yaml');
  if (existsSync(misnamed))
    throw new SetupProblem(`${misnamed} is not read. Put what it says in ${path}, and remove it.`);
  const lineCounter = new LineCounter();
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line;
  const document = parseDocument(textOf(path), { lineCounter });
  const [error] = document.errors;
  if (error?.code === 'DUPLICATE_KEY')
    throw new SetupProblem(
      `${path}: The name at line ${lineAt(error.pos[0])} is there twice. Put both parts under the first.`,
    );
  if (error) throw new SetupProblem(`${path}: ${error.message.split(/:?\n/)[0]}`);
  visit(document, {
    Alias(_key, alias) {
      if (alias.resolve(document)) return;
      throw new SetupProblem(`${path}: A value that begins with * needs quotes at line ${lineAt(alias.range?.[0])}`);
    },
    // `{ address:20/5m }` is one long name with no value, and would be dropped.
    Pair(_key, { key, value }) {
      if (value === null && isScalar(key))
        throw new SetupProblem(`${path}: A name needs a colon and a space after it at line ${lineAt(key.range?.[0])}`);
    },
  });
  const content: unknown = document.toJS({ reviver: (_key, value) => value ?? undefined });
  return checked(
    z.record(z.string(), z.unknown(), 'expected lines of the form "name: value", saved as UTF-8'),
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

import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'acorn';
import { simple } from 'acorn-walk';
import Handlebars from 'handlebars';
import { ACTIVITY_KINDS, PERMISSIONS } from '#archive/admins';
import { STANDARD_PAGES, shippedParagraphs } from '#archive/site';
import { TRANSLATED_TAGS } from '#archive/tags';
import { projectPath } from '#platform/config';
import { FLAGS } from '#platform/flags';

/** Each English message, with the first place that uses it. */
export type Messages = Map<string, string>;

/** What reaches `t` in a variable, where reading the code cannot find it. */
const LISTS: Record<string, () => readonly string[]> = {
  'libs/archive/admins/activity-kinds.ts': () => ACTIVITY_KINDS,
  'libs/archive/admins/permissions.ts': () => Object.keys(PERMISSIONS),
  'libs/archive/site/shipped': () => Object.keys(STANDARD_PAGES).flatMap(shippedParagraphs),
  'libs/archive/tags/vocabulary.ts': () => [...TRANSLATED_TAGS],
  'libs/platform/flags/definitions.ts': () => Object.values(FLAGS),
};

export function allMessages(): Messages {
  const places: [string, readonly string[]][] = [
    ...filesUnder('dist', '.js').map((file): [string, string[]] => [
      file.replace(/\.js$/, '.ts'),
      inCode(readFileSync(projectPath('dist', file), 'utf8')),
    ]),
    ...filesUnder('.', '.hbs').map((file): [string, string[]] => [
      file,
      inTemplate(readFileSync(projectPath(file), 'utf8')),
    ]),
    ...Object.entries(LISTS).map(([file, list]): [string, readonly string[]] => [file, list()]),
  ];
  const messages: Messages = new Map();
  for (const [place, found] of places.sort(([a], [b]) => (a < b ? -1 : 1)))
    for (const message of found) if (!messages.has(message)) messages.set(message, place);
  return messages;
}

function filesUnder(root: string, ending: string): string[] {
  return ['apps', 'libs'].flatMap((folder) =>
    readdirSync(projectPath(root, folder), { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith(ending))
      .map((file) => join(folder, file)),
  );
}

function inCode(source: string): string[] {
  const found: string[] = [];
  simple(parse(source, { ecmaVersion: 'latest', sourceType: 'module' }), {
    CallExpression({ callee, arguments: [message] }) {
      if (callee.type === 'Identifier' && callee.name === 't' && message?.type === 'Literal')
        found.push(String(message.value));
    },
  });
  return found;
}

function inTemplate(source: string): string[] {
  const found: string[] = [];
  const note = ({ path, params: [message] }: hbs.AST.MustacheStatement | hbs.AST.SubExpression): void => {
    if ((path as hbs.AST.PathExpression).original === 't') found.push((message as hbs.AST.StringLiteral).value);
  };
  new (class extends Handlebars.Visitor {
    override MustacheStatement(call: hbs.AST.MustacheStatement): void {
      note(call);
      super.MustacheStatement(call);
    }

    override SubExpression(call: hbs.AST.SubExpression): void {
      note(call);
      super.SubExpression(call);
    }
  })().accept(Handlebars.parse(source));
  return found;
}

import { readFileSync, readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { projectPath } from '#platform/config';
import { FLAGS } from '#platform/flags';
import { keepsakeCommand } from '../../dist/apps/cli/program.js';
import { settingsSchema } from '../../dist/libs/platform/config/settings-schema.js';
import { routes } from '../support/routes.js';

function commandsUnder(command, above = []) {
  const words = [...above, command.name()];
  return [
    words.join(' '),
    ...command.options.map(({ long }) => [...words, long].join(' ')),
    ...command.commands.flatMap((inner) => commandsUnder(inner, words)),
  ];
}

function settingsUnder(schema, above = []) {
  const shape = schema.shape ?? schema.unwrap?.().shape;
  if (!shape) return [above.join('.')];
  return Object.entries(shape).flatMap(([name, inner]) => settingsUnder(inner, [...above, name]));
}

/** Those whose names are written out in a form's definition. */
function formFields() {
  const folder = projectPath('apps/web/src');
  const sources = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'));
  return sources.flatMap(
    (file) => readFileSync(`${folder}/${file}`, 'utf8').match(/(?<=\(\s*')\w+(?:\[\w*\])+(?=')/g) ?? [],
  );
}

it('keeps every route, form field, command, setting and flag that is in the list, and lists each new one', async () => {
  const present = new Set([
    ...routes.map(({ method, pattern }) => `route ${method} ${pattern.replace(/:\w+/g, '*')}`),
    ...formFields().map((name) => `field ${name}`),
    ...commandsUnder(await keepsakeCommand()).map((words) => `command ${words}`),
    ...settingsUnder(settingsSchema).map((name) => `setting ${name}`),
    ...Object.keys(FLAGS).map((name) => `flag ${name}`),
  ]);
  const listed = new Set(readFileSync(projectPath('test/upgrades/interface.txt'), 'utf8').trim().split('\n'));

  const [gone, unlisted] = [
    [...listed].filter((line) => !present.has(line)),
    [...present].filter((line) => !listed.has(line)),
  ];
  expect(gone, 'Programs rely on these, so put them back').toEqual([]);
  expect(unlisted.join('\n'), 'Add these lines to test/upgrades/interface.txt').toBe('');
});

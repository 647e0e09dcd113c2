import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import Handlebars from 'handlebars';
import { expect, it } from 'vitest';
import { Templates } from '#platform/templates';

const SOURCE =
  '{{#if a}}A{{else if b.c}}{{b.c}}{{else}}-{{/if}}{{#unless b}}B{{/unless}}' +
  '{{#each list as |item|}}{{#if item}}{{#unless @first}},{{/unless}}{{item}}{{../a}}{{@shared}}{{/if}}{{else}}none{{/each}}' +
  '{{#with b}}{{#if c}}{{../a}}{{/if}}{{/with}}';

it('renders conditions, loops and look-ups as Handlebars’ own compiler does', () => {
  const folder = mkdtempSync(join(tmpdir(), 'keepsake-templates-'));
  writeFileSync(join(folder, 'page.hbs'), SOURCE);
  const [ours, theirs] = [new Templates(folder), Handlebars.compile(SOURCE)];
  rmSync(folder, { recursive: true });

  const value = fc.constantFrom(undefined, null, false, true, 0, 7, '', '<b>', [], [0]);
  const plain = { noNullPrototype: true };
  const view = fc.record(
    { a: value, b: fc.oneof(value, fc.record({ c: value }, plain)), list: fc.array(value) },
    plain,
  );
  fc.assert(
    fc.property(view, (given) => {
      expect(ours.render('page', given, { shared: '&' }).toHTML()).toBe(theirs(given, { data: { shared: '&' } }));
    }),
    { seed: 11, numRuns: 500 },
  );
});

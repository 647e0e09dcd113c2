import { po } from 'gettext-parser';
import type { Wording } from './translate.js';

/** An entry that is blank, or marked as needing work, is left out. */
export function wordingOfPo(content: Buffer | string): Wording {
  const entries = Object.values(po.parse(content, { defaultCharset: 'utf-8' }).translations[''] ?? {});
  const done = entries.filter(
    ({ msgid, msgstr, comments }) => msgid && msgstr[0] && !comments?.flag?.includes('fuzzy'),
  );
  return Object.fromEntries(done.map(({ msgid, msgstr }) => [msgid, msgstr[0]!]));
}

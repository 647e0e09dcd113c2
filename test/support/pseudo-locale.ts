import { parse } from '@formatjs/icu-messageformat-parser';
import { printAST } from '@formatjs/icu-messageformat-parser/printer.js';
import { SiteFace } from '#archive/settings';
import { allMessages } from '../../dist/apps/cli/locales/messages.js';
import { site } from './index.js';

/** The usual code for a made-up language that runs right to left. */
export const PSEUDO_LOCALE = 'ar-XB';

const HEBREW = 'אבגדהוזחטיכלמנסעפצקרשתאבגד';
/** A Markdown link's address is kept. */
const inHebrew = (text) =>
  text.replace(/\]\([^)]*\)|[a-z]/gi, (part) => HEBREW[part.toLowerCase().charCodeAt(0) - 97] ?? part);

function turned(parts) {
  return parts.map((part) => ({
    ...part,
    ...(part.type === 0 && { value: inHebrew(part.value) }),
    ...(part.options && {
      options: Object.fromEntries(
        Object.entries(part.options).map(([key, { value }]) => [key, { value: turned(value) }]),
      ),
    }),
  }));
}

/** Adds a locale in which no message has a Latin letter. `site.resetFace()` removes it. */
export async function addPseudoLocale() {
  const wording = [...allMessages().keys()].map((text) => [text, printAST(turned(parse(text, { ignoreTag: true })))]);
  await site.db.transaction(async (tx) => {
    await site.app.get(SiteFace).renew(tx);
    await tx.query('REPLACE INTO locales (code, name, language, forEmail, forInterface, wording) VALUES (?)', [
      [PSEUDO_LOCALE, 'פסאודו', 'ar', true, true, JSON.stringify(Object.fromEntries(wording))],
    ]);
  });
}

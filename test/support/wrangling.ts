import { expect } from 'vitest';
import { escapeTagName } from '#text';
import { given, unique } from './given.js';
import { site } from './site.js';

export const tagPath = (name, rest = '') => `/tags/${encodeURIComponent(escapeTagName(name))}${rest}`;

export async function tagRow(name) {
  return (await site.db.read.query('SELECT * FROM tags WHERE name = ?', [name]))[0];
}

/** A wrangler, or an admin who oversees them, using the tag form as a script would. */
export async function logInToWrangle(who: 'wrangler' | 'admin' = 'wrangler') {
  const account =
    who === 'admin' ? await given.admin(['tag_wrangling']) : await given.user({ roles: ['tag_wrangler'] });
  const visitor = await (who === 'admin' ? site.logInAsAdmin(account) : site.logInAs(account));
  const named = (fields) =>
    Object.fromEntries(Object.entries(fields).map(([name, value]) => [`tag[${name.replace('[]', '][')}]`, value]));
  const attempt = (name, fields) => visitor.post(tagPath(name), { _method: 'put', ...named(fields) });
  const succeeds = (page) => expect(page.status, page.textOf('#error')).toBe(302);

  return Object.assign(visitor, {
    account,
    attempt,
    edit: async (name, fields) => succeeds(await attempt(name, fields)),
    /** The reason that the form gives. */
    async refusal(name, fields) {
      const page = await attempt(name, fields);
      expect(page.status).toBe(422);
      return page.textOf('#error li');
    },
    /** Makes a tag, canonical unless told otherwise, and returns its name. */
    async tag(type, { name = unique(type), ...fields } = {}) {
      succeeds(await visitor.post('/tags', named({ name, type, canonical: '1', ...fields })));
      return name;
    },
    unlink: async (name, relation, other) =>
      succeeds(await attempt(name, { 'associations_to_remove[]': `${relation} ${(await tagRow(other)).id}` })),
    /** Their latest change, or the one whose entry in the log has this text. */
    async undo(text = '') {
      const log = await visitor.visit('/tag_wranglings/log?by=me');
      const entry = log
        .$('.entries > li')
        .filter((_, node) => log.textOf(node).includes(text))
        .first();
      const reply = await visitor.post(entry.find('form').attr('action'), {
        confirmed: '1',
        back: '/tag_wranglings/log?by=me',
      });
      return (await visitor.visit(reply.headers.location)).textOf('.flash');
    },
  });
}

/** What a tag's public page says that it is linked to. */
export async function linksOf(name) {
  await site.settle();
  const page = await (await site.logInAs(await given.user())).visit(tagPath(name));
  const kinds = ['merger', 'parent', 'synonym', 'meta', 'sub', 'child'].map((kind) => [
    kind,
    page.textsOf(`.tag.home .${kind} a.tag`).sort(),
  ]);
  return {
    ...Object.fromEntries(kinds.filter(([, names]) => names.length > 0)),
    canonical: page.text.includes("It's a canonical tag."),
  };
}

/** The works that a guest finds under a tag once all has settled, by id. */
export async function worksUnder(name, query = '') {
  await site.settle();
  return (await site.guest().visit(tagPath(name, `/works${query}`))).listed.sort((a, b) => a - b);
}

/** `{ Fluff: 2 }`, from the filters beside a listing. */
export function facetsOf(page, type = '') {
  const rows = [...page.$(`#work-filters .facet${type && `.${type}`} label:has(.count)`)];
  return Object.fromEntries(
    rows.map((row) => [
      page.$(row).find('bdi').text(),
      Number(page.$(row).find('.count').text().replace(/\D/g, '') || NaN),
    ]),
  );
}

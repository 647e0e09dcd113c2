import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { type Command, InvalidArgumentError } from 'commander';
import { po } from 'gettext-parser';
import { projectPath } from '#platform/config';
import { LOCALE_CODE, type Wording, wordingInFiles } from '#platform/i18n';
import { type SiteOptions, folderOf, say, siteCommand } from '../common.js';
import { type Messages, allMessages } from './messages.js';

export function addLocales(program: Command): void {
  const locales = program.command('locales').description('translate the site');
  siteCommand(locales, 'extract', 'write all of the site’s wording as a gettext catalogue, for Poedit or Weblate')
    .argument('[code]', 'a locale such as fr or pt-BR, whose translations so far are filled in', localeCode)
    .option('--to <file>', 'where to write it (default: standard output)')
    .action((code: string | undefined, options: SiteOptions & { to?: string }) => {
      const [messages, wording] = [allMessages(), wordingInFiles(folderOf(options)).get(code ?? '') ?? {}];
      const catalogue = catalogueOf(messages, code, wording, code ? creditFor(code) : '');
      if (options.to) writeFileSync(options.to, catalogue);
      else process.stdout.write(catalogue);
      const done = [...messages.keys()].filter((message) => Object.hasOwn(wording, message)).length;
      say(`${done.toLocaleString('en')} of ${messages.size.toLocaleString('en')} messages are translated.`);
    });
}

function localeCode(typed: string): string {
  const [language = '', ...rest] = typed.split(/[_-]/);
  const parts = rest.map((part) => (part.length === 2 ? part.toUpperCase() : part));
  const code = [language.toLowerCase(), ...parts].join('-');
  if (!LOCALE_CODE.test(code)) throw new InvalidArgumentError('Give a code such as fr or pt-BR.');
  return code;
}

/** The comment at the top of a shipped translation, which says who made it. */
function creditFor(code: string): string {
  const file = projectPath('locales', `${code}.po`);
  return existsSync(file) ? /^(?:#.*\n)*/.exec(readFileSync(file, 'utf8'))![0] : '';
}

/** Plurals are inside each message, in ICU's format, so gettext's own are not used. */
function catalogueOf(messages: Messages, code: string | undefined, wording: Wording, credit: string): string {
  const entries = Array.from(messages, ([msgid, place]) => [
    msgid,
    {
      msgid,
      msgstr: [Object.hasOwn(wording, msgid) ? wording[msgid]! : ''],
      comments: { reference: place, flag: msgid.includes('{') ? 'icu-message-format' : '' },
    },
  ]);
  const headers = {
    'Project-Id-Version': 'Keepsake',
    Language: code?.replace('-', '_') ?? '',
    'MIME-Version': '1.0',
    'Content-Type': 'text/plain; charset=utf-8',
    'Content-Transfer-Encoding': '8bit',
  };
  const translations = { '': Object.fromEntries(entries) as never };
  return credit + po.compile({ charset: 'utf-8', headers, translations }, { foldLength: 0 }).toString();
}

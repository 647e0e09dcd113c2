import { Injectable } from '@nestjs/common';
import { parse } from 'yaml';
import { z } from 'zod';
import { ActivityLog, type Admin, demand } from '#archive/admins';
import { SiteFace } from '#archive/settings';
import { Database, sql } from '#platform/database';
import {
  LOCALE_CODE,
  type Locale,
  type Wording,
  isMessage,
  languageCode,
  locales,
  t,
  wordingOfPo,
} from '#platform/i18n';
import { Invalid, NotFound, refuse, required, textLine, textLines, validate } from '#platform/rules';

export const MAX_WORDING_LENGTH = 2_000_000;

const schema = z
  .object({
    code: z
      .string()
      .transform((typed, context) => canonical(typed) ?? refuse(context, t('Give a code such as fr or pt-BR.'))),
    name: required(textLine(100)),
    language: z.string().transform((typed, context) => languageCode(typed) ?? refuse(context, t('Choose a language.'))),
    forEmail: z.boolean(),
    forInterface: z.boolean(),
    wording: textLines(MAX_WORDING_LENGTH),
  })
  .refine(({ forEmail, forInterface }) => forEmail || !forInterface, {
    path: ['forEmail'],
    error: () => t('A locale that is used for the site’s pages must be used for its mail too.'),
  });

/** Translations of the site. Each is typed as a PO file, or as YAML with a line for each English message: `Log in: Connexion`. */
@Injectable()
export class LocaleList {
  constructor(
    private readonly activities: ActivityLog,
    private readonly db: Database,
    private readonly face: SiteFace,
  ) {}

  find(code: string): Locale {
    const locale = locales().find((one) => one.code === code);
    if (!locale) throw new NotFound();
    return locale;
  }

  /** What admins have typed for it, without what its files hold. */
  async ownWordingOf(code: string): Promise<Wording> {
    const row = await sql`SELECT wording FROM locales WHERE code = ${code}`.row<{ wording: string }>(this.db.read);
    return JSON.parse(row?.wording ?? '{}') as Wording;
  }

  /** Adds one, or with `code` changes one. */
  async save(admin: Admin, input: z.input<typeof schema>, code?: string): Promise<void> {
    demand(admin, 'add languages and locales');
    const locale = validate(schema, { ...input, code: code ? this.find(code).code : input.code });
    if (!code && locales().some((one) => one.code === locale.code))
      throw new Invalid({ code: t('Another locale has that code.') });
    if (locale.code === locales()[0]!.code && !locale.forInterface)
      throw new Invalid({ forInterface: t('This is the site’s own locale, so it stays on.') });
    const wording = wordingFrom(locale.wording, locale.code);
    const row = [
      locale.code,
      locale.name,
      locale.language,
      locale.forEmail,
      locale.forInterface,
      JSON.stringify(wording),
    ];
    await this.db.transaction(async (tx) => {
      await this.face.renew(tx);
      await sql`REPLACE INTO locales (code, name, language, forEmail, forInterface, wording) VALUES (${row})`.run(tx);
      await this.activities.record(tx, admin, {
        action: code ? 'edit locale' : 'add locale',
        target: locale.code,
        summary: String(Object.keys(wording).length),
      });
    });
  }
}

function canonical(typed: string): string | null {
  try {
    const [code = ''] = Intl.getCanonicalLocales(typed.trim().replaceAll('_', '-'));
    return LOCALE_CODE.test(code) ? code : null;
  } catch {
    return null;
  }
}

function wordingFrom(typed: string, code: string): Wording {
  let read: unknown;
  try {
    // The library's check for repeated keys compares each with every other.
    const options = { schema: 'failsafe', logLevel: 'error', uniqueKeys: false } as const;
    read = /^msgid "/m.test(typed) ? wordingOfPo(typed) : parse(typed, options) || {};
  } catch (error) {
    throw new Invalid({
      wording: t('This cannot be read as YAML or as a PO file: {cause}', {
        cause: (error as Error).message.split(':\n')[0]!,
      }),
    });
  }
  const pairs = z.record(z.string(), z.string()).safeParse(read).data;
  if (!pairs) throw new Invalid({ wording: t('Give one message to a line, as in “Log in: Connexion”.') });
  const translated = Object.entries(pairs).filter(([, text]) => text);
  const [faulty] = translated.find(([message, text]) => !isMessage(text, code, message)) ?? [];
  if (faulty)
    throw new Invalid({
      wording: t('In the translation of “{message}”, the parts in braces do not match the English.', {
        message: faulty,
      }),
    });
  return Object.fromEntries(translated);
}

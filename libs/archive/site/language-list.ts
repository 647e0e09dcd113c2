import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { ActivityLog, type Admin, demand } from '#archive/admins';
import { SiteFace } from '#archive/settings';
import { Site } from '#platform/config';
import { Database, type Reader, sql } from '#platform/database';
import { type Language, languageCode, languages, t } from '#platform/i18n';
import { Invalid, NotFound, required, textLine, validate } from '#platform/rules';
import { folded } from '#text';

/** With whether the volunteers take support requests and abuse reports in it. */
export type ListedLanguage = Language & Record<'forSupport' | 'forAbuse', boolean>;

const details = z.object({
  name: required(textLine(100)),
  sortName: textLine(100),
  forSupport: z.boolean(),
  forAbuse: z.boolean(),
});
const newCode = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z]{2,4}$/, { error: () => t('Use 2 to 4 unaccented letters, such as the language’s ISO 639 code.') });

/** The shipped languages, with what admins have added or changed. Works store the codes, so those never change. */
@Injectable()
export class LanguageList {
  constructor(
    private readonly activities: ActivityLog,
    private readonly db: Database,
    private readonly face: SiteFace,
    private readonly site: Site,
  ) {}

  async all(reader: Reader = this.db.read): Promise<ListedLanguage[]> {
    const stored = await sql`SELECT * FROM languages`.rows<ListedLanguage>(reader);
    const own = languageCode(this.site.settings.site.language) ?? 'en';
    const byCode = new Map(
      languages.map((one) => [one.code, { ...one, forSupport: one.code === own, forAbuse: one.code === own }]),
    );
    for (const one of stored) byCode.set(one.code, one);
    return [...byCode.values()];
  }

  async find(code: string): Promise<ListedLanguage> {
    const language = (await this.all()).find((one) => one.code === code);
    if (!language) throw new NotFound();
    return language;
  }

  /** Adds one, or with `code` changes one. Each part that changes needs its own permission. */
  async save(admin: Admin, input: ListedLanguage, code?: string): Promise<void> {
    if (!code) demand(admin, 'add languages and locales');
    const language = { ...validate(details, input), code: code ?? validate(z.object({ code: newCode }), input).code };
    await this.db.transaction(async (tx) => {
      await this.face.renew(tx);
      const all = await this.all(tx);
      const [before, others] = [all.find((one) => one.code === code), all.filter((one) => one.code !== code)];
      if (code && !before) throw new NotFound();
      if (language.forAbuse !== before?.forAbuse) demand(admin, 'choose the languages of abuse reports');
      if ((['name', 'sortName', 'forSupport'] as const).some((part) => language[part] !== before?.[part]))
        demand(admin, 'edit languages');

      if (others.some((one) => one.code === language.code))
        throw new Invalid({ code: t('Another language has that code.') });
      if (others.some((one) => folded(one.name) === folded(language.name)))
        throw new Invalid({ name: t('Another language has that name.') });
      for (const form of ['forSupport', 'forAbuse'] as const)
        if (![language, ...others].some((one) => one[form]))
          throw new Invalid({ [form]: t('The form needs at least one language. Tick another first.') });

      const { name, sortName, forSupport, forAbuse } = language;
      await sql`REPLACE INTO languages (code, name, sortName, forSupport, forAbuse) VALUES (${[language.code, name, sortName, forSupport, forAbuse]})`.run(
        tx,
      );
      await this.activities.record(tx, admin, {
        action: code ? 'edit language' : 'add language',
        target: language.code,
        summary: [name, forSupport && 'support', forAbuse && 'abuse'].filter(Boolean).join(', '),
      });
    });
  }
}

import { Controller, Post } from '@nestjs/common';
import { Preferences } from '#archive/users';
import { locales } from '#platform/i18n';
import { NotFound } from '#platform/rules';
import { LANGUAGE_COOKIE } from '../http/cookies.js';
import { Access, CurrentVisit, type Reply, type Visit, WhenSuspended, redirect } from '../http/index.js';
import { localPath } from '../paths.js';

const A_YEAR = 365 * 86_400;

/** The buttons in the footer. A member's choice is kept with their account too, for their mail and their other devices. */
@Controller()
export class LanguageController {
  constructor(private readonly preferences: Preferences) {}

  @Post('language')
  @Access('anyone')
  @WhenSuspended('allowed')
  async choose(@CurrentVisit() { fields, member }: Visit): Promise<Reply> {
    const locale = locales().find(({ code, forInterface }) => forInterface && code === fields.get('locale'));
    if (!locale) throw new NotFound();
    if (member) await this.preferences.update(member, { language: locale.code });
    const cookie = { name: LANGUAGE_COOKIE, value: locale.code, seconds: A_YEAR };
    return redirect(localPath(fields.get('return_to')) ?? '/').withCookie(cookie);
  }
}

import { Controller, Get, Put } from '@nestjs/common';
import { type Member, Preferences, SWITCHES, type SwitchName, preferencesOf } from '#archive/users';
import { currentLanguage, interfaceLanguages, isSiteLanguage, locales, t } from '#platform/i18n';
import { type Field, checkbox, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { LANGUAGE_COOKIE } from '../http/cookies.js';
import {
  Access,
  CurrentVisit,
  OwnAccount,
  type Page,
  type Reply,
  type Visit,
  WhenSuspended,
  backTo,
  page,
} from '../http/index.js';
import { paths } from '../paths.js';
import { settingsLinks } from './settings.view.js';

const GROUPS = {
  privacy: () => t('Privacy'),
  others: () => t('Other members'),
  mail: () => t('Email'),
  reading: () => t('Reading'),
  site: () => t('The site'),
};

const switches = Object.entries(SWITCHES).map(([name, { label }]) => [
  name,
  checkbox(`preference[${name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`)}]`, label),
]);

const preferencesForm = new FormDefinition({
  ...(Object.fromEntries(switches) as Record<SwitchName, Field<boolean>>),
  timeZone: text('preference[time_zone]', () => t('Time zone')),
  language: text('preference[locale]', () => t('Language of the site')),
  titlePattern: text('preference[work_title_format]', () => t('A work’s title in the browser’s tab')),
});

@Controller('users/:username/preferences')
@WhenSuspended('allowed')
export class PreferencesController {
  constructor(private readonly preferences: Preferences) {}

  @Get()
  @Access('member')
  edit(@OwnAccount() member: Member): Page {
    return preferencesPage(member, preferencesForm.with(savedValues(member)));
  }

  @Put()
  @Access('member')
  async update(@OwnAccount() member: Member, @CurrentVisit() visit: Visit): Promise<Reply> {
    const form = preferencesForm.read(visit.fields, savedValues(member));
    try {
      await this.preferences.update(member, form.values);
      const reply = backTo(visit, paths.userPage(member, 'preferences'), t('Your preferences have been saved.'));
      // It would otherwise stand in for the site's own language.
      return visit.cookies[LANGUAGE_COOKIE]
        ? reply.withCookie({ name: LANGUAGE_COOKIE, value: '', seconds: 0 })
        : reply;
    } catch (error) {
      return preferencesPage(member, form.refusedBy(error));
    }
  }
}

/** The site may have dropped the language that they chose, and they may have chosen one before they logged in. */
function savedValues(member: Member): ReturnType<typeof preferencesOf> {
  const saved = preferencesOf(member);
  const language = interfaceLanguages().includes(saved.language) ? saved.language : '';
  return { ...saved, language: language || (isSiteLanguage() ? '' : currentLanguage()) };
}

function preferencesPage(member: Member, form: FormOf<typeof preferencesForm>): Page {
  const { view } = form;
  const languages = locales()
    .filter(({ forEmail }) => forEmail)
    .map(({ code, name, forInterface }) => ({
      value: code,
      label: forInterface ? name : t('{name} (for email only)', { name }),
    }));
  return page(
    'settings/preferences',
    {
      ...view,
      title: t('Preferences'),
      mainClass: 'preferences-index dashboard',
      dashboard: settingsLinks(member, 'preferences'),
      action: paths.userPage(member, 'preferences'),
      erasePath: paths.userPage(member, 'readings/confirm_clear'),
      groups: Object.entries(GROUPS).map(([name, label]) => ({
        label: label(),
        switches: Object.entries(SWITCHES).flatMap(([key, { group }]) => (group === name ? [view.fields[key]] : [])),
      })),
      languages: languages.length > 1 && [{ value: '', label: t('The site’s own') }, ...languages],
    },
    form.status,
  );
}

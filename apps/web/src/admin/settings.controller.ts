import { Controller, Get, Put } from '@nestjs/common';
import { type Admin, SettingChanges, canChangeSetting } from '#archive/admins';
import { SETTINGS, type SettingName, SiteSettings } from '#archive/settings';
import { t } from '#platform/i18n';
import { type Field, checkbox, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { isoMinute } from '../frame/dates.js';
import { Access, CurrentViewer, Fields, type Page, type Reply, page, redirect } from '../http/index.js';
import { consoleLinks } from './console.view.js';

const NAMES = Object.keys(SETTINGS) as SettingName[];

const settingsForm = new FormDefinition(
  Object.fromEntries(
    NAMES.map((name) => [name, (isSwitch(name) ? checkbox : text)(`admin_setting[${name}]`, SETTINGS[name].label)]),
  ) as Record<SettingName, Field<boolean | string>>,
);
type SettingsForm = FormOf<typeof settingsForm>;

@Controller('admin/settings')
export class SettingsController {
  constructor(
    private readonly changes: SettingChanges,
    private readonly settings: SiteSettings,
  ) {}

  @Get()
  @Access({ admin: 'use the console' })
  async edit(@CurrentViewer() admin: Admin): Promise<Page> {
    return this.show(admin, settingsForm.with(await this.saved()));
  }

  @Put()
  @Access({ admin: 'use the console' })
  async update(@CurrentViewer() admin: Admin, @Fields() fields: URLSearchParams): Promise<Reply> {
    const form = settingsForm.read(fields, await this.saved());
    // Only what this admin changed is saved, so that a form left open does not take back another's change.
    const changed = Object.entries(form.values).filter(([name, value]) => fields.get(`was[${name}]`) !== String(value));
    try {
      await this.changes.save(admin, Object.fromEntries(changed));
      return redirect('/admin/settings', t('The settings have been saved.'));
    } catch (error) {
      return this.show(admin, form.refusedBy(error));
    }
  }

  private async saved(): Promise<SettingsForm['values']> {
    const values = await this.settings.read();
    return Object.fromEntries(
      NAMES.map((name) => [name, isSwitch(name) ? values[name] : String(values[name])]),
    ) as SettingsForm['values'];
  }

  private async show(admin: Admin, form: SettingsForm): Promise<Page> {
    const [saved, lastChanges, { fields, problems }] = [
      await this.saved(),
      await this.settings.lastChanges(),
      form.view,
    ];
    const settings = NAMES.map((name) => {
      const last = lastChanges.find((change) => change.name === name);
      return {
        ...fields[name],
        was: { name: `was[${name}]`, value: String(saved[name]) },
        isSwitch: isSwitch(name),
        isEditable: canChangeSetting(admin, name).allowed,
        hint: last && t('Last changed by {name}, {time}', { name: last.changedBy, time: isoMinute(last.changedAt) }),
      };
    });
    const view = {
      title: t('Site settings'),
      mainClass: 'settings-index',
      dashboard: consoleLinks(admin, '/admin/settings'),
    };
    return page(
      'admin/settings',
      { ...view, problems, settings, canSave: settings.some(({ isEditable }) => isEditable) },
      form.status,
    );
  }
}

function isSwitch(name: SettingName): boolean {
  return typeof SETTINGS[name].initial === 'boolean';
}

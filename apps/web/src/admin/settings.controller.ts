import { Controller, Get, Put } from '@nestjs/common';
import { type Admin, SettingChanges, canChangeSetting } from '#archive/admins';
import { SETTINGS, type SettingName, SiteSettings } from '#archive/settings';
import { t, utcMinute } from '#platform/i18n';
import { type Field, checkbox, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { Access, CurrentViewer, Fields, type Page, type Reply, redirect } from '../http/index.js';
import { consolePage } from './console.view.js';

/** The look has a page of its own. */
const GROUPS = {
  accounts: () => t('Signing up'),
  invitations: () => t('Invitations, while they are needed'),
  spam: () => t('Comments and spam'),
  reading: () => t('Reading'),
  tags: () => t('Tags'),
  support: () => t('Support'),
  safety: () => t('Safety and privacy'),
};
const NAMES = (Object.keys(SETTINGS) as SettingName[]).filter((name) => SETTINGS[name].group in GROUPS);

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
        group: SETTINGS[name].group,
        as: isSwitch(name) ? 'checkbox' : 'hasLines' in SETTINGS[name] ? 'text-area' : 'text-field',
        rows: 5,
        isEditable: canChangeSetting(admin, name).allowed,
        hint: last && t('Last changed by {name}, {time}', { name: last.changedBy, time: utcMinute(last.changedAt) }),
      };
    });
    const groups = Object.entries(GROUPS).map(([name, label]) => ({
      label: label(),
      settings: settings.filter(({ group }) => group === name),
    }));
    const view = {
      title: t('Site settings'),
      problems,
      groups,
      canSave: settings.some(({ isEditable }) => isEditable),
    };
    return consolePage(admin, '/admin/settings', 'admin/settings', view, form.status);
  }
}

function isSwitch(name: SettingName): boolean {
  return typeof SETTINGS[name].initial === 'boolean';
}

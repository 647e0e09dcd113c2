import { Controller, Get, Put } from '@nestjs/common';
import type { Admin } from '#archive/admins';
import { SETTINGS, type SettingName, SiteFace, SiteSettings } from '#archive/settings';
import { SiteLook } from '#archive/site';
import { MAX_ICON_KILOBYTES } from '#archive/users';
import { Site } from '#platform/config';
import { t } from '#platform/i18n';
import { log } from '#platform/logging';
import { askSite } from '#stack/running';
import { type Field, checkbox, text } from '../../forms/fields.js';
import { FormDefinition, type FormOf } from '../../forms/form.js';
import { attempt } from '../../forms/laid-out.js';
import { Access, CurrentViewer, CurrentVisit, Page, type Reply, type Visit, redirect } from '../../http/index.js';
import { formPage } from '../console.view.js';

const PATH = '/admin/look';

const NAMES = (Object.keys(SETTINGS) as SettingName[]).filter((name) => SETTINGS[name].group === 'look');

const lookForm = new FormDefinition({
  ...(Object.fromEntries(NAMES.map((name) => [name, text(`admin_setting[${name}]`, SETTINGS[name].label)])) as Record<
    SettingName,
    Field<string>
  >),
  icon: text('logo', () => t('Logo')),
  removeLogo: checkbox('remove_logo', () => t('Go back to the logo that came with the site')),
});
type LookForm = FormOf<typeof lookForm>;

@Controller(PATH)
export class LookController {
  constructor(
    private readonly face: SiteFace,
    private readonly look: SiteLook,
    private readonly settings: SiteSettings,
    private readonly site: Site,
  ) {}

  @Get()
  @Access({ admin: 'change site settings' })
  async edit(@CurrentViewer() admin: Admin): Promise<Page> {
    return this.show(admin, lookForm.with(await this.saved()));
  }

  @Put()
  @Access({ admin: 'change site settings' })
  async update(@CurrentViewer() admin: Admin, @CurrentVisit() { fields, files }: Visit): Promise<Reply> {
    const form = lookForm.read(fields, await this.saved());
    const { icon: _icon, removeLogo, ...settings } = form.values;
    const save = async (): Promise<Reply> => {
      await this.look.save(admin, settings, files[0]?.bytes ?? (removeLogo ? 'remove' : undefined));
      await askSite(this.site, 'repaint').catch((err: unknown) =>
        log.warn({ err }, 'The error pages keep the old look until the next start'),
      );
      return redirect(PATH, t('The look has been saved.'));
    };
    return attempt(form, save, (refused) => this.show(admin, refused));
  }

  private async saved(): Promise<Partial<LookForm['values']>> {
    const values = await this.settings.read();
    return Object.fromEntries(NAMES.map((name) => [name, values[name]]));
  }

  private show(admin: Admin, form: LookForm): Page {
    return formPage(admin, PATH, {
      title: t('Name and look'),
      intro: [t('A field that is left empty keeps what came with the site.')],
      form,
      controls: {
        siteName: { hint: t('It is on every page, email and download.') },
        headline: {},
        welcome: {},
        footerNote: {},
        icon: {
          as: 'file-field',
          accept: 'image/png,image/jpeg,image/gif',
          hint: t('A square PNG, JPEG or GIF of up to {max} KB.', { max: MAX_ICON_KILOBYTES }),
        },
        removeLogo: this.face.now.logo !== null && { as: 'checkbox' },
        lightAccent: {
          short: true,
          hint: t('A colour such as #1f6059 or teal. Those that would make text hard to read are refused.'),
        },
        lightPaper: { short: true },
        darkAccent: { short: true },
        darkPaper: { short: true },
      },
      action: PATH,
      method: 'put',
      button: t('Save'),
    });
  }
}

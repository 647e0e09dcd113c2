import { Controller, Delete, Get, Post, Put } from '@nestjs/common';
import { type Admin, demand, may } from '#archive/admins';
import { PublicSkins, permissionOver } from '#archive/skins';
import { t } from '#platform/i18n';
import { text } from '../../forms/fields.js';
import { FormDefinition } from '../../forms/form.js';
import { attempt } from '../../forms/laid-out.js';
import {
  Access,
  CurrentViewer,
  CurrentVisit,
  Id,
  Once,
  Page,
  type Reply,
  type Visit,
  isWrite,
  redirect,
} from '../../http/index.js';
import { listPage, searchIn } from '../console-lists.js';
import { askFirst, formPage } from '../console.view.js';

const PATH = '/admin/public_skins';

const skinForm = new FormDefinition({
  title: text('skin[title]', () => t('Title')),
  source: text('skin[css]', () => t('CSS')),
});

@Controller(PATH)
export class PublicSkinsController {
  constructor(private readonly skins: PublicSkins) {}

  @Get()
  @Access({ admin: 'approve work skins' })
  async index(@CurrentViewer() admin: Admin, @CurrentVisit() visit: Visit): Promise<Page> {
    const mayWrite = may(admin, 'manage site skins');
    return listPage(visit, PATH, {
      title: t('Public skins'),
      intro: [t('Every member can use these.')],
      links: mayWrite ? [{ label: t('Write a site skin'), path: `${PATH}/new` }] : [],
      search: t('Title'),
      found: await this.skins.search(...searchIn(visit)),
      row: (skin) => ({
        title: skin.title,
        hint: [skin.kind === 'site' ? t('Site skin') : t('Work skin')],
        links: [
          skin.kind === 'site' && mayWrite && { label: t('Edit'), path: `${PATH}/${skin.id}` },
          may(admin, permissionOver(skin)) && { label: t('Withdraw…'), path: `${PATH}/${skin.id}/confirm_delete` },
        ],
      }),
      empty: t('There are none.'),
    });
  }

  @Get('new')
  @Access({ admin: 'manage site skins' })
  new(@CurrentVisit() visit: Visit): Promise<Reply> {
    return this.form(visit);
  }

  @Post()
  @Access({ admin: 'manage site skins' })
  @Once()
  create(@CurrentVisit() visit: Visit): Promise<Reply> {
    return this.form(visit);
  }

  @Get(':skinId')
  @Access({ admin: 'manage site skins' })
  edit(@CurrentVisit() visit: Visit, @Id('skinId') id: number): Promise<Reply> {
    return this.form(visit, id);
  }

  @Put(':skinId')
  @Access({ admin: 'manage site skins' })
  update(@CurrentVisit() visit: Visit, @Id('skinId') id: number): Promise<Reply> {
    return this.form(visit, id);
  }

  @Get(':skinId/confirm_delete')
  @Access({ admin: 'approve work skins' })
  async confirmWithdraw(@CurrentViewer() admin: Admin, @Id('skinId') id: number): Promise<Page> {
    const skin = await this.skins.find(id);
    demand(admin, permissionOver(skin));
    return askFirst(admin, PATH, {
      title: t('Withdraw this skin?'),
      names: [skin.title],
      intro: [
        skin.kind === 'site'
          ? t('It is deleted, and those who use it get the archive’s own look. This cannot be undone.')
          : t(
              'Nobody else can choose it. Works that use it keep it until they are next edited, and its maker keeps a private copy.',
            ),
      ],
      action: `${PATH}/${id}`,
      method: 'delete',
      button: t('Yes, withdraw it'),
      cancelPath: PATH,
    });
  }

  @Delete(':skinId')
  @Access({ admin: 'approve work skins' })
  @Once()
  async withdraw(@CurrentViewer() admin: Admin, @Id('skinId') id: number): Promise<Reply> {
    await this.skins.withdraw(admin, id);
    return redirect(PATH, t('The skin has been withdrawn.'));
  }

  private async form(visit: Visit, id?: number): Promise<Reply> {
    const [admin, saved] = [visit.viewer as Admin, id === undefined ? undefined : await this.skins.find(id)];
    const form = skinForm.read(visit.fields, saved);
    const hint = t(
      'For colours and type, set the archive’s own properties on :root, such as --paper, --ink, --accent and --serif.',
    );
    const show = (shown: typeof form): Page =>
      formPage(admin, PATH, {
        title: t('A public site skin'),
        intro: [saved && t('Members who use it get a change within an hour.')],
        form: shown,
        controls: { title: { required: true }, source: { as: 'text-area', rows: 18, required: true, hint } },
        action: saved ? `${PATH}/${id}` : PATH,
        method: saved && 'put',
        button: t('Save'),
        cancelPath: PATH,
      });
    const save = async (): Promise<Reply> => {
      await this.skins.save(admin, form.values, id);
      return redirect(PATH, t('The skin is saved.'));
    };
    return isWrite(visit) ? attempt(form, save, show) : show(form);
  }
}

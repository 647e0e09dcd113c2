import { Controller, Delete, Get, Post, Put } from '@nestjs/common';
import { type ListedSkin, type Skin, Skins, canEditSkin } from '#archive/skins';
import { type Member, preferencesOf } from '#archive/users';
import { t } from '#platform/i18n';
import { EditConflict, NotFound, enforce } from '#platform/rules';
import { confirmPage } from '../forms/confirmation.js';
import { checkbox, text } from '../forms/fields.js';
import { type FieldView, FormDefinition, type FormOf } from '../forms/form.js';
import {
  Access,
  Content,
  CurrentMember,
  Fields,
  Id,
  Once,
  type Page,
  QueryText,
  type Reply,
  WhenSuspended,
  idFrom,
  page,
  redirect,
} from '../http/index.js';
import { paths } from '../paths.js';
import { settingsLinks } from '../settings/settings.view.js';

const FOR_WORKS = 'WorkSkin';

const skinForm = new FormDefinition({
  kind: text('skin_type'),
  title: text('skin[title]', () => t('Title')),
  source: text('skin[css]', () => t('CSS')),
  offered: checkbox('skin[public]', () => t('Offer this skin for everyone to use')),
  edits: text('skin[lock_version]'),
});
type SkinForm = FormOf<typeof skinForm>;

@Controller('skins')
export class SkinsController {
  constructor(private readonly skins: Skins) {}

  @Get()
  @Access('member')
  async index(@CurrentMember() member: Member): Promise<Page> {
    return page('skins/skins', {
      title: t('Skins'),
      mainClass: 'skins-index dashboard',
      dashboard: settingsLinks(member, 'skins'),
      skins: (await this.skins.availableTo(member)).map((skin) => rowOf(member, skin)),
    });
  }

  @Get('new')
  @Access('member')
  new(@QueryText('skin_type') kind: string): Page {
    return formPage(skinForm.with({ kind }));
  }

  @Post()
  @Access('member')
  @Once()
  async create(@CurrentMember() member: Member, @Fields() fields: URLSearchParams): Promise<Reply> {
    const form = skinForm.read(fields);
    const isForWorks = form.values.kind === FOR_WORKS;
    try {
      await this.skins.create(member, isForWorks ? 'work' : 'site', form.values);
      return redirect(
        '/skins',
        isForWorks ? t('The skin is saved. Choose it on a work’s Edit page.') : t('The skin is saved.'),
      );
    } catch (error) {
      return formPage(form.refusedBy(error));
    }
  }

  @Put('worn')
  @WhenSuspended('allowed')
  @Access('member')
  async wear(@CurrentMember() member: Member, @Fields() fields: URLSearchParams): Promise<Reply> {
    const id = fields.get('skin_id') ? idFrom(fields.get('skin_id')) : null;
    await this.skins.wear(member, id);
    return id
      ? redirect(paths.user(member), t('You are now using your skin.'))
      : redirect('/skins', t('You are back to the archive’s own look.'));
  }

  @Get(':skinId')
  @Access('member')
  async show(@CurrentMember() member: Member, @Id('skinId') id: number): Promise<Reply> {
    const skin = await this.skins.find(member, id);
    if (canEditSkin(member, skin).allowed) return redirect(paths.skin(skin, 'edit'));
    return page('skins/skin', {
      title: skin.title,
      mainClass: 'skins-show',
      source: skin.source,
      isForWorks: skin.kind === 'work',
    });
  }

  @Get(':skinId/style.css')
  @Access('member')
  async sheet(@CurrentMember() member: Member, @Id('skinId') id: number): Promise<Reply> {
    const skin = await this.skins.find(member, id);
    if (skin.kind !== 'site') throw new NotFound();
    // The address of a public one stays the same when an admin edits it.
    const lifetime = skin.userId ? 'max-age=31536000, immutable' : 'max-age=3600';
    return new Content('text/css', skin.css).withHeader('Cache-Control', `private, ${lifetime}`);
  }

  @Get(':skinId/edit')
  @Access('member')
  async edit(@CurrentMember() member: Member, @Id('skinId') id: number): Promise<Page> {
    return formPage(savedForm(await this.editable(member, id)), id);
  }

  @Put(':skinId')
  @Access('member')
  @Once()
  async update(
    @CurrentMember() member: Member,
    @Id('skinId') id: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const form = skinForm.read(fields, savedForm(await this.editable(member, id)).values);
    try {
      await this.skins.update(member, id, form.values, Number(form.values.edits));
      return redirect('/skins', t('The skin is saved.'));
    } catch (error) {
      if (!(error instanceof EditConflict)) return formPage(form.refusedBy(error), id);
      const saved = savedForm(await this.editable(member, id));
      return formPage(form.changing({ edits: saved.values.edits }), id, form.differencesIn(saved));
    }
  }

  @Get(':skinId/confirm_delete')
  @Access('member')
  async confirmDelete(@CurrentMember() member: Member, @Id('skinId') id: number): Promise<Page> {
    const skin = await this.editable(member, id);
    return confirmPage({
      title: t('Delete this skin?'),
      mainClass: 'skins-confirm_delete',
      names: [skin.title],
      consequence: t('No copy is kept, and any work that uses it goes on without a skin.'),
      action: paths.skin(skin),
      method: 'delete',
      button: t('Yes, delete it'),
      cancelPath: '/skins',
    });
  }

  @Delete(':skinId')
  @Access('member')
  @Once()
  async delete(@CurrentMember() member: Member, @Id('skinId') id: number): Promise<Reply> {
    await this.skins.delete(member, id);
    return redirect('/skins', t('The skin has been deleted.'));
  }

  private async editable(member: Member, id: number): Promise<Skin> {
    const skin = await this.skins.find(member, id);
    enforce(canEditSkin(member, skin));
    return skin;
  }
}

function savedForm({ kind, title, source, sharing, edits }: Skin): SkinForm {
  return skinForm.with({
    kind: kind === 'work' ? FOR_WORKS : '',
    title,
    source,
    offered: sharing === 'offered',
    edits: String(edits),
  });
}

function rowOf(member: Member, skin: ListedSkin): object {
  const isWorn = preferencesOf(member).siteSkin?.id === skin.id;
  const sharings = {
    private: t('Work skin'),
    offered: t('Work skin, waiting for approval'),
    approved: t('Public work skin'),
  };
  const button = {
    action: '/skins/worn',
    method: 'put',
    field: 'skin_id',
    value: isWorn ? '' : skin.id,
    about: skin.title,
  };
  const isEditable = canEditSkin(member, skin).allowed;
  return {
    title: skin.title,
    path: paths.skin(skin, isEditable ? 'edit' : ''),
    about: skin.kind === 'work' ? sharings[skin.sharing] : isWorn ? t('Site skin, in use') : t('Site skin'),
    button: skin.kind === 'site' && { ...button, label: isWorn ? t('Stop using') : t('Use') },
    deletePath: isEditable && paths.skin(skin, 'confirm_delete'),
  };
}

function formPage(form: SkinForm, id?: number, conflict?: FieldView[]): Page {
  const isForWorks = form.values.kind === FOR_WORKS;
  const view = {
    title: id ? t('Edit skin') : isForWorks ? t('New work skin') : t('New site skin'),
    mainClass: id ? 'skins-edit' : 'skins-new',
    action: id ? paths.skin({ id }) : '/skins',
    method: id && 'put',
    conflict: conflict && { fields: conflict },
    isForWorks,
  };
  return page('skins/skin-form', { ...view, ...form.view }, conflict ? 409 : form.status);
}

import { Controller, Delete, Get, Param, Post, Put } from '@nestjs/common';
import { PseudDeletion } from '#archive/leaving';
import {
  canDeletePseud,
  MAX_ICON_KILOBYTES,
  MAX_PSEUD_DESCRIPTION_LENGTH,
  type Member,
  Profiles,
  Pseuds,
  type ShownPseud,
  type Viewer,
} from '#archive/users';
import { t } from '#platform/i18n';
import { enforce } from '#platform/rules';
import { safe } from '#platform/templates';
import { asTyped } from '#text';
import { confirmPage } from '../forms/confirmation.js';
import { checkbox, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import {
  Access,
  CurrentViewer,
  CurrentVisit,
  Fields,
  Id,
  Once,
  OwnAccount,
  type Page,
  page,
  PageNumber,
  QueryText,
  redirect,
  type Reply,
  type Visit,
} from '../http/index.js';
import { lastingPicture } from '../http/replies.js';
import { earlierLater } from '../listings/listing.view.js';
import { paths } from '../paths.js';
import { settingsLinks } from '../settings/settings.view.js';
import { iconView, subjectView } from './dashboard.view.js';
import { Subjects } from './subjects.js';

const PAGE_SIZE = 50;
const ICON_FIELD = 'pseud[icon]';

const pseudForm = new FormDefinition({
  name: text('pseud[name]', () => t('Name')),
  isDefault: checkbox('pseud[is_default]', () => t('Make this my default pseud')),
  description: text('pseud[description]', () => t('Description')),
  icon: text(ICON_FIELD, () => t('New picture')),
  removeIcon: checkbox('pseud[delete_icon]', () => t('Remove this icon')),
  iconAlt: text('pseud[icon_alt_text]', () => t('What the picture shows')),
  iconComment: text('pseud[icon_comment_text]', () => t('Comment on the picture')),
});
type PseudForm = FormOf<typeof pseudForm>;

@Controller()
export class PseudsController {
  constructor(
    private readonly deletion: PseudDeletion,
    private readonly profiles: Profiles,
    private readonly pseuds: Pseuds,
    private readonly subjects: Subjects,
  ) {}

  @Get('users/:username/pseuds')
  @Access('anyone')
  async index(
    @CurrentViewer() viewer: Viewer,
    @Param('username') username: string,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const subject = await this.subjects.find(viewer, username);
    const { user, isOwn } = subject;
    const pseuds = await this.profiles.pseudsOf(user, PAGE_SIZE + 1, Math.min(pageNumber - 1, 1e6) * PAGE_SIZE);
    return page('users/pseuds', {
      title: isOwn ? t('Your pseuds') : t('{name}’s pseuds', { name: user.username }),
      mainClass: 'pseuds-index dashboard',
      ...(isOwn ? { dashboard: settingsLinks(user, 'pseuds') } : subjectView(viewer, subject, 'profile')),
      newPath: isOwn && paths.userPage(user, 'pseuds/new'),
      pseuds: pseuds.slice(0, PAGE_SIZE).map((pseud) => ({
        name: pseud.name,
        isDefault: pseud.isDefault,
        path: paths.pseud(user, pseud.name),
        description: safe(pseud.description),
        icon: iconView(pseud),
        orphanPath: paths.orphan('pseud', pseud),
        canDelete: canDeletePseud(user, pseud).allowed,
      })),
      pager: earlierLater(pageNumber, pseuds.length > PAGE_SIZE, paths.userPage(user, 'pseuds')),
    });
  }

  @Get('users/:username/pseuds/new')
  @Access('member')
  new(@OwnAccount() member: Member): Page {
    return formPage(member, pseudForm.with({}));
  }

  @Post('users/:username/pseuds')
  @Access('member')
  @Once()
  create(@OwnAccount() member: Member, @CurrentVisit() visit: Visit): Promise<Reply> {
    return this.save(member, visit);
  }

  @Get('users/:username/pseuds/:pseud/edit')
  @Access('member')
  async edit(@OwnAccount() member: Member, @Param('pseud') name: string): Promise<Page> {
    const { pseud } = await this.profiles.findUser(member.username, name);
    return formPage(member, pseudForm.with(savedValues(pseud)), pseud);
  }

  @Put('users/:username/pseuds/:pseud')
  @Access('member')
  @Once()
  async update(
    @OwnAccount() member: Member,
    @CurrentVisit() visit: Visit,
    @Param('pseud') name: string,
  ): Promise<Reply> {
    return this.save(member, visit, (await this.profiles.findUser(member.username, name)).pseud);
  }

  @Get('users/:username/pseuds/:pseud/confirm_delete')
  @Access('member')
  async confirmDelete(
    @OwnAccount() member: Member,
    @Param('pseud') name: string,
    @QueryText('bookmarks_action') choice: string,
  ): Promise<Page> {
    const { pseud } = await this.profiles.findUser(member.username, name);
    const dropsBookmarks = choice === 'delete_bookmarks';
    enforce(canDeletePseud(member, pseud));
    return confirmPage({
      title: t('Delete this pseud?'),
      mainClass: 'pseuds-confirm_delete',
      names: [pseud.name],
      consequence: dropsBookmarks
        ? t('Its bookmarks are deleted. Its works, series, comments and gifts pass to your default pseud.')
        : t('Its works, series, comments, bookmarks and gifts pass to your default pseud.'),
      alternative: dropsBookmarks
        ? undefined
        : {
            label: t('Delete its bookmarks instead'),
            path: `${paths.pseud(member, pseud.name)}/confirm_delete?bookmarks_action=delete_bookmarks`,
          },
      hidden: [{ name: 'bookmarks_action', value: dropsBookmarks ? choice : 'transfer_bookmarks' }],
      action: paths.pseud(member, pseud.name),
      method: 'delete',
      button: t('Yes, delete it'),
      cancelPath: paths.userPage(member, 'pseuds'),
    });
  }

  @Delete('users/:username/pseuds/:pseud')
  @Access('member')
  @Once()
  async delete(
    @OwnAccount() member: Member,
    @Param('pseud') name: string,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const { pseud } = await this.profiles.findUser(member.username, name);
    await this.deletion.delete(
      member,
      pseud.id,
      fields.get('bookmarks_action') === 'delete_bookmarks' ? 'delete' : 'move',
    );
    return redirect(paths.userPage(member, 'pseuds'), t('The pseud has been deleted.'));
  }

  /** Its address changes with the picture, so a browser can keep it. */
  @Get('icons/:pseudId/:file')
  @Access('anyone')
  async icon(@Id('pseudId') pseudId: number, @Param('file') file: string): Promise<Reply> {
    const image = await this.pseuds.iconOf(pseudId, /^([\da-f]+)\.webp$/.exec(file)?.[1] ?? '');
    return lastingPicture(image);
  }

  private async save(member: Member, { fields, files }: Visit, pseud?: ShownPseud): Promise<Reply> {
    const form = pseudForm.read(fields, pseud && savedValues(pseud));
    const icon = files.find(({ field }) => field === ICON_FIELD)?.bytes;
    try {
      await this.pseuds.save(member, { ...form.values, icon }, pseud?.id);
      return redirect(paths.userPage(member, 'pseuds'), t('The pseud has been saved.'));
    } catch (error) {
      return formPage(member, form.refusedBy(error), pseud, icon !== undefined);
    }
  }
}

function savedValues({ name, isDefault, description, iconAlt, iconComment }: ShownPseud): Partial<PseudForm['values']> {
  return { name, isDefault, description: asTyped(description), iconAlt, iconComment };
}

function formPage(member: Member, form: PseudForm, pseud?: ShownPseud, lostFile = false): Page {
  const view = {
    title: pseud ? t('Edit pseud') : t('Add a pseud'),
    mainClass: pseud ? 'pseuds-edit' : 'pseuds-new',
    action: pseud ? paths.pseud(member, pseud.name) : paths.userPage(member, 'pseuds'),
    method: pseud && 'put',
    cancelPath: paths.userPage(member, 'pseuds'),
    icon: pseud && iconView(pseud),
    maxDescription: MAX_PSEUD_DESCRIPTION_LENGTH,
    maxIcon: MAX_ICON_KILOBYTES,
    lostFile,
  };
  return page('users/pseud-form', { ...view, ...form.view }, form.status);
}

import { Controller, Get, Param, Put } from '@nestjs/common';
import { MAX_BIO_LENGTH, type Member, Profiles, type Viewer, canManageAccount } from '#archive/users';
import { dayText, t } from '#platform/i18n';
import { EditConflict } from '#platform/rules';
import { safe } from '#platform/templates';
import { asTyped } from '#text';
import { text } from '../forms/fields.js';
import { type FieldView, FormDefinition, type FormOf } from '../forms/form.js';
import {
  Access,
  CurrentViewer,
  Fields,
  Once,
  OwnAccount,
  type Page,
  type Reply,
  page,
  redirect,
} from '../http/index.js';
import { paths } from '../paths.js';
import { iconView, subjectView } from './dashboard.view.js';
import { Subjects } from './subjects.js';

const profileForm = new FormDefinition({
  title: text('profile[title]', () => t('Headline')),
  bio: text('profile[about_me]', () => t('About you')),
  edits: text('profile[lock_version]'),
});

@Controller('users/:username/profile')
export class ProfilesController {
  constructor(
    private readonly profiles: Profiles,
    private readonly subjects: Subjects,
  ) {}

  @Get()
  @Access('anyone')
  async show(@CurrentViewer() viewer: Viewer, @Param('username') username: string): Promise<Page> {
    const subject = await this.subjects.find(viewer, username);
    const { user } = subject;
    const { title, bio } = await this.profiles.detailsOf(user);
    const pseuds = await this.profiles.pseudsOf(user);
    return page('users/profile', {
      title: t('{name}’s profile', { name: user.username }),
      mainClass: 'profile-show dashboard',
      ...subjectView(viewer, subject, 'profile'),
      icon: iconView(user.pseud),
      pseudsPath: paths.userPage(user, 'pseuds'),
      name: user.username,
      userId: user.id,
      joined: dayText(user.createdAt),
      pseuds: pseuds.map(({ name }) => ({ name, path: paths.pseud(user, name) })),
      headline: title,
      bio: safe(bio),
      editPath: canManageAccount(viewer, user).allowed && paths.editProfile(user),
    });
  }

  @Get('edit')
  @Access('member')
  async edit(@OwnAccount() member: Member): Promise<Page> {
    return editPage(member, await this.savedForm(member));
  }

  @Put()
  @Access('member')
  @Once()
  async update(@OwnAccount() member: Member, @Fields() fields: URLSearchParams): Promise<Reply> {
    const form = profileForm.read(fields, (await this.savedForm(member)).values);
    try {
      await this.profiles.update(member, form.values, Number(form.values.edits));
      return redirect(paths.profile(member), t('Your profile has been saved.'));
    } catch (error) {
      if (!(error instanceof EditConflict)) return editPage(member, form.refusedBy(error));
      const saved = await this.savedForm(member);
      return editPage(member, form.changing({ edits: saved.values.edits }), form.differencesIn(saved));
    }
  }

  private async savedForm(member: Member): Promise<FormOf<typeof profileForm>> {
    const { title, bio, edits } = await this.profiles.detailsOf(member);
    return profileForm.with({ title, bio: asTyped(bio), edits: String(edits) });
  }
}

function editPage(member: Member, form: FormOf<typeof profileForm>, conflict?: FieldView[]): Page {
  const view = {
    title: t('Edit your profile'),
    mainClass: 'profile-edit',
    action: paths.profile(member),
    maxBio: MAX_BIO_LENGTH,
  };
  return page(
    'users/edit-profile',
    { ...view, ...form.view, conflict: conflict && { fields: conflict } },
    conflict ? 409 : form.status,
  );
}

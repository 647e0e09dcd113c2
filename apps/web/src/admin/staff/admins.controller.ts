import { Controller, Delete, Get, Post, Put } from '@nestjs/common';
import { ADMIN_ROLES, type Admin, type AdminAccount, AdminAccounts, type AdminRole, rolesFrom } from '#archive/admins';
import { t } from '#platform/i18n';
import { NotFound } from '#platform/rules';
import { choices, text } from '../../forms/fields.js';
import { FormDefinition, type FormOf } from '../../forms/form.js';
import { attempt } from '../../forms/laid-out.js';
import {
  Access,
  CurrentViewer,
  CurrentVisit,
  Fields,
  Id,
  Once,
  Page,
  type Reply,
  type Visit,
  redirect,
} from '../../http/index.js';
import { listPage, matching } from '../console-lists.js';
import { askFirst, formPage } from '../console.view.js';

const PATH = '/admin/admins';

const adminForm = new FormDefinition({
  name: text('admin[login]', () => t('Name')),
  email: text('admin[email]', () => t('Email address')),
  roles: choices('admin[roles][]', () => t('Roles')),
});
type AdminForm = FormOf<typeof adminForm>;

@Controller(PATH)
export class AdminsController {
  constructor(private readonly admins: AdminAccounts) {}

  @Get()
  @Access({ admin: 'manage admins' })
  async index(@CurrentViewer() admin: Admin, @CurrentVisit() visit: Visit): Promise<Page> {
    return listPage(visit, PATH, {
      title: t('Admins'),
      links: [{ label: t('Add an admin'), path: `${PATH}/new` }],
      search: t('Name, address or role'),
      found: matching(visit, await this.admins.list(), ({ name, email, roles }) => `${name} ${email} ${roles}`),
      row: ({ id, name, email, roles, locked, hasTotp, hasPassword }) => ({
        title: name,
        marks: [locked && t('Locked'), !hasPassword && t('No password yet'), hasTotp && t('Two-step login')],
        hint: [email, rolesFrom(roles).join(', ') || t('No role')],
        buttons: [
          locked && { label: t('Unlock'), action: `${PATH}/${id}/lock`, method: 'delete' },
          !locked && !hasPassword && { label: t('Send the link again'), action: `${PATH}/${id}/link` },
        ],
        links: [
          { label: t('Roles'), path: `${PATH}/${id}` },
          !locked && id !== admin.adminId && { label: t('Lock'), path: `${PATH}/${id}/lock` },
        ],
      }),
      empty: t('There are no admins.'),
    });
  }

  @Get('new')
  @Access({ admin: 'manage admins' })
  new(@CurrentViewer() admin: Admin): Page {
    return adminPage(admin, adminForm.with({}));
  }

  @Post()
  @Access({ admin: 'manage admins' })
  @Once()
  create(@CurrentViewer() admin: Admin, @Fields() fields: URLSearchParams): Promise<Reply> {
    const form = adminForm.read(fields);
    const create = async (): Promise<Reply> => {
      await this.admins.create(form.values, rolesIn(form), admin);
      return redirect(PATH, t('They have been emailed a link for choosing a password.'));
    };
    return attempt(form, create, (refused) => adminPage(admin, refused));
  }

  @Get(':adminId')
  @Access({ admin: 'manage admins' })
  async edit(@CurrentViewer() admin: Admin, @Id('adminId') id: number): Promise<Page> {
    const other = await this.find(id);
    return adminPage(admin, adminForm.with({ roles: rolesFrom(other.roles) }), other);
  }

  @Put(':adminId')
  @Access({ admin: 'manage admins' })
  async update(
    @CurrentViewer() admin: Admin,
    @Id('adminId') id: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const other = await this.find(id);
    const form = adminForm.read(fields, { roles: rolesFrom(other.roles) });
    const save = async (): Promise<Reply> => {
      await this.admins.setRoles(other.name, rolesIn(form), admin);
      return redirect(PATH, t('The roles have been saved.'));
    };
    return attempt(form, save, (refused) => adminPage(admin, refused, other));
  }

  @Get(':adminId/lock')
  @Access({ admin: 'manage admins' })
  async confirmLock(@CurrentViewer() admin: Admin, @Id('adminId') id: number): Promise<Page> {
    return askFirst(admin, PATH, {
      title: t('Lock this admin out?'),
      names: [(await this.find(id)).name],
      intro: [
        t('Their logins end at once, and they cannot log in until they are unlocked. What they did stays in the log.'),
      ],
      action: `${PATH}/${id}/lock`,
      button: t('Yes, lock them out'),
      cancelPath: PATH,
    });
  }

  @Post(':adminId/lock')
  @Access({ admin: 'manage admins' })
  async lock(@CurrentViewer() admin: Admin, @Id('adminId') id: number): Promise<Reply> {
    await this.admins.setLocked((await this.find(id)).name, true, admin);
    return redirect(PATH, t('They are locked out.'));
  }

  @Delete(':adminId/lock')
  @Access({ admin: 'manage admins' })
  async unlock(@CurrentViewer() admin: Admin, @Id('adminId') id: number): Promise<Reply> {
    await this.admins.setLocked((await this.find(id)).name, false, admin);
    return redirect(PATH, t('They can log in again.'));
  }

  @Post(':adminId/link')
  @Access({ admin: 'manage admins' })
  async sendLink(@Id('adminId') id: number): Promise<Reply> {
    await this.admins.requestLink(await this.find(id));
    return redirect(PATH, t('A link is on its way, unless one was asked for in the last ten minutes.'));
  }

  private async find(id: number): Promise<AdminAccount> {
    const found = (await this.admins.list()).find((one) => one.id === id);
    if (!found) throw new NotFound();
    return found;
  }
}

function rolesIn(form: AdminForm): AdminRole[] {
  return ADMIN_ROLES.filter((role) => form.values.roles.includes(role));
}

function adminPage(admin: Admin, form: AdminForm, other?: AdminAccount): Page {
  return formPage(admin, PATH, {
    title: other ? t('Roles of {name}', { name: other.name }) : t('Add an admin'),
    intro: [
      !other &&
        t(
          'They are emailed a link for choosing a password, which lasts five days. Their name is shown only to other admins.',
        ),
    ],
    links: [{ label: t('Who may do what'), path: '/admin/roles' }],
    form,
    controls: {
      name: !other && { required: true },
      email: !other && { type: 'email', required: true },
      roles: { as: 'choices', options: ADMIN_ROLES.map((role) => ({ value: role, label: role })) },
    },
    action: other ? `${PATH}/${other.id}` : PATH,
    method: other && 'put',
    button: other ? t('Save') : t('Add the admin'),
    cancelPath: PATH,
  });
}
